// A procedure in place becomes a lambda that describes the kernel and launches it. The host's body stays
// where it is, inside the loop over items, so the compiler sees what it would in a hand-written loop.
//
// For parameter N the lambda has the type gpupp_tN, the argument gpupp_aN, an array's size gpupp_nN, and
// the item loop's own copy gpupp_rN. All of it is attributed to the line of `reenterable`.
#include <cstdint>

#include "preproc/lowering/description.h"

namespace gpupp::lowering {
namespace {

using detail::Role;

/// Token ranges [first, end).
struct Sides {
  Index device_first, device_end, host_first, host_end;
};

Sides split_body(const Tokens& tokens, const Declaration& declaration) {
  const Index first = declaration.head_end + 1;
  const Index end = declaration.body_end;
  if (tokens.is_directive(first, "ifdef") && tokens[first + 2].is("__GPU__")) {
    const Index middle = tokens[first].partner;
    const Index last = tokens[middle].partner;
    if (tokens.is_directive(middle, "else") && last != 0 && tokens.line_end(last) == end) {
      return {tokens.line_end(first), middle, tokens.line_end(middle), last};
    }
  }
  return {first, end, first, end};
}

/// `pattern` with each `#` as the parameter's number.
std::string numbered(std::string_view pattern, int number) {
  std::string text;
  for (const char byte : pattern) text += byte == '#' ? std::to_string(number) : std::string(1, byte);
  return text;
}

std::string access_names(unsigned access) {
  std::vector<std::string> names;
  unsigned bit = 1;
  for (const char* name :
       {"reads", "writes", "overwrites", "atomics", "pivot", "tally", "sums", "per_thread"}) {
    if ((access & bit) != 0) names.push_back(std::string("gpupp_::") + name);
    bit <<= 1U;
  }
  return names.empty() ? "0" : joined(names, " | ");
}

/// Text that has `#line` directives of its own is not attributed to the input from the first of them on.
MappedText with_own_lines(const MappedText& text) {
  Lexer lexer(text.text());
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
    if (!token.starts_directive() || !Lexer(lexer).next().is("line")) continue;
    MappedText result;
    result.append(text, {0, token.begin});
    result.append_generated(text.text().substr(token.begin), no_location);
    return result;
  }
  return text;
}

/// FNV-1a, which gives the same on every machine.
std::uint64_t hash_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

class InPlace {
 public:
  InPlace(Unit& unit, const Declaration& declaration, DeviceText& device)
      : unit_(unit), declaration_(declaration), device_(device), description_(unit, declaration, device) {
    for (const Pair& named : declaration.clauses.structs) {
      structs_.push_back("gpupp_::Named<" + named.name + ">{" + named.value + '}');
    }
    for (int number = 0; number < count(); ++number) {
      if (parameter(number).role == Role::index) inner_index_ = number;
    }
  }

  void lower() {
    for (int number = 0; number < count(); ++number) add(number);
    for (const Pair& type : declaration_.clauses.types) {
      description_.add_type(type.name, type.value, type_of(type.value));
    }
    for (const Pair& constant : declaration_.clauses.constants) {
      description_.add_constant(constant.name, constant.value, constant.value_tokens);
    }
    const Tokens& tokens = unit_.tokens;
    const Sides sides = split_body(tokens, declaration_);
    Code head{tokens.location(declaration_.keyword)};
    write_head(head, device_source(sides));
    replace_head(unit_, declaration_, head.text);
    if (sides.host_first != sides.device_first) {
      unit_.edits.replace(declaration_.head_end + 1, sides.host_first - 1, "");
    }
    Code tail{head.origin};
    tail.line("\n      } while (false);" + follows_ + joins_ + " } }" + finishes_ + " }); };");
    unit_.edits.replace(tokens.range(sides.host_end, declaration_.body_end), tail.text);
  }

