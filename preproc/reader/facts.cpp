#include "facts.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

#include <stdexcept>

#include "candidates.h"
#include "code_facts.h"
#include "counterparts.h"
#include "dispatch.h"
#include "downcasts.h"
#include "effects.h"
#include "generate.h"
#include "keys.h"
#include "macros.h"
#include "markers.h"
#include "openmp.h"
#include "openmp_doubts.h"
#include "output.h"
#include "phases.h"
#include "remarks.h"

namespace gpupp::reader {
namespace {

/// A file that may define what the main one only declares. It is parsed when first needed.
struct Source {
  std::string file;
  Role role;
  const Unit* unit = nullptr;
  llvm::StringMap<clang::Decl*> exported = {};
  /// As read without `_OPENMP`, if that may be how it is compiled and may make a difference.
  const Unit* plain = nullptr;
  Declarations roots = {};
  Generated generated = {};
};

/// A file's own flags replace the main file's macros, and come before its folders.
Options options_for(const Source& source, Options options) {
  if (source.role != Role::library) options.openmp = OpenMP::unknown;
  const auto own = options.with_flags.find(source.file);
  if (own == options.with_flags.end()) return options;
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(own->second, saver, words);
  std::vector<std::string> flags;
  for (const llvm::StringRef word : words) {
    if (word == "-fopenmp" || word == "-fno-openmp") {
      options.openmp = word == "-fopenmp" ? OpenMP::on : OpenMP::off;
      continue;
    }
    const auto has_value_after = [&](llvm::StringRef flag) { return word.starts_with(flag) && word != flag; };
    if (llvm::none_of(std::array{"-I", "-D", "-U", "-iquote", "-isystem"}, has_value_after))
      throw std::runtime_error(
          "--with-flags takes -I, -iquote, -isystem, -D and -U, each joined to its value, and "
          "-fopenmp or -fno-openmp; not '" +
          word.str() + "'");
    flags.push_back(word.str());
  }
  for (const std::string& flag : options.flags)
    if (!flag.starts_with("-D") && !flag.starts_with("-U")) flags.push_back(flag);
  options.flags = std::move(flags);
  return options;
}

Term identity_of(const clang::CXXRecordDecl& record, const std::string& name) {
  if (record.isExternallyVisible()) return term("shared", atom(name));
  if (const std::string text = class_spelling(record); !text.empty())
    return term("spelt", atom(name), atom(text));
  // Without an object there is no type_info, and g++ -flto would bind the name to another file's.
  if (!is_constructed(record) || is_numbered_freely(record.getASTContext(), name)) return "unknown";
  return term("own", atom(name));
}

/// A source that derives a class from one of these, or makes an object of it, is likely to spell one of them.
void add_telling_names(const clang::CXXRecordDecl& record, std::set<std::string>& names) {
  if (record.getIdentifier() != nullptr) names.insert(record.getName().str());
  for (const clang::CXXMethodDecl* method : record.methods())
    if (method->isVirtual()) names.insert(method->getNameAsString());
}

class Reading {
 public:
  Reading(const Options& options, const Compiler& compiler)
      : options_(options), main_(parse(options.file, Role::main, options, compiler)) {
    const std::vector<Instance> found = find_instances(main_);
    for (const Probe& probe : main_.probes) {
      const auto is_its = [&](const Instance& instance) { return instance.probe == &probe; };
      const Errors errors = errors_of_probe(main_, probe, llvm::any_of(found, is_its));
      report(main_, errors);
      for (const Instance& instance : llvm::make_filter_range(found, is_its))
        if (!report(main_, errors_affecting(main_, reach(instance.bodies))) && errors.empty())
          instances_.push_back(instance);
    }
    if (main_.probes.empty()) report(main_, errors_affecting(main_, {}));
  }

  bool has_errors() const { return !errors_.empty(); }
  bool lacks_a_file() const {
    return llvm::any_of(
        main_.errors, [](const Error& error) { return error.is_fatal && error.text.ends_with("not found"); });
  }

  Terms facts() {
    // Remarks and macros come from the syntax as it is written, and generating code rewrites it.
    Terms facts;
    const Macros macros(main_);
    for (const Probe& probe : main_.probes) add_probe(probe, macros, facts);
    for (const Instance& instance : instances_)
      for (clang::Decl* body : instance.bodies) {
        add_remarks(main_, body);
        llvm::append_range(remarks_[body], counter_remarks(main_, *body->getAsFunction()));
      }
    if (!instances_.empty() && build())
      for (const auto& [number, instance] : llvm::enumerate(instances_))
        facts.push_back(instance_fact(number, instance));

    std::set<std::string> files = main_.user_files;
    for (const Source& source : sources_)
      if (source.unit != nullptr)
        files.insert(source.unit->user_files.begin(), source.unit->user_files.end());
    Terms all;
    for (const std::string& file : files) all.push_back(term("file", atom(file)));
    llvm::append_range(all, errors_);
    llvm::append_range(all, types_.facts());
    llvm::append_range(all, targets_);
    llvm::append_range(all, callees_);
    std::move(facts.begin(), facts.end(), std::back_inserter(all));
    return all;
  }

