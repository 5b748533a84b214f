#include "preproc/lowering/description.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "gpupp/types.h"

namespace gpupp::lowering {
namespace {

using detail::Scalar;
using detail::scalar_of;

Scalar scalar_named(const std::string& type) {
  static const std::map<std::string, Scalar> scalars = {{"bool", Scalar::boolean},
                                                        {"float", Scalar::f32},
                                                        {"double", Scalar::f64},
                                                        {"char", scalar_of<char>()},
                                                        {"signed char", Scalar::i8},
                                                        {"unsigned char", Scalar::u8},
                                                        {"short", Scalar::i16},
                                                        {"unsigned short", Scalar::u16},
                                                        {"signed", Scalar::i32},
                                                        {"unsigned", Scalar::u32},
                                                        {"long", scalar_of<long>()},
                                                        {"unsigned long", scalar_of<unsigned long>()},
                                                        {"long long", Scalar::i64},
                                                        {"unsigned long long", Scalar::u64},
                                                        {"int8_t", Scalar::i8},
                                                        {"uint8_t", Scalar::u8},
                                                        {"int16_t", Scalar::i16},
                                                        {"uint16_t", Scalar::u16},
                                                        {"int32_t", Scalar::i32},
                                                        {"uint32_t", Scalar::u32},
                                                        {"int64_t", Scalar::i64},
                                                        {"uint64_t", Scalar::u64},
                                                        {"int", Scalar::i32},
                                                        {"size_t", scalar_of<std::size_t>()},
                                                        {"gpupp detail Count", Scalar::i64},
                                                        {"ptrdiff_t", scalar_of<std::ptrdiff_t>()}};
  std::vector<std::string> words;
  for (const Token& token : tokenize(type)) {
    if (!token.is("std") && !token.is("::") && !token.is("const")) words.push_back(token.spelling());
  }
  if (words.size() > 1 && words.back() == "int") words.pop_back();
  const auto scalar = scalars.find(joined(words, " "));
  return scalar == scalars.end() ? Scalar::none : scalar->second;
}

const char* device_name(Scalar scalar) {
  constexpr std::array names = {"",    "bool", "char", "uchar", "short", "ushort",
                                "int", "uint", "long", "ulong", "float", "double"};
  return names.at(static_cast<std::size_t>(scalar));
}

/// Whether `token` means the same to the device as to the host.
bool is_portable(const Token& token) {
  return token.kind != TokenKind::name || token.is("true") || token.is("false") ||
         is_standard_macro(token.text);
}

const char* role_name(detail::Role role) {
  constexpr std::array names = {"value", "index", "global", "local", "fold"};
  return names.at(static_cast<std::size_t>(role));
}

/// `double`, `double4`, `convert_double` and their like.
bool names_double(std::string_view name) {
  for (const std::string_view prefix : {"as_", "convert_"})
    if (name.starts_with(prefix)) return name.substr(prefix.size()).starts_with("double");
  return name == "double" || name == "double2" || name == "double3" || name == "double4" ||
         name == "double8" || name == "double16";
}

unsigned needs_in(std::string_view source) {
  unsigned needs = 0;
  bool has_atom = false;
  bool has_long = false;
  Lexer lexer(source);
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
    if (token.kind != TokenKind::name) continue;
    if (names_double(token.text)) needs |= detail::needs_double;
    if (token.is("printf")) needs |= detail::needs_printf;
    if (token.is("gpupp_fail")) needs |= detail::needs_failures;
    // The atom_ functions take 32-bit numbers too.
    has_atom = has_atom || token.is("atom_add") || token.is("atom_sub") || token.is("atom_inc") ||
               token.is("atom_dec") || token.is("atom_xchg") || token.is("atom_cmpxchg");
    has_long = has_long || token.is("long") || token.is("ulong");
  }
  return has_atom && has_long ? needs | detail::needs_atomics64 : needs;
}

/// Declares `name` unless there are no items, and gives the detail::List of them.
std::string write_list(Code& code, const std::string& type, const std::string& name,
                       const std::vector<std::string>& items) {
  if (items.empty()) return "{}";
  code.line("  static " + type + ' ' + name + "[] = {" + joined(items) + "};");
  return "gpupp_::list_of(" + name + ')';
}

}  // namespace

std::string last_word(const std::string& type) { return type.substr(type.find_last_of(" :") + 1); }

std::string device_scalar(const std::string& type) { return device_name(scalar_named(type)); }

std::size_t blob_bytes(const std::string& type) {
  std::string text;
  for (const Token& token : tokenize(type))
    if (!token.is("const")) text += token.spelling();
  const std::string_view prefix = text.starts_with("::") ? "::gpupp::detail::Blob<" : "gpupp::detail::Blob<";
  if (!text.starts_with(prefix)) return 0;
  std::size_t bytes = 0;
  const char* rest = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), bytes).ptr;
  return std::string_view(rest) == ">" ? bytes : 0;
}

Description::Description(Unit& unit, const Declaration& declaration, DeviceText& device)
    : unit_(unit), declaration_(declaration), device_(device) {
  kernel_.name = declaration.name;
  kernel_.location = unit.tokens.location(declaration.keyword);
  kernel_.is_exact = !declaration.is_in_place;
  kernel_.marks = static_cast<int>(declaration.clauses.marks.size());
}