 private:
  [[nodiscard]] int count() const { return static_cast<int>(declaration_.parameters.size()); }
  [[nodiscard]] const Parameter& parameter(int number) const { return declaration_.parameters[number]; }

  [[nodiscard]] std::string type_of(const std::string& type) const {
    return "gpupp_::type_of<" + type + ">(" + joined(structs_) + ')';
  }

  void add(int number) {
    const Parameter& added = parameter(number);
    std::string fits;
    if (added.is_array()) {
      add_array(number);
      fits = "gpupp_::is_array_of<gpupp_t#, decltype(gpupp_a#)>";
    } else if (added.role == Role::fold) {
      add_fold(number);
      fits = "::std::is_same_v<gpupp_t#&, decltype(gpupp_a#)>";
    } else {
      add_value(number);
      fits = "gpupp_::is_value_of<gpupp_t#, decltype(gpupp_a#)>";
    }
    const std::string name = added.label.empty() ? string_literal(added.name) : added.label;
    checks_ += " static_assert(" + numbered(fits, number) + ", \"parameter '" +
               name.substr(1, name.size() - 2) + "' differs in type from its variable\");";
  }

  void describe(int number, const std::string& type, const std::string& rest = "") {
    const Parameter& added = parameter(number);
    description_.add_parameter({.name = added.name,
                                .role = added.role,
                                .fold = added.fold,
                                .partner = added.partner,
                                .label = added.label},
                               added.element, type_of(type), rest);
  }

  void declare(int number, const std::string& value) {
    const Parameter& declared = parameter(number);
    // The body may take a Blob's bytes for any type.
    const bool is_aligned = !declared.is_array() && blob_bytes(declared.element) != 0;
    const std::string alignment = is_aligned ? " __attribute__((aligned(16)))" : "";
    locals_ += numbered(" [[maybe_unused]] gpupp_t# ", number) + declared.name + alignment + " = " +
               numbered(value, number) + ';';
    if (declared.is_array()) return;
    device_locals_ += Description::value_type(number, declared) + ' ' + declared.device_name + alignment +
                      numbered(" = gpupp_argument_#; ", number);
  }

  void add_value(int number) {
    const Parameter& added = parameter(number);
    const bool is_index = added.role == Role::index;
    types_ += numbered(" using gpupp_t# = ", number) + added.type + ';';
    signature_ += numbered(", auto gpupp_a#", number);
    describe(number, numbered("gpupp_t#", number));
    arguments_.push_back(
        numbered(is_index ? "gpupp_::index_argument(gpupp_a#)" : "gpupp_::value_argument(gpupp_a#)", number));
    copies_ += numbered(" auto gpupp_r# = gpupp_::reader(gpupp_a#);", number);
    std::vector<std::string> counts;
    for (int inner = number + 1; is_index && inner < count(); ++inner) {
      if (parameter(inner).role == Role::index)
        counts.push_back(numbered("gpupp_::count_of(gpupp_a#)", inner));
    }
    seeks_ += numbered(" gpupp_r#.seek(gpupp_item, ", number) +
              (counts.empty() ? "1" : joined(counts, " * ")) + ");";
    declare(number, is_index && number != inner_index_ ? "gpupp_r#.current()" : "gpupp_r#.next()");
  }

  [[nodiscard]] std::string array_argument(int number) const {
    const Parameter& array = parameter(number);
    std::vector<std::string> parts = {numbered("gpupp_a#", number)};
    if (!array.first.empty()) parts.push_back("gpupp_::bound" + array.first);
    parts.push_back(numbered("gpupp_n#", number));
    parts.push_back(array.role == Role::local ? parts.back() : "gpupp_::product(" + array.row + ')');
    if (!array.is_unsure.empty() || !array.first.empty())
      parts.push_back(array.is_unsure.empty() ? "false" : "bool" + array.is_unsure);
    std::string argument =
        "gpupp_::array_argument<" + std::to_string(array.rank) + ">(" + joined(parts) + ')';
    if (!array.may_meet.empty() || !array.may_stray.empty()) {
      const auto condition = [](const std::string& text) { return text.empty() ? "false" : "bool" + text; };
      argument = "gpupp_::checked_if(" +
                 joined({condition(array.may_meet), condition(array.may_stray), argument}) + ')';
    }
    if (array.is_overwritten.empty()) return argument;
    return "gpupp_::overwritten_if(bool" + array.is_overwritten + ", " + argument + ')';
  }

