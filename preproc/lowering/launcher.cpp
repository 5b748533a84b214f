// The device side of a file-scope procedure. The lambda gpupp_launch stands at the top of the body, where a
// size sees the launching stage's parameters; it hands the front group to the runtime field by field.
#include <algorithm>

#include "preproc/lowering/description.h"

namespace gpupp::lowering {
namespace {

using detail::Role;

bool is_launch(const Word& word) { return word.is_any({"plan_group_vectorize", "plan_group_typize"}); }

/// Whether the body holds a launch, or names a macro that does.
bool launches(const Tokens& tokens, const Declaration& definition, const Names& launching_macros) {
  for (Index at = definition.head_end; at < definition.body_end; ++at) {
    if (!tokens[at].is_name() || !tokens[at].reaches(Side::host)) continue;
    if (is_launch(tokens[at]) || launching_macros.contains(tokens[at].text)) return true;
  }
  return false;
}

class Launcher {
 public:
  Launcher(Unit& unit, const Procedure& procedure, DeviceText& device)
      : unit_(unit),
        procedure_(procedure),
        definition_(*procedure.fullest),
        device_(device),
        description_(unit, definition_, device),
        body_(device.copy(definition_.head_end + 1, definition_.body_end, DeviceText::Style::body)) {}

  void write(Code& code) {
    for (std::size_t position = 0; position < definition_.parameters.size(); ++position) {
      const Parameter& parameter = definition_.parameters[position];
      const std::string field = procedure_.field(position);
      if (parameter.is_array()) {
        add_array(parameter, field);
      } else if (is_mentioned(parameter.name)) {
        add_value(parameter, field, position);
      }
    }
    if (can_undo_) {
      const int flags = add_helper("undone", Role::local, "unsigned char");
      locals_ += "__global uchar* gpupp_undone = " + argument(flags) + "; ";
      steps_.emplace_back("gpupp_group.add_undo_flags();");
    }
    code.line(
        "[[maybe_unused]] const auto gpupp_launch = [&](::gpupp::plan::Target gpupp_target) { namespace "
        "gpupp_ = "
        "::gpupp::detail;");
    description_.finish(source(), code);
    code.line("  ::gpupp::plan::GroupOf<" + procedure_.item() +
              "> gpupp_group(gpupp_stage.untyped, gpupp_procedure); if (gpupp_group.size() == 0) return 1;");
    code.line("  " + joined(steps_, " "));
    code.line("  gpupp_group.launch(gpupp_target);" + results_ + " return 1; };");
  }

 private:
  static std::string argument(int number) { return "gpupp_argument_" + std::to_string(number); }

  [[nodiscard]] bool is_mentioned(std::string_view name) const {
    return body_.names.contains(name) || device_.blocks().names.contains(name);
  }

  int describe(const Parameter& parameter, Role role, const std::string& type, const std::string& rest = "") {
    const std::string named =
        "::gpupp::plan::type_named<" + type + ">(" + string_literal(parameter.element) + ')';
    return description_.add_parameter({parameter.name, role}, parameter.element, named, rest);
  }

  int add_helper(const std::string& name, Role role, const std::string& type) {
    return description_.add_parameter({name, role}, type, "gpupp_::type_of<" + type + ">()");
  }

  /// The device's name for `type`, or nothing if it has none.
  [[nodiscard]] std::string device_type(const std::string& type) const {
    if (device_.blocks().names.contains(last_word(type)) && device_scalar(type).empty()) return type;
    return device_scalar(device_.expand(type, definition_.keyword));
  }

  /// Only the launching branch may use a plain pointer, but the device compiles that branch too.
  void add_unusable(const Parameter& parameter) {
    const std::size_t stars = std::min(parameter.element.find('*'), parameter.element.size());
    const std::string pointee = device_type(std::string(trim(parameter.element.substr(0, stars))));
    locals_ += "__global " + (pointee.empty() ? "char" : pointee) + '*';
    for (const char byte : parameter.element.substr(stars)) locals_ += byte == '*' ? " __global*" : "";
    locals_ += ' ' + parameter.name + " = 0; ";
  }

