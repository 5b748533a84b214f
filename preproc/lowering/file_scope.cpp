// A file-scope procedure F becomes an item struct, a function with the body, and two ways in: F itself, and
// gpupp_call_F for the calls that are not C++. The templates of gpupp/plan.h do the rest.
#include <algorithm>
#include <cstdint>
#include <map>

#include "preproc/lowering/device_text.h"

namespace gpupp::lowering {
namespace {

constexpr std::size_t most_parameters_before_reference = 64;

/// Procedures of one name in two translation units share their item type only if their parameters agree.
std::string make_id(const Declaration& declaration) {
  std::uint32_t hash = 2166136261U;  // FNV-1a, since std::hash may change with the library.
  for (const Parameter& parameter : declaration.parameters) {
    for (const char byte : parameter.type + ',') {
      if (byte != ' ') hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
    }
  }
  return declaration.name + '_' + std::to_string(hash);
}

std::string namespace_of(const Tokens& tokens, Index at) {
  std::string path;
  for (Index brace = tokens[at].bracket; brace != 0; brace = tokens[brace].bracket) {
    for (Index word = tokens.previous(brace); tokens[word].is_name() || tokens[word].is("::");
         word = tokens.previous(word)) {
      if (tokens[word].is("namespace")) break;
      if (tokens[word].is_name()) path += tokens[word].spelling() + ' ';
    }
  }
  return path;
}

/// The procedure that `declaration` continues. An overload has other parameters, and another branch of a
/// conditional may define the procedure again.
Procedure* find_earlier(Unit& unit, const std::vector<std::size_t>& candidates,
                        const Declaration& declaration) {
  Procedure* unfinished = nullptr;
  for (const std::size_t candidate : candidates) {
    Procedure& procedure = unit.procedures[candidate];
    const Declaration& earlier = *procedure.fullest;
    const bool is_same = procedure.id == make_id(declaration);
    if (earlier.body_end != 0 && declaration.body_end != 0) {
      if (!is_same || unit.tokens[earlier.keyword].branch != unit.tokens[declaration.keyword].branch)
        continue;
      throw unit.tokens.error(declaration.name_token, "'" + declaration.name + "' is defined twice")
          .note(unit.tokens.location(earlier.name_token), "the first definition is here");
    }
    if (is_same) return &procedure;
    if (declaration.body_end != 0 && earlier.parameters.size() == declaration.parameters.size()) {
      unfinished = &procedure;
    }
  }
  return unfinished;
}

std::string merge_statement(const Tokens& tokens, const Parameter& parameter) {
  const std::string& operation = parameter.operation;
  if (std::ranges::any_of(operation, is_name_byte)) {
    return "gpupp_total = " + operation + "(gpupp_total, gpupp_part);";
  }
  if (operation == "&&" || operation == "||")
    return "gpupp_total = gpupp_total " + operation + " gpupp_part;";
  for (const char* known : {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"}) {
    if (operation == known) return "gpupp_total " + operation + "= gpupp_part;";
  }
  throw tokens.error(parameter.at, "'" + operation + "' is no operation for a reduction")
      .note("write an operator such as + or *, or the name of a function");
}

class ProcedureWriter {
 public:
  ProcedureWriter(Unit& unit, const Procedure& procedure, DeviceText& device)
      : unit_(unit), procedure_(procedure), device_(device) {
    const Declaration& first = *procedure.declarations.front();
    const bool is_defined = procedure.fullest->body_end != 0;
    // A library names its procedures by a counter, which starts again in each translation unit.
    is_internal_ = first.body_end != 0 && unit.tokens.is_generated(first.name_token);
    const Location definition = unit.tokens.location(procedure.fullest->name_token);
    is_inline_ = is_defined && !is_internal_ && unit.sources.included_at(definition) != no_location;
  }

  void write() {
    for (const Declaration* declaration : procedure_.declarations) {
      Code code{unit_.tokens.location(declaration->keyword)};
      if (is_internal_ && declaration->body_end != 0) code.line("namespace {");
      if (declaration == procedure_.declarations.front()) write_interface(*declaration, code);
      if (declaration->body_end != 0) write_body_head(*declaration, code);
      replace_head(unit_, *declaration, code.text);
      if (declaration->body_end != 0) write_entries(*declaration);
    }
  }

 private:
  [[nodiscard]] std::string stage() const { return "gpupp_stage_" + procedure_.id; }
  [[nodiscard]] std::string body() const { return "gpupp_body_" + procedure_.id; }
  [[nodiscard]] std::string specifiers() const {
    if (is_internal_) return "[[maybe_unused]] ";
    // A translation unit that has only a prototype needs another one to emit the definition.
    return is_inline_ ? "[[gnu::used]] inline " : "";
  }

  /// The heads of gpupp_call_F and of F.
  [[nodiscard]] std::pair<std::string, std::string> heads(const Declaration& declaration,
                                                          bool has_defaults) const {
    std::vector<std::string> parameters;
    for (const Parameter& parameter : declaration.parameters) {
      parameters.push_back(parameter.declaration + (has_defaults ? parameter.default_argument : ""));
    }
    const std::string start = specifiers() + declaration.result + ' ';
    const std::string plain = start + declaration.name + '(' + joined(parameters) + ')';
    parameters.insert(parameters.begin(), "::gpupp::plan::Request gpupp_request");
    return {start + procedure_.call() + '(' + joined(parameters) + ')', plain};
  }

  void write_interface(const Declaration& declaration, Code& code) const {
    std::string fields;
    std::string stage_arguments = procedure_.item();
    for (std::size_t position = 0; position < declaration.parameters.size(); ++position) {
      const Parameter& parameter = declaration.parameters[position];
      if (parameter.is_reference && position >= most_parameters_before_reference) {
        throw unit_.tokens.error(parameter.at, "a reference must be among the first 64 parameters");
      }
      fields += " ::gpupp::plan::Field<" + parameter.type + "> " +
                procedure_.fullest->parameters[position].name + ';';
      stage_arguments +=
          ", ::gpupp::plan::Parameter<" + parameter.type + ", &" + procedure_.field(position) + '>';
    }
    // Programs cast between the items of procedures that have the same parameters.
    code.line("struct [[gnu::may_alias]] " + procedure_.item() + " {" + fields + " };");
    code.line("using " + stage() + " = ::gpupp::plan::StageOf<" + stage_arguments + ">;");
    if (declaration.lifetime != Lifetime::call) {
      code.line("[[maybe_unused]] inline ::gpupp::plan::View<" + procedure_.item() + "> " +
                procedure_.plan() + "() { static auto& gpupp_plans = ::gpupp::plan::make_plans(" +
                (declaration.lifetime == Lifetime::depth ? "true" : "false") + "); return {gpupp_plans}; }");
    }
    const auto [call, plain] = heads(declaration, true);
    code.line(call + "; " + plain + ';');
  }

  void write_body_head(const Declaration& definition, Code& code) {
    std::string parameters = "[[maybe_unused]] " + stage() + "& gpupp_stage";
    for (const Parameter& parameter : definition.parameters) {
      parameters += ", [[maybe_unused]] " + parameter.declaration;
    }
    code.line((is_inline_ ? "inline " : "static ") + definition.result + ' ' + body() + '(' + parameters +
              ") {");
    write_launcher(unit_, procedure_, device_, code);
    code.text.append_generated("{", code.origin);
  }

  void write_entries(const Declaration& definition) {
    std::string slots;
    std::string names;
    for (const Parameter& parameter : definition.parameters) {
      names += ", " + parameter.name;
      if (parameter.operation.empty()) {
        slots += (parameter.is_reference ? ", ::gpupp::plan::shared(" : ", ::gpupp::plan::copied(") +
                 parameter.name;
      } else {
        slots += ", ::gpupp::plan::reduced(gpupp_request, " + parameter.name +
                 ", [](auto& gpupp_total, auto& gpupp_part) { " + merge_statement(unit_.tokens, parameter) +
                 " }";
      }
      slots += ')';
    }
    const std::string plans =
        definition.lifetime == Lifetime::call ? "nullptr" : '&' + procedure_.plan() + "().plans";
    // The plan grows as needed, but the names in [N] must not look unused.
    const std::string capacity =
        definition.capacity.empty() ? "" : " if (false) static_cast<void>(" + definition.capacity + ");";
    const auto [call, plain] = heads(definition, &definition != procedure_.declarations.front());

    Code code{unit_.tokens.location(definition.body_end)};
    code.line(definition.has_result() ? "} return gpupp_stage.no_result<" + definition.result + ">(); }"
                                      : "} }");
    code.origin = unit_.tokens.location(definition.keyword);
    code.line(call + " {" + capacity + " return ::gpupp::plan::call(gpupp_request, " + plans + ", " + body() +
              slots + "); }");
    code.line(plain + " { return " + procedure_.call() + "(::gpupp::plan::Request()" + names + "); }" +
              (is_internal_ ? " }" : ""));
    unit_.edits.replace(unit_.tokens.range(definition.body_end, definition.body_end), code.text);
  }

  Unit& unit_;
  const Procedure& procedure_;
  DeviceText& device_;
  bool is_internal_ = false;
  bool is_inline_ = false;
};

}  // namespace

void collect_procedures(Unit& unit) {
  std::map<std::string, std::vector<std::size_t>> by_name;
  for (const Declaration& declaration : unit.declarations) {
    if (declaration.is_in_place) continue;
    std::vector<std::size_t>& candidates =
        by_name[namespace_of(unit.tokens, declaration.keyword) + declaration.name];
    Procedure* procedure = find_earlier(unit, candidates, declaration);
    if (procedure == nullptr) {
      candidates.push_back(unit.procedures.size());
      procedure = &unit.procedures.emplace_back(Procedure{{}, &declaration, make_id(declaration)});
    }
    if (procedure->fullest->lifetime != declaration.lifetime) {
      throw unit.tokens
          .error(declaration.keyword, "the declarations of '" + declaration.name + "' differ in 'static'")
          .note(unit.tokens.location(procedure->fullest->keyword), "the other one is here");
    }
    procedure->declarations.push_back(&declaration);
    if (declaration.body_end != 0) procedure->fullest = &declaration;
  }
}

void lower_procedure(Unit& unit, const Procedure& procedure, DeviceText& device) {
  ProcedureWriter(unit, procedure, device).write();
}

}  // namespace gpupp::lowering