  void add_array(int number) {
    const Parameter& added = parameter(number);
    const std::string pointer = numbered("gpupp_t#", number);
    const std::string rank = std::to_string(added.rank);
    const std::string element = "gpupp_::Element<" + pointer + ", " + rank + '>';
    types_ += " using " + pointer + " = ::std::decay_t<" + added.type + ">;";
    signature_ += numbered(", auto* gpupp_a#", number);
    const unsigned access = added.direction.value_or(detail::reads | detail::writes) | added.hints;
    std::string rest = ", gpupp_::access_to<" + element + ">(" + access_names(access) + ')';
    if (added.partner >= 0) rest += numbered(", ::std::is_integral_v<gpupp_t#> ? # : -1", added.partner);
    if (!added.grain.empty())
      rest += (added.partner >= 0 ? "" : ", -1") + (", gpupp_::Fold::none, " + added.grain);
    describe(number, element, rest);

    const bool is_local = added.role == Role::local;
    sizes_ += numbered(" const gpupp_::Count gpupp_n# = gpupp_::", number) +
              (added.first.empty() ? "product(" : "bound(") + joined(added.sizes) + ");";
    arguments_.push_back(array_argument(number));
    const bool may_be_copy = (added.hints & detail::per_thread) != 0;
    copies_ += numbered(
        may_be_copy
            ? " const gpupp_t# gpupp_r# = gpupp_folds[#] ? static_cast<gpupp_t#>(gpupp_folds[#]) : gpupp_a#;"
            : " const gpupp_t# gpupp_r# = gpupp_a#;",
        number);
    if (is_local) copies_ += numbered(" const gpupp_::Count gpupp_m# = gpupp_n#;", number);
    declare(number, is_local ? "gpupp_r# + gpupp_item * gpupp_m#" : "gpupp_r#");
    device_locals_ += description_.array_declarator(number, added.device_name, pointer, added.rank) +
                      numbered(" = gpupp_argument_#; ", number);
  }

  void add_fold(int number) {
    const Parameter& added = parameter(number);
    const std::string fold = "gpupp_::Fold::" + added.operation;
    const bool follows = added.partner >= 0;
    types_ += numbered(" using gpupp_t# = ::std::remove_reference_t<", number) + added.type + ">;";
    signature_ += numbered(", auto& gpupp_a#", number);
    const bool overwrites = (added.direction.value_or(0) & detail::overwrites) != 0;
    const std::string access = overwrites ? "gpupp_::overwrites" : "gpupp_::writes";
    describe(number, numbered("gpupp_t#", number),
             ", gpupp_::reads | " + access + ", " + std::to_string(added.partner) + ", " + fold);
    arguments_.push_back(numbered("gpupp_::value_argument(gpupp_a#)", number));
    copies_ += (follows ? " gpupp_::Follower" : " gpupp_::Accumulator") +
               numbered("<gpupp_t#, " + fold + (overwrites && !follows ? ", true" : "") +
                            "> gpupp_r#(gpupp_folds[#]);",
                        number);
    declare(number, "gpupp_r#.start()");
    const std::string join = numbered(" gpupp_r#.join(", number) + added.name;
    if (follows) {
      follows_.insert(
          0, numbered(" gpupp_r#.tell(", number) + added.name + numbered(", gpupp_r#);", added.partner));
      follows_ += join + numbered(", gpupp_r#, ", added.partner) + added.partner_name + ");";
    } else {
      joins_ += join + ");";
    }
    finishes_ += numbered(" gpupp_r#.finish();", number);
    device_results_ += numbered(" gpupp_result_# = ", number) + added.device_name + ';';
  }