bool Description::resolve(const std::string& type, KernelParameter& resolved) {
  resolved.blob_bytes = blob_bytes(type);
  if (resolved.blob_bytes != 0) return true;
  resolved.scalar = scalar_named(type);
  if (resolved.scalar == Scalar::none)
    resolved.scalar = scalar_named(device_.expand(type, declaration_.keyword));
  if (resolved.scalar != Scalar::none) return true;
  const std::vector<Pair>& structs = declaration_.clauses.structs;
  const auto listed =
      std::ranges::find(structs, last_word(type), [](const Pair& pair) { return last_word(pair.name); });
  if (listed != structs.end() && listed->value.starts_with('"')) {
    resolved.type_name = listed->value.substr(1, listed->value.size() - 2);
  } else if (declaration_.clauses.device == 0 && device_.blocks().names.contains(last_word(type))) {
    resolved.type_name = type;
  }
  return !resolved.type_name.empty();
}

int Description::add_parameter(KernelParameter parameter, const std::string& element, const std::string& type,
                               const std::string& rest) {
  const int number = static_cast<int>(parameters_.size());
  const std::string role = parameter.role == detail::Role::index
                               ? "gpupp_::index_role<gpupp_t" + std::to_string(number) + '>'
                               : std::string("gpupp_::Role::") + role_name(parameter.role);
  const std::string name = parameter.label.empty() ? string_literal(parameter.name) : parameter.label;
  parameters_.push_back('{' + name + ", " + role + ", " + type + rest + '}');
  if (!resolve(element, parameter)) kernel_.unknowns.push_back({"", element, false});
  kernel_.parameters.push_back(std::move(parameter));
  return number;
}

void Description::add_type(const std::string& name, const std::string& written, const std::string& type) {
  bindings_.push_back('{' + string_literal(name) + ", " + type + '}');
  KernelParameter resolved{name};
  if (!resolve(written, resolved)) {
    kernel_.unknowns.push_back({name, written, false});
  } else if (resolved.blob_bytes != 0) {
    kernel_.blob_types.push_back(resolved);
  } else {
    kernel_.definitions += "#define " + name + ' ' + device_name(resolved.scalar) + resolved.type_name + '\n';
  }
}

void Description::add_constant(const std::string& name, const std::string& expression,
                               const Indexes& written) {
  bindings_.push_back("gpupp_::constant(" + string_literal(name) + ", " + expression + ')');
  std::string value;
  for (const Index at : written) value += device_.expand(unit_.tokens[at].spelling(), at) + ' ';
  const std::vector<Token> tokens = tokenize(value);
  if (!tokens.empty() && std::ranges::all_of(tokens, is_portable)) {
    if (name != trim(value)) kernel_.definitions += "#define " + name + " (" + value + ")\n";
  } else {
    // The number of elements in a row changes no more than the address of a row.
    kernel_.unknowns.push_back({name, written.empty() ? "" : expression, true});
  }
}

std::string Description::array_declarator(int number, const std::string& name, const std::string& pointer,
                                          int rank) {
  std::string declarator = rank == 0 ? "* " + name : " (*" + name + ')';
  for (int extent = 0; extent < rank; ++extent) {
    const std::string constant = "gpupp_extent_" + std::to_string(number) + '_' + std::to_string(extent);
    add_constant(constant,
                 "::std::extent_v<gpupp_::Element<" + pointer + ", " + std::to_string(extent) + ">>");
    declarator += '[' + constant + ']';
  }
  return "__global gpupp_type_" + std::to_string(number) + declarator;
}

std::string Description::value_type(int number, const Parameter& parameter) {
  return parameter.element == "bool" ? "bool" : "gpupp_type_" + std::to_string(number);
}

void Description::finish(const MappedText& source, Code& code) {
  const Clauses& clauses = declaration_.clauses;
  kernel_.needs = clauses.needs ? *clauses.needs : needs_in(source.text());
  if (!clauses.failures.empty()) kernel_.needs |= detail::needs_failures;
  if (!clauses.outputs.empty()) kernel_.needs |= detail::needs_output;
  kernel_.source = device_.render(source);
  std::string place = clauses.place;
  if (place.empty()) {
    const Position position = unit_.sources.position(kernel_.location);
    place = string_literal(position.file) + ", " + std::to_string(position.line);
  }
  std::vector<std::string> fields = {
      write_list(code, "constexpr gpupp_::Parameter", "gpupp_parameters", parameters_),
      write_list(code, "constexpr gpupp_::Mark", "gpupp_marks", clauses.marks),
      write_list(code, "const gpupp_::Binding", "gpupp_bindings", bindings_),
      write_list(code, "constexpr gpupp_::FailureSite", "gpupp_failures", clauses.failures),
      std::to_string(kernel_.needs),
      clauses.private_bytes.empty() ? "0" : '(' + clauses.private_bytes + ')',
      clauses.is_in_order ? "true" : "false"};
  const bool has_late_fields = !clauses.hot_loop.empty() || !clauses.outputs.empty();
  if (clauses.is_independent || has_late_fields)
    fields.emplace_back(clauses.is_independent ? "true" : "false");
  if (has_late_fields) fields.push_back('{' + clauses.hot_loop + '}');
  if (!clauses.outputs.empty())
    fields.push_back(write_list(code, "constexpr gpupp_::OutputSite", "gpupp_outputs", clauses.outputs));
  code.line("  static gpupp_::Procedure gpupp_procedure{" + place + ',');
  code.literal(kernel_.source);
  code.text.append_generated("    , " + joined(fields) + "};\n", no_location);
  unit_.kernels.push_back(std::move(kernel_));
}

}  // namespace gpupp::lowering