 private:
  /// True if there was something to report.
  bool report(const Unit& unit, const Errors& errors) {
    for (const Error& error : unit.errors)
      if (errors.contains(&error)) errors_.insert(error_fact(unit, error));
    for (const Error* error : errors) errors_.insert(error_fact(unit, *error));
    return !errors.empty();
  }

  void add_probe(const Probe& probe, const Macros& macros, Terms& facts) {
    Term key_type = atom("::gpupp::detail::Key<>");
    Declarations bodies;
    for (const Instance& instance : instances_)
      if (instance.probe == &probe) {
        if (bodies.empty()) key_type = key_of(main_, instance).type;
        bodies.set_union(instance.bodies);
      }
    facts.push_back(term("probe", atom(probe.name), key_type));
    std::vector<clang::SourceRange> text = {probe.range};
    for (const clang::Decl* each : reach(bodies)) llvm::append_range(text, text_of(each));
    for (const auto& [name, state] : macros.deciding(text))
      facts.push_back(term("macro", atom(probe.name), atom(name), state));
  }

  void add_remarks(const Unit& unit, clang::Decl* root) {
    remarks_[root] = remarks_on(unit, reach({&root, &root + 1}));
  }

  void read(Source& source) {
    if (source.unit != nullptr) return;
    const Compiler compiler = !is_c_source(source.file, source.role) ? main_.compiler : c_compiler();
    Options options = options_for(source, options_);
    source.unit = &parse(source.file, source.role, options, compiler);
    source.exported = exported_functions(*source.unit);
    if (options.openmp != OpenMP::unknown || !asks_for_openmp(*source.unit)) return;
    options.openmp = OpenMP::off;
    source.plain = &parse(source.file, source.role, options, compiler);
  }

  void add_root(Source& source, clang::Decl* function, const std::string& symbol) {
    if (function->hasBody()) linked_[symbol] = function;
    if (!source.roots.insert(function)) return;
    source.generated = {};
    add_remarks(*source.unit, function);
    if (source.plain != nullptr)
      llvm::append_range(remarks_[function], macro_doubts(*source.unit, function, *source.plain));
  }

  /// Makes `source` define the symbol if it can.
  bool take_from(Source& source, const std::string& symbol) {
    read(source);
    clang::Decl* definition = source.exported.lookup(symbol);
    if (definition != nullptr) add_root(source, definition, symbol);
    return definition != nullptr;
  }

  const Compiler& c_compiler() {
    if (!c_compiler_) c_compiler_ = ask_compiler(options_.compiler, "c", "");
    return *c_compiler_;
  }

  static bool mentions(const Source& source, llvm::StringRef name) {
    const auto text = llvm::MemoryBuffer::getFile(source.file);
    if (!text) throw std::runtime_error("cannot read '" + source.file + "': " + text.getError().message());
    return (*text)->getBuffer().contains(name.substr(name.rfind(':') + 1));
  }

  void replace_default(const Undefined& function) {
    for (Source& source : sources_) {
      if (source.role == Role::library || source.role == Role::c_as_cpp || !mentions(source, function.name))
        continue;
      read(source);
      if (clang::Decl* found = source.exported.lookup(function.symbol);
          found != nullptr && !found->hasAttr<clang::WeakAttr>())
        return add_root(source, found, function.symbol);
    }
  }

  void resolve(const Undefined& function) {
    if (function.has_default) return replace_default(function);
    if (!asked_.insert(function.symbol).second) return;
    // Parsing is dear, so start with the files that spell the name. A macro may hide it in another of the
    // user's.
    for (const bool is_spelled : {true, false})
      for (Source& source : sources_) {
        const bool is_candidate = source.role == Role::library ? is_spelled : function.is_users;
        // Only a mangled name calls for C that is read as C++.
        if (source.role == Role::c_as_cpp && !(is_spelled && function.symbol.starts_with("_Z"))) continue;
        if (is_candidate && mentions(source, function.name) == is_spelled &&
            take_from(source, function.symbol))
          return;
      }
    if (!function.is_users) return;
    for (const Source& source : sources_)
      if (source.unit != nullptr && (report(*source.unit, errors_affecting(*source.unit, {})))) return;
  }

