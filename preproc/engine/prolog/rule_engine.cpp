#include "preproc/engine/prolog/rule_engine.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "preproc/engine/prolog/session.h"

namespace gpupp::prolog {

namespace fs = std::filesystem;

class RuleEngine::Implementation {
 public:
  Implementation(Host& host, Options options) : context_(host), options_(std::move(options)) {}

  void begin_pass(int pass, int passes) {
    context_.pass = pass;
    context_.passes = passes;
    context_.pruned = false;
    context_.wants_reading = false;
    context_.outside = {};
    context_.outside_texts.clear();
    if (session_) run(bookkeeping_, [&] { session_->ask(make_atom("begin_pass")); });
  }

  Context& context() { return context_; }

  void finish() {
    if (!session_) return;
    run(bookkeeping_, [&] {
      const term_t warnings = make_variable();
      const term_t notes = make_variable();
      session_->ask(make_compound("remarks", {warnings, notes}));
      for (const Message& warning : session_->messages_of(warnings)) context_.host.warn(warning);
      for (const Message& note : session_->messages_of(notes)) context_.host.inform(note);
    });
  }

  void use_rules(const std::string& path, Place directive) {
    const fs::path real = fs::weakly_canonical(fs::absolute(path));
    if (!named_files_.insert(real).second) return;
    const fs::path own_name =
        real.lexically_relative(fs::weakly_canonical(fs::absolute(options_.data_folder) / "rules"));
    waiting_files_.push_back({real, own_name.string().starts_with("..") ? "" : own_name.string(), directive});
  }

  void add_fact(const std::string& name, const std::vector<std::string>& arguments, Place target) {
    std::string text = "'" + name + "'";
    for (std::size_t i = 0; i < arguments.size(); ++i)
      text += (i == 0 ? "(" : ",") + respell_argument(arguments[i]);
    waiting_facts_.push_back({text + (arguments.empty() ? " ." : ") ."), target});
  }

  std::vector<Piece> expand(const Module& module, const std::vector<std::string>& arguments, Place place) {
    const Task task{"module '" + module.name + "'", {place, "in this call of '" + module.name + "'"}};
    try {
      const Body body = cut_body(module, arguments, task.cause);
      Context::Call call{module, body, place, Expansion(place)};
      if (!body.items.empty()) {
        prepare(task);
        run(task, [&] { run_items(call); });
      }
      call.expansion.write(body.last_literal);
      return std::move(call.expansion).finish(module.prefix);
    } catch (const std::bad_alloc&) {
      throw RuleError({place, task.subject + " runs out of memory", {}});
    }
  }

  std::vector<std::string> load_reading(const std::string& facts, Place cause) {
    const Task task{"loading the reader's facts", {cause, "this call asks for them"}};
    prepare(task);
    session_->widen_limits(facts.size());
    std::vector<std::string> paths;
    run(task, [&] {
      const term_t list = make_variable();
      session_->ask(make_compound("limit_stacks", {make_integer(session_->stack_bytes())}));
      session_->ask(make_compound("take_in_reading", {make_string(facts), list}));
      for (const term_t path : elements(list)) paths.push_back(bytes_of(path));
    });
    return paths;
  }

  std::optional<std::string> scratch_file(const std::string& name) const {
    if (!session_) return std::nullopt;
    const fs::path path = (session_->scratch_path() / fs::path(name)).lexically_normal();
    const bool is_private = path.string().starts_with(session_->scratch_path() + "/");
    std::error_code error;
    if (!(is_private || options_.unrestricted) || !fs::is_regular_file(path, error)) return std::nullopt;
    return path;
  }

  std::vector<std::string> rule_files() {
    std::vector<std::string> paths;
    if (!session_) return paths;
    run(bookkeeping_, [&] {
      const term_t list = make_variable();
      session_->ask(make_compound("rule_files", {list}));
      for (const term_t path : elements(list)) paths.push_back(path_of(path));
    });
    return paths;
  }

  bool run_tests(const std::vector<std::string>& files) {
    const FixedLocale locale;
    stop_prolog();
    try {
      start_prolog(state_file("engine"));
    } catch (const std::runtime_error& error) {
      throw RuleError({0, error.what(), {}});
    }
    context_.is_testing = true;
    define_host_predicates(context_);
    const Frame frame;
    const term_t passed = make_variable();
    request(make_compound("run_test_files", {make_list(files, make_path), passed}));
    Sflush(Soutput);
    return has_functor(passed, "true", 0);
  }

 private:
  struct RuleFile {
    std::string path;
    std::string own_name;  // Under gpupp's rules folder. Empty for a user's file.
    Place directive;
  };
  struct Fact {
    std::string text;
    Place target;
  };