  /// Of all that goes into the lambda, but for the places of its text.
  [[nodiscard]] std::string content_hash(const MappedText& source) const {
    std::string content = source.text();
    for (Index at = declaration_.keyword; at < declaration_.body_end; ++at)
      content.append(unit_.tokens[at].text) += ' ';
    return std::to_string(hash_of(content)) + "ULL";
  }

  MappedText device_source(const Sides& sides) {
    const Tokens& tokens = unit_.tokens;
    const Index brace = declaration_.clauses.device;
    Code source{tokens.location(declaration_.keyword)};
    source.text.append(
        brace != 0
            ? with_own_lines(device_.copy(brace + 1, tokens.closer(brace), DeviceText::Style::verbatim).text)
            : device_.blocks().text);
    // A refilled lane jumps in and out of the body, whose variables must not end with a block of their own.
    const bool is_shaped = !declaration_.clauses.hot_loop.empty();
    if (is_shaped) source.line("#define GPUPP_ITEM_VARIABLES " + device_locals_);
    source.line("GPUPP_KERNEL_BEGIN " + (is_shaped ? "" : device_locals_ + "do {"));
    const auto style = brace != 0 ? DeviceText::Style::verbatim : DeviceText::Style::body;
    source.text.append(with_own_lines(device_.copy(sides.device_first, sides.device_end, style).text));
    source.line((is_shaped ? "" : "} while (0);") + device_results_ + " GPUPP_KERNEL_END");
    return source.text;
  }

  void write_head(Code& code, const MappedText& source) {
    code.line("[[maybe_unused]] const auto " + declaration_.name +
              " = [&](const ::gpupp::detail::Placement& gpupp_placement" + signature_ +
              ", ::gpupp::detail::Content<" + content_hash(source) + "> = {}) {");
    code.line("  namespace gpupp_ = ::gpupp::detail;" + types_);
    if (!checks_.empty()) code.line(' ' + checks_);
    description_.finish(source, code);
    if (arguments_.empty()) arguments_.emplace_back("{}");
    code.line(' ' + sizes_ + " const gpupp_::Argument gpupp_arguments[] = {" + joined(arguments_) + "};");
    code.line(
        "  return gpupp_::run(gpupp_procedure, gpupp_placement, gpupp_arguments, [&](gpupp_::Count& "
        "gpupp_next, "
        "gpupp_::Count gpupp_end, [[maybe_unused]] void* const* gpupp_folds) {");
    code.line(
        "    gpupp_::Count gpupp_item = gpupp_next; const gpupp_::Bookmark gpupp_bookmark{gpupp_next, "
        "gpupp_item};" +
        copies_);
    const std::string row_end =
        inner_index_ < 0 ? "gpupp_end"
                         : numbered("gpupp_::row_end(gpupp_a#, gpupp_item, gpupp_end)", inner_index_);
    code.line("    while (gpupp_item < gpupp_end) {" + seeks_ + " for (const gpupp_::Count gpupp_stop = " +
              row_end + "; gpupp_item < gpupp_stop; ++gpupp_item) {");
    code.line("     " + locals_ + " do {");
  }

  Unit& unit_;
  const Declaration& declaration_;
  DeviceText& device_;
  Description description_;
  int inner_index_ = -1;
  std::vector<std::string> structs_;
  std::vector<std::string> arguments_;
  // The pieces of the host's code and then of the device's, in the order in which they are written.
  std::string signature_, types_, checks_, sizes_, copies_, seeks_, locals_, follows_, joins_, finishes_;
  std::string device_locals_, device_results_;
};

}  // namespace

void lower_in_place(Unit& unit, const Declaration& declaration, DeviceText& device) {
  InPlace(unit, declaration, device).lower();
}

}  // namespace gpupp::lowering