  /// Makes `source` define the vtables of its classes that derive from `base`, which may be another source's.
  void take_classes_from(Source& source, const clang::CXXRecordDecl& base) {
    const auto* own = llvm::dyn_cast_or_null<clang::CXXRecordDecl>(definition_in(*source.unit->ast, base));
    if (own == nullptr) return;
    for (clang::CXXRecordDecl* record : classes_from(*own)) {
      if (source.generated.classes.contains(record)) continue;
      if (!record->isExternallyVisible() && source.role != Role::main) continue;
      // The source that has a template's vtable may not have instantiated the functions in it.
      if (record->isExternallyVisible() && record->getTemplateInstantiationPattern() == nullptr &&
          !classes_.insert(shared_name(*record)).second)
        continue;
      for (clang::FunctionDecl* function : final_overriders(*record))
        add_root(source, function, symbol_of(*function));
    }
  }

  /// An object whose class one source defines may get to a virtual call or a cast in any other.
  void resolve_classes() {
    std::vector<const clang::CXXRecordDecl*> bases;
    std::set<std::string> names;
    for (const Source& source : sources_) {
      for (const auto& [record, symbol] : source.generated.classes) classes_.insert(shared_name(*record));
      for (const clang::CXXRecordDecl* base : source.generated.bases) {
        if (!base->isExternallyVisible() || source.unit->sources->isInSystemHeader(base->getLocation()))
          continue;
        bases.push_back(base);
        add_telling_names(*base, names);
        for (const clang::CXXRecordDecl* derived : classes_from(*base)) add_telling_names(*derived, names);
      }
    }
    for (Source& source : sources_) {
      if (source.role != Role::main && (source.role != Role::other || is_c_source(source.file, source.role)))
        continue;
      if (source.unit == nullptr &&
          llvm::none_of(names, [&](const std::string& name) { return mentions(source, name); }))
        continue;
      read(source);
      for (const clang::CXXRecordDecl* base : bases)
        if (&base->getASTContext() != source.unit->ast) take_classes_from(source, *base);
    }
  }

  /// The next source that lacks code for its roots, if any.
  Source* due_source() {
    const auto is_due = [](const Source& source) {
      return !source.roots.empty() && !source.generated.module;
    };
    if (llvm::none_of(sources_, is_due)) resolve_classes();
    const auto found = llvm::find_if(sources_, is_due);
    return found != sources_.end() ? &*found : nullptr;
  }

  bool link_sources() {
    // The main file comes first, since another one may call back into it.
    sources_.push_back({options_.file, Role::main, &main_});
    if (!options_.with.empty()) sources_.back().exported = exported_functions(main_);
    for (const std::string& file : options_.with) sources_.push_back({file, Role::other});
    for (const std::string& file : options_.with)
      if (is_c_source(file, Role::other)) sources_.push_back({file, Role::c_as_cpp});
    for (const std::string& file : options_.libraries) sources_.push_back({file, Role::library});
    for (const Instance& instance : instances_) sources_[0].roots.set_union(instance.bodies);

    for (Source* source = sources_.data(); source != nullptr; source = due_source()) {
      const std::vector<Instance> none;
      mark_downcasts(reach(source->roots), types_);
      source->generated =
          generate(*source->unit, source->roots, source->role == Role::main ? instances_ : none,
                   "." + std::to_string(source - sources_.data()), context_);
      if (report(*source->unit, source->generated.errors)) return false;
      for (const Undefined& function : std::vector(source->generated.undefined)) resolve(function);
    }
    module_ = sources_[0].generated.module.get();
    for (Source& source : sources_) {
      for (const auto& [symbol, variable] : source.generated.variables)
        variables_.try_emplace(symbol, variable);
      if (source.role == Role::main || !source.generated.module) continue;
      if (llvm::Linker::linkModules(*module_, std::move(source.generated.module)))
        throw std::runtime_error("cannot link '" + source.file + "' with the other sources");
    }
    return true;
  }

  /// What the indirect calls may lead to.
  void add_targets() {
    for (const Source& source : sources_)
      for (const auto& [record, symbol] : source.generated.classes) {
        llvm::GlobalVariable* table = module_->getNamedGlobal(symbol);
        if (table == nullptr || table->hasAttribute(class_number)) continue;
        // The glue could not tell the objects of another file's own class from those of a namesake.
        if (!record->isExternallyVisible() && source.role != Role::main) continue;
        const std::size_t number = targets_.size() + 1;
        table->addAttribute(class_number, std::to_string(number));
        const clang::ASTContext& ast = record->getASTContext();
        targets_.push_back(term("class", number, types_.id(ast, ast.getRecordType(record)),
                                identity_of(*record, symbol.substr(4))));
      }
    // A definition from another source has replaced the declaration and its attributes.
    for (const auto& [symbol, text] : sources_[0].generated.addressed)
      if (llvm::Function* function = module_->getFunction(symbol)) {
        function->addFnAttr(is_addressed);
        targets_.push_back(term("addressed", atom(symbol), atom(text)));
      }
  }

