#include "preproc/driver/options.h"

#include <getopt.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "preproc/engine/source/lexer.h"
#include "preproc/engine/source/limits.h"

namespace gpupp::driver {

const char* const help_text = R"(Usage: gpupp [options] INPUT [OUTPUT]

Translates C++ with gpu loops, scanners, modules and reenterable procedures to plain C++.

    gpupp -passes 2 in.cpp > out.cpp
    g++ -O2 out.cpp $(gpupp --cflags --libs) -o program

Translation:
  -o FILE                 write to FILE, whole or not at all, instead of standard output
  -passes N               run N passes (1 to 100), whatever #preproc_passes says
  -I DIR                  look for includes in DIR; also -iquote DIR, -isystem DIR
  -D NAME[=VALUE]         define a macro; give the compiler the same
  -U NAME                 undefine a macro
  -std=STANDARD           read C++ in this standard; give the compiler the same
  --compiler CMD          read C++ with this compiler's headers and macros; default $CXX, else g++
  --with FILE             another C or C++ source that defines what a loop calls; repeatable
  --with-flags FLAGS      the own -I, -D, -U and -f[no-]openmp flags of the --with files that follow
  -nosourcelines          write no #line directives
  -extensionsonly         stop after the meta passes; also --stop-after=meta
  -check                  also build every kernel now, and report its errors

Dependency files:
  -MD                     write one for Make and Ninja, named after the output
  -MF FILE                write it to FILE
  -MT TARGET              name this target, as written; -MQ TARGET escapes it
  -MP                     add an empty rule for each header

Looking inside:
  --print-kernels         print the OpenCL C of each kernel instead of the C++
  --serial                print the serial twin of each gpu loop
  --trace                 show on standard error what matched where, and what each call wrote

Rules:
  --test-rules FILE...    run the plunit tests in these files
  --rule-time=SECONDS     the time that one call may take; 0 is no limit
  --rule-memory=MB        the memory that rules may use; 0 is no limit
  --allow-unsafe-rules    let rules run programs, load foreign code, open sockets and touch any file

Information:
  --cflags, --libs        print what the compiler and the linker need
  --devices               list the OpenCL devices
  --help, --version

Exit status: 0, 1 for an error in the input, 2 for wrong usage.
)";