  std::string state_file(const std::string& name) const {
    return options_.data_folder + "/prolog/" + name + ".state";
  }

  void run(const Task& task, const std::function<void()>& work) {
    session_->run(task, [&] {
      const Frame frame;
      work();
    });
  }

  void start(const Task& task) {
    const bool uses_own_rules = std::any_of(waiting_files_.begin(), waiting_files_.end(),
                                            [](const RuleFile& file) { return !file.own_name.empty(); });
    try {
      session_.emplace(context_, options_, state_file(uses_own_rules ? "rules" : "engine"), task);
    } catch (const RuleError&) {
      throw;
    } catch (const std::runtime_error& error) {
      throw RuleError({task.cause.place, "cannot run " + task.subject + ": " + error.what(), {}});
    }
  }

  void prepare(const Task& task) {
    if (!session_) start(task);
    for (const RuleFile& file : waiting_files_) session_->allow_library(file.path);
    for (const RuleFile& file : std::exchange(waiting_files_, {})) load(file);
    for (const Fact& fact : std::exchange(waiting_facts_, {})) {
      run({"a fact", {fact.target, "for this match"}},
          [&] { session_->ask(make_compound("read_fact", {make_string(fact.text)})); });
    }
  }

  void load(const RuleFile& file) {
    const std::string name = fs::path(file.path).filename();
    run({"rule file '" + name + "'", {file.directive, "while loading '" + name + "'"}}, [&] {
      const term_t warnings = make_variable();
      session_->ask(make_compound("load_rules", {make_path(file.path), make_path(file.own_name), warnings}));
      for (const Message& warning : session_->messages_of(warnings)) context_.host.warn(warning);
    });
  }

  void run_items(Context::Call& call) {
    struct Current {
      Context& context;
      ~Current() { context.call = nullptr; }
    } const current{context_};
    context_.call = &call;

    const std::vector<Item>& items = call.body.items;
    const term_t goals = make_variable();
    const term_t described = make_list(items, [&](const Item& item) {
      return make_compound(
          "item", {make_integer(&item - items.data()),
                   make_integer(call.module.place_in_body(item.offset_in_body(0))), make_string(item.text),
                   make_atom(item.has_parameters ? "true" : "false")});
    });
    session_->ask(make_compound("begin_call", {described, goals}));

    const std::vector<term_t> goal_of_item = elements(goals);
    for (std::size_t i = 0; i < items.size(); ++i) {
      call.expansion.write(items[i].literal_before);
      if (has_functor(goal_of_item[i], "none", 0)) continue;
      const Frame frame;
      const std::size_t start = call.expansion.size();
      session_->ask(make_compound("run_item", {goal_of_item[i]}));
      call.expansion.end_goal(start);
    }
    session_->ask(make_atom("end_call"));
  }

  Context context_;
  Options options_;
  const Task bookkeeping_{"the rules", {}};
  std::set<std::string> named_files_;
  std::vector<RuleFile> waiting_files_;
  std::vector<Fact> waiting_facts_;
  std::optional<Session> session_;
};

RuleEngine::RuleEngine(Host& host, Options options)
    : implementation_(std::make_unique<Implementation>(host, std::move(options))) {}

RuleEngine::~RuleEngine() = default;

void RuleEngine::begin_pass(int pass, int passes) { implementation_->begin_pass(pass, passes); }

bool RuleEngine::pruned() const { return implementation_->context().pruned; }

bool RuleEngine::has_reported_errors() const { return implementation_->context().has_reported_errors; }

const OutsideLines& RuleEngine::outside_lines() const { return implementation_->context().outside; }

bool RuleEngine::take_reading_request() {
  return std::exchange(implementation_->context().wants_reading, false);
}

std::vector<std::string> RuleEngine::load_reading(const std::string& facts, Place cause) {
  return implementation_->load_reading(facts, cause);
}

void RuleEngine::finish() { implementation_->finish(); }

void RuleEngine::use_rules(const std::string& path, Place directive) {
  implementation_->use_rules(path, directive);
}

void RuleEngine::add_fact(const std::string& name, const std::vector<std::string>& arguments, Place target) {
  implementation_->add_fact(name, arguments, target);
}

std::vector<Piece> RuleEngine::expand(const Module& module, const std::vector<std::string>& arguments,
                                      Place call) {
  return implementation_->expand(module, arguments, call);
}

std::optional<std::string> RuleEngine::scratch_file(const std::string& name) const {
  return implementation_->scratch_file(name);
}

std::vector<std::string> RuleEngine::rule_files() const { return implementation_->rule_files(); }

bool RuleEngine::run_tests(const std::vector<std::string>& files) {
  return implementation_->run_tests(files);
}

}  // namespace gpupp::prolog