  /// Only the linked code shows which functions of which sources a lambda gets to.
  void add_callees(clang::Decl* body, llvm::Function& entry) {
    Declarations roots(&body, &body + 1);
    for (const llvm::Function* function : functions_and_targets({&entry})) {
      if (const clang::Decl* definition = linked_.lookup(function->getName()))
        llvm::append_range(remarks_[body], remarks_[definition]);
      for (const Source& source : sources_)
        if (clang::Decl* definition = source.generated.definitions.lookup(function->getName()))
          roots.insert(definition);
    }
    reached_[body] = reach(std::move(roots));
  }

  bool build() {
    const bool is_linked = link_sources();
    std::vector<clang::ASTContext*> used;
    for (const Source& source : sources_)
      if (source.role != Role::library && !source.roots.empty()) used.push_back(source.unit->ast);
    types_.complete_from(std::move(used));
    if (!is_linked) return false;
    add_targets();
    callees_ = effect_facts(*module_);
    if (has_stream_buffer(*main_.ast)) callees_.emplace_back("stream_buffer(own)");
    define_insertions(*module_);
    prepare_calls(*module_);
    std::vector<llvm::Function*> entries;
    for (const auto& [number, instance] : llvm::enumerate(instances_))
      for (const auto& [index, body] : llvm::enumerate(instance.bodies)) {
        entries.push_back(module_->getFunction(entry_name(number, index)));
        add_callees(body, *entries.back());
      }
    simplify(*module_, entries);
    expand_output(*module_);
    expand(*module_);
    legalise(*module_);
    return true;
  }

  Term instance_fact(std::size_t number, const Instance& instance) {
    const auto is_system = [&](llvm::StringRef file) {
      return llvm::any_of(sources_, [&](const Source& source) {
        return source.unit && source.unit->system_files.contains(file);
      });
    };
    Terms codes;
    for (std::size_t index = 0; index < instance.bodies.size(); index++) {
      clang::Decl* body = instance.bodies[index];
      const Declarations& reached = reached_[body];
      Terms remarks = body_remarks(main_, *body);
      llvm::append_range(remarks, declared_type_remarks(main_, *body, reached));
      llvm::append_range(remarks, llvm::SetVector<Term, Terms, std::set<Term>>(remarks_[body].begin(),
                                                                               remarks_[body].end()));
      const auto variable = [&](llvm::StringRef symbol) {
        return variable_fact(main_, instance, body, reached, symbol, variables_.lookup(symbol), types_,
                             remarks);
      };
      const auto is_declared = [&](llvm::StringRef symbol) { return variables_.contains(symbol); };
      codes.push_back(code_fact(*module_->getFunction(entry_name(number, index)),
                                {is_system, variable, is_declared, [&] { return remarks; }}));
    }
    return term("instance", atom(instance.probe->name), key_of(main_, instance).name,
                capture_facts(main_, instance, types_), list(codes));
  }

  const Options& options_;
  const Unit& main_;
  std::vector<Instance> instances_;  // those without errors
  llvm::SetVector<Term, Terms, std::set<Term>> errors_;
  std::map<const clang::Decl*, Terms> remarks_;  // by lambda, and by function taken from another source
  std::map<const clang::Decl*, Declarations> reached_;  // by lambda, in all sources
  Types types_;
  Terms targets_, callees_;

  std::optional<Compiler> c_compiler_;
  llvm::LLVMContext context_;
  std::vector<Source> sources_;
  llvm::StringSet<> asked_;
  llvm::StringSet<> classes_;  // by shared name: those whose vtable some source defines
  llvm::StringMap<const clang::Decl*> linked_;
  llvm::StringMap<Variable> variables_;
  llvm::Module* module_ = nullptr;
};

}  // namespace

Terms read_facts(const Options& options) {
  // Never freed, like their units.
  const Compiler compiler = ask_compiler(options.compiler, "c++", options.standard);
  auto* reading = new Reading(options, compiler);
  // Without -std=, the user may well be compiling with a later standard than the compiler's default.
  if (reading->has_errors() && !reading->lacks_a_file() && options.standard.empty() &&
      compiler.standard.find("++1") != std::string::npos) {
    auto* second = new Reading(options, ask_compiler(options.compiler, "c++", "-std=gnu++20"));
    if (!second->has_errors()) reading = second;
  }
  return reading->facts();
}

}  // namespace gpupp::reader