namespace {

enum LongOption : int {
  passes = 256,
  iquote,
  isystem,
  standard,
  compiler,
  with,
  with_flags,
  nosourcelines,
  extensionsonly,
  stop_after,
  check,
  md,
  mf,
  mt,
  mq,
  mp,
  print_kernels,
  serial,
  trace,
  test_rules,
  rule_time,
  rule_memory,
  allow_unsafe_rules,
  cflags,
  libs,
  devices,
  help,
  version,
};

constexpr option flag(const char* name, LongOption code) { return {name, no_argument, nullptr, code}; }
constexpr option valued(const char* name, LongOption code) {
  return {name, required_argument, nullptr, code};
}

constexpr std::array long_options = {valued("passes", passes),
                                     valued("iquote", iquote),
                                     valued("isystem", isystem),
                                     valued("std", standard),
                                     valued("compiler", compiler),
                                     valued("with", with),
                                     valued("with-flags", with_flags),
                                     flag("nosourcelines", nosourcelines),
                                     flag("extensionsonly", extensionsonly),
                                     valued("stop-after", stop_after),
                                     flag("check", check),
                                     flag("MD", md),
                                     valued("MF", mf),
                                     valued("MT", mt),
                                     valued("MQ", mq),
                                     flag("MP", mp),
                                     flag("print-kernels", print_kernels),
                                     flag("serial", serial),
                                     flag("trace", trace),
                                     flag("test-rules", test_rules),
                                     valued("rule-time", rule_time),
                                     valued("rule-memory", rule_memory),
                                     flag("allow-unsafe-rules", allow_unsafe_rules),
                                     flag("cflags", cflags),
                                     flag("libs", libs),
                                     flag("devices", devices),
                                     flag("help", help),
                                     flag("version", version),
                                     option{}};

template <typename T>
T number(std::string_view option, std::string_view text, int least, int most) {
  T value{};
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (status != std::errc() || end != text.data() + text.size() || !(value >= static_cast<T>(least)) ||
      value > static_cast<T>(most)) {
    throw UsageError(std::string(option) + " needs a number from " + std::to_string(least) + " to " +
                     std::to_string(most) + ", not '" + std::string(text) + "'");
  }
  return value;
}

std::string predefinition(char letter, std::string_view text) {
  const Token name = Lexer(text).next();
  const std::string_view rest = text.substr(name.end());
  const bool may_follow = rest.empty() || (letter == 'D' && (rest[0] == '=' || rest[0] == '('));
  if (name.kind != TokenKind::name || name.begin != 0 || !may_follow) {
    throw UsageError(std::string("-") + letter + " needs the name of a macro, not '" + std::string(text) +
                     "'");
  }
  if (letter == 'U') return "#undef " + std::string(text);
  std::string line = "#define " + std::string(text.substr(0, text.find('\n')));
  const std::size_t equals = line.find('=');
  return equals == std::string::npos ? line + " 1" : line.replace(equals, 1, " ");
}

class Parser {
 public:
  Options run(int argc, char** argv) {
    if (const char* named = std::getenv("CXX"); named != nullptr && *named != '\0') options_.compiler = named;
    opterr = 0;
    for (int code = 0;
         (code = getopt_long_only(argc, argv, "-:o:I:D:U:", long_options.data(), nullptr)) != -1;) {
      if (code == '?') throw UsageError("unknown option '" + std::string(argv[optind - 1]) + "'");
      if (code == ':') throw UsageError("option '" + std::string(argv[optind - 1]) + "' needs a value");
      follow(code, optarg == nullptr ? "" : optarg);
    }
    files_.insert(files_.end(), argv + optind, argv + argc);
    for (const auto& folders : folders_) {
      options_.include_folders.insert(options_.include_folders.end(), folders.begin(), folders.end());
    }
    assign_files();
    if (options_.dependencies && options_.action == Action::translate) complete(*options_.dependencies);
    if (options_.stop_after_meta && (options_.check || options_.print_kernels)) {
      throw UsageError("there are no kernels to check or print if translation stops after the meta passes");
    }
    return std::move(options_);
  }

 private:
  using Action = Options::Action;

  void choose(Action action) {
    if (options_.action == Action::help) return;
    if (options_.action != Action::translate && options_.action != action && action != Action::help) {
      throw UsageError("only one of --cflags/--libs, --devices, --test-rules and --version may be given");
    }
    options_.action = action;
  }

  DependencyOptions& dependencies() {
    return options_.dependencies ? *options_.dependencies : options_.dependencies.emplace();
  }

  void set_output(const std::string& path) {
    if (has_output_) throw UsageError("more than one output is named");
    if (path.empty()) throw UsageError("the output's name is empty");
    has_output_ = true;
    if (path != "-") options_.output = path;
  }

  void add_folder(std::size_t rank, const char* option, const std::string& folder) {
    folders_.at(rank).push_back(folder);
    options_.reader_flags.insert(options_.reader_flags.end(), {option, folder});
  }

  void add_macro(char letter, const std::string& text) {
    options_.predefinitions.push_back(predefinition(letter, text));
    options_.reader_flags.push_back(std::string{'-', letter} + text);
  }

  static const std::string& not_empty(const std::string& option, const std::string& value) {
    if (trim(value).empty()) throw UsageError("option '" + option + "' needs a value");
    return value;
  }