  void add_value(const Parameter& parameter, const std::string& field, std::size_t position) {
    if (parameter.is_pointer) return add_unusable(parameter);
    // A name in a block need not be this parameter, whose type may be one that only the host can hold.
    if (device_type(parameter.element).empty() && !body_.names.contains(parameter.name)) return;
    const int number =
        describe(parameter, parameter.is_reference ? Role::local : Role::value, "decltype(" + field + ')');
    const std::string declared = Description::value_type(number, parameter) + ' ' + parameter.name + " = ";
    if (!parameter.is_reference) {
      locals_ += declared + argument(number) + "; ";
      steps_.push_back("gpupp_group.add_values(&" + field + ");");
      return;
    }
    const std::string cell =
        "*(__global gpupp_type_" + std::to_string(number) + "*)(" + argument(number) + ')';
    const std::string copies = "gpupp_copies_" + std::to_string(number);
    locals_ += declared + cell + "; ";
    stores_ += ' ' + cell + " = " + parameter.name + ';';
    steps_.push_back("auto* " + copies + " = gpupp_group.add_copies(" + parameter.name + ");");
    results_ += parameter.operation.empty()
                    ? " gpupp_group.keep_changes(" + parameter.name + ", " + copies + ");"
                    : " gpupp_group.merge(" + std::to_string(position) + ", " + copies + ");";
  }

  void add_array(const Parameter& parameter, const std::string& field) {
    const std::string pointer = "decltype(" + field + ')';
    const std::string rank = std::to_string(parameter.rank);
    const std::string element = "gpupp_::Element<" + pointer + ", " + rank + '>';
    const int number = describe(parameter, Role::global, element,
                                ", gpupp_::access_to<" + element + ">(gpupp_::reads | gpupp_::writes)");
    const std::string item = "([[maybe_unused]] const " + procedure_.item() + "& __planned__)";
    const std::string size =
        "[&]" + item + " { return static_cast<gpupp_::Count>((" + joined(parameter.sizes) + ")); }";
    const std::string declared =
        (parameter.is_volatile ? "volatile " : "") +
        description_.array_declarator(number, parameter.name, pointer, parameter.rank);
    if (parameter.role == Role::global) {
      locals_ += declared + " = " + argument(number) + "; ";
      steps_.push_back("gpupp_group.add_global<" + rank + ">(&" + field + ", " + size + ");");
      return;
    }
    const int offset = add_helper(parameter.name + " offset", Role::value, "long long");
    locals_ += declared + " = (__global void*)((__global char*)(" + argument(number) + ") + " +
               argument(offset) + "); ";
    const bool can_undo = !parameter.has_planned_size && is_mentioned("plan_undo_locals");
    can_undo_ = can_undo_ || can_undo;
    steps_.push_back("gpupp_group.add_slices<" + rank + ">(&" + field + ", " + size +
                     (can_undo ? ", true);" : ", false);"));
  }

  [[nodiscard]] MappedText source() const {
    Code source;
    source.line("#include <gpupp/plan.cl>");
    source.text.append(device_.blocks().text);
    source.line(can_undo_ ? "#define plan_undo_locals() (*gpupp_undone = 1)"
                          : "#define plan_undo_locals() gpupp_no_effect()");
    source.origin = unit_.tokens.location(definition_.keyword);
    // No braces go around the body: __local variables must be in the kernel's outermost scope.
    source.line("GPUPP_KERNEL_BEGIN " + locals_);
    const bool redirects_return = definition_.has_result() || !stores_.empty();
    if (redirects_return) {
      source.line(definition_.has_result() ? "#define return GPUPP_RETURN_VALUE"
                                           : "#define return goto gpupp_done");
    }
    source.text.append(body_.text);
    if (redirects_return) source.line("#undef return\ngpupp_done:;" + stores_);
    source.origin = unit_.tokens.location(definition_.body_end);
    source.line("GPUPP_KERNEL_END");
    return source.text;
  }

  Unit& unit_;
  const Procedure& procedure_;
  const Declaration& definition_;
  DeviceText& device_;
  Description description_;
  Excerpt body_;
  bool can_undo_ = false;
  std::vector<std::string> steps_;  ///< The host's, before the launch.
  std::string results_;             ///< The host's, after it.
  std::string locals_;              ///< The device's, before the body.
  std::string stores_;              ///< The device's, after it.
};

}  // namespace

void find_launches(Unit& unit) {
  const Tokens& tokens = unit.tokens;
  std::string macro;
  for (Index at = 1; at < tokens.end(); ++at) {
    const Word& word = tokens[at];
    if (word.starts_line) macro = tokens.is_directive(at, "define") ? tokens[at + 2].spelling() : "";
    if (!macro.empty() && (is_launch(word) || unit.launching_macros.contains(word.text))) {
      unit.launching_macros.insert(macro);
    }
    if (is_launch(word) && word.is_active && !unit.is_vectorized) {
      throw tokens.error(at, "'" + word.spelling() + "' needs a device")
          .note("add '#pragma plan vectorized' to the program");
    }
  }
}

void write_launcher(Unit& unit, const Procedure& procedure, DeviceText& device, Code& code) {
  if (unit.is_vectorized && launches(unit.tokens, *procedure.fullest, unit.launching_macros)) {
    Launcher(unit, procedure, device).write(code);
  }
}

}  // namespace gpupp::lowering