  void follow(int code, const std::string& value) {
    constexpr int most = 1'000'000;
    switch (code) {
      case 1:
        return files_.push_back(value);
      case 'o':
        return set_output(value);
      case iquote:
        return add_folder(0, "-iquote", value);
      case 'I':
        return add_folder(1, "-I", value);
      case isystem:
        return add_folder(2, "-isystem", value);
      case 'D':
      case 'U':
        return add_macro(static_cast<char>(code), value);
      case standard:
        return options_.reader_flags.push_back("-std=" + not_empty("-std", value));
      case compiler:
        options_.compiler = not_empty("--compiler", value);
        break;
      case with_flags:
        options_.with_words.insert(options_.with_words.end(), {"--with-flags", value});
        break;
      case with:
        options_.with_words.insert(options_.with_words.end(), {"--with", value});
        return options_.other_sources.push_back(not_empty("--with", value));
      case passes:
        options_.passes = number<int>("-passes", value, 1, limits::passes);
        break;
      case serial:
        add_macro('D', "GPUPP_SERIAL");
        [[fallthrough]];
      case nosourcelines:
        options_.source_lines = false;
        break;
      case stop_after:
        if (value != "meta") throw UsageError("--stop-after knows only 'meta', not '" + value + "'");
        [[fallthrough]];
      case extensionsonly:
        options_.stop_after_meta = true;
        break;
      case check:
        options_.check = true;
        break;
      case md:
        dependencies();
        break;
      case mf:
        dependencies().file = value;
        break;
      case mt:
        return dependencies().targets.push_back(value);
      case mq:
        return dependencies().targets.push_back(escape_for_make(value));
      case mp:
        dependencies().phony_headers = true;
        break;
      case print_kernels:
        options_.print_kernels = true;
        break;
      case trace:
        options_.trace = true;
        break;
      case rule_time:
        options_.rules.seconds = number<double>("--rule-time", value, 0, most);
        break;
      case rule_memory:
        options_.rules.megabytes = number<std::size_t>("--rule-memory", value, 0, most);
        break;
      case allow_unsafe_rules:
        options_.rules.unrestricted = true;
        break;
      case cflags:
      case libs:
        (code == cflags ? options_.cflags : options_.libs) = true;
        return choose(Action::flags);
      case test_rules:
        return choose(Action::test_rules);
      case devices:
        return choose(Action::devices);
      case version:
        return choose(Action::version);
      default:
        return choose(Action::help);
    }
  }

  void assign_files() {
    if (options_.action == Action::help || options_.action == Action::version) return;
    if (options_.action == Action::test_rules) {
      if (files_.empty()) throw UsageError("--test-rules needs a file of tests");
      options_.test_files = files_;
      return;
    }
    const std::size_t most = options_.action == Action::translate ? 2 : 0;
    if (files_.size() > most) throw UsageError("unexpected argument '" + files_[most] + "'");
    if (options_.action != Action::translate) return;
    if (files_.empty()) throw UsageError("no input file");
    options_.input = files_[0];
    if (files_.size() == 2) set_output(files_[1]);
  }

  /// The output's name, even where the shell has redirected it.
  [[nodiscard]] std::filesystem::path output_name() const {
    namespace fs = std::filesystem;
    if (!options_.output.empty()) return options_.output;
    std::error_code failure;
    if (fs::is_regular_file("/dev/stdout", failure)) {
      fs::path name = fs::proximate("/dev/stdout", failure);
      if (!failure) return name;
    }
    throw UsageError("a dependency file needs -o, or both -MF and -MT");
  }

  void complete(DependencyOptions& rule) const {
    if (rule.file.empty()) rule.file = output_name().replace_extension(".d").string();
    if (rule.targets.empty()) rule.targets.push_back(escape_for_make(output_name().string()));
  }

  Options options_;
  std::vector<std::string> files_;
  std::array<std::vector<std::string>, 3> folders_;  ///< In the compiler's order: -iquote, -I, -isystem.
  bool has_output_ = false;
};

}  // namespace

Options parse_options(int argc, char** argv) { return Parser().run(argc, argv); }

}  // namespace gpupp::driver
