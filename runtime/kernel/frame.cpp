#include "runtime/kernel/frame.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <locale>
#include <numeric>
#include <set>
#include <sstream>

#include "runtime/failure.h"
#include "runtime/kernel/local_tallies.h"
#include "runtime/kernel/refill.h"
#include "runtime/kernel/spill_pool.h"
#include "runtime/kernel/watch.h"
#include "runtime/output/output_log.h"

namespace gpupp::detail {
namespace {

constexpr int most_counters = 16;

std::string device_name(const Type& type) {
  if (type.is_blob) return "gpupp_blob_" + std::to_string(type.size);
  constexpr std::array names = {"",    "bool",         "char", "unsigned char", "short", "unsigned short",
                                "int", "unsigned int", "long", "unsigned long", "float", "double"};
  return type.scalar == Scalar::none ? type.name : names[static_cast<int>(type.scalar)];
}

/// Neither a kernel's argument nor a field of one can be a bool.
std::string argument_name(const Type& type) {
  return type.scalar == Scalar::boolean ? "unsigned char" : device_name(type);
}

std::size_t words_in(const Type& type) { return parts(type.size, Folds::word); }

/// NVIDIA's driver 580 may lose a store to one member of a struct if the next statement assigns another that
/// is itself a struct.
std::string word_by_word(const std::string& to, const std::string& from, const Type& type) {
  std::string text;
  for (std::size_t word = 0; word < words_in(type); ++word) {
    const std::string part = ".words[" + std::to_string(word) + "]";
    text.append(to).append(part).append(" = ").append(from).append(part).append("; ");
  }
  return text;
}

/// `text` with each '@' replaced by the parameter's number.
std::string numbered(std::string_view text, int number) {
  std::string result;
  for (const char character : text)
    result += character == '@' ? std::to_string(number) : std::string(1, character);
  return result;
}

std::string literal(double value, Scalar type) {
  const bool is_float = type == Scalar::f32;
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::hexfloat << value << (is_float ? "f" : "");
  return text.str();
}

std::string definition_of(const Binding& binding) {
  std::string type = device_name(binding.type);
  if (!binding.is_constant) return type;
  const bool is_real = binding.type.scalar == Scalar::f32 || binding.type.scalar == Scalar::f64;
  return "((" + type + ")" +
         (is_real ? literal(binding.real, binding.type.scalar)
                  : std::to_string(static_cast<cl_ulong>(binding.integer)) + "UL") +
         ")";
}

std::vector<int> indexes_of(const Call& call) {
  std::vector<int> indexes;
  for (int number = 0; number < call.size(); ++number)
    if (call.parameter(number).role == Role::index) indexes.push_back(number);
  return indexes;
}

class FrameWriter {
 public:
  FrameWriter(const Call& call, const Folds& folds, const Variant& variant)
      : call_(call), folds_(folds), variant_(variant) {}

  std::string write() {
    const std::pair<const char*, bool> switches[] = {
        {"GPUPP_TRACED", variant_.is_traced},
        {"GPUPP_COUNTED", variant_.is_traced && variant_.counts_marks},
        {"GPUPP_SAMPLED", variant_.is_sampled},
        {"GPUPP_REFILLED", variant_.is_refilled},
        {"GPUPP_EXACT", variant_.is_exact},
        {"GPUPP_WIDE", variant_.is_wide},
        {"GPUPP_PRINTS", prints(call_.procedure)},
        {"GPUPP_SPILLS", spills(call_.procedure)},
        {"GPUPP_FOLDS", !folds_.empty()},
        {"GPUPP_LARGE_FOLDS", folds_.is_large()}};
    for (const auto& [name, is_on] : switches) define(name, is_on ? "1" : "0");
    define("GPUPP_FAILURES", std::to_string(FailureLog::sites(call_.procedure)));
    define("GPUPP_GROUP_ATTRIBUTE", variant_.fixed_group == 0
                                        ? ""
                                        : "__attribute__((__reqd_work_group_size__(" +
                                              std::to_string(variant_.fixed_group) + ", 1, 1)))");
    write_marks();
    write_blobs();
    for (int number = 0; number < call_.size(); ++number) write_parameter(number);
    write_positions();
    if (!folds_.empty()) write_folds();
    if (variant_.is_packed) parameters_ += ", __global const unsigned long* gpupp_pack";
    if (prints(call_.procedure)) {
      write_in_context("gpupp_output");
      text_ += output_definitions(call_.procedure);
    }
    if (spills(call_.procedure)) write_in_context("gpupp_pool");
    text_ += watch_definitions(call_, variant_.checks);
    text_ += tally_definitions(call_, variant_.local_tallies);
    if (variant_.is_refilled) text_ += refill_definitions(call_.procedure.hot_loop);
    define("GPUPP_PARAMETERS", parameters_);
    define("GPUPP_PROLOGUE", prologue_);
    define("GPUPP_EPILOGUE", epilogue_);
    text_ += "#include <gpupp/frame.cl>\n";
    for (const Binding& binding : call_.procedure.bindings) define(binding.name, definition_of(binding));
    return text_ + call_.procedure.source;
  }

 private:
  void define(const std::string& name, const std::string& value) {
    text_ += "#define " + name + ' ' + value + '\n';
  }

  /// A buffer for which every function needs the item's number.
  void write_in_context(const std::string& name) {
    parameters_ += ", __global unsigned long* " + name;
    prologue_ += "gpupp_->" + name + " = " + name + "; gpupp_->gpupp_item = gpupp_item; ";
  }

  /// Every mark counts, but they share a few registers; loops and heavy arms get the first pick.
  void write_marks() {
    const List<Mark>& marks = call_.procedure.marks;
    define("GPUPP_MARKS", std::to_string(marks.size));
    define("GPUPP_COUNTERS", std::to_string(std::clamp(marks.size, 1, most_counters)));
    define("GPUPP_BASE_COST", "8.0f");
    if (!variant_.is_traced) return;
    std::vector<int> ranking(marks.size);
    std::iota(ranking.begin(), ranking.end(), 0);
    std::stable_sort(ranking.begin(), ranking.end(), [&](int a, int b) {
      return std::pair(marks[a].loop, marks[a].weight) > std::pair(marks[b].loop, marks[b].weight);
    });
    std::vector<int> counter_of(marks.size);
    for (int rank = 0; rank < marks.size; ++rank) counter_of[ranking[rank]] = rank % most_counters;
    std::string counters;
    std::string weights;
    for (int mark = 0; mark < marks.size; ++mark) {
      counters += std::to_string(counter_of[mark]) + ", ";
      weights += literal(marks[mark].weight, Scalar::f32) + ", ";
    }
    text_ += "__constant int gpupp_counter_of[] = {" + counters + "0};\n";
    text_ += "__constant float gpupp_weight_of[] = {" + weights + "0};\n";
  }

  void write_blobs() {
    std::set<std::size_t> sizes;
    const auto write = [&](const Type& type) {
      if (type.is_blob && sizes.insert(type.size).second)
        text_ +=
            "typedef struct { uchar bytes[" + std::to_string(type.size) + "]; } " + device_name(type) + ";\n";
    };
    for (const Parameter& parameter : call_.procedure.parameters) write(parameter.type);
    for (const Binding& binding : call_.procedure.bindings) write(binding.type);
  }

  /// In the order in which Arguments gets them.
  void write_argument(const std::string& type, const std::string& name, int number, std::size_t words = 1) {
    if (variant_.is_packed) {
      define(numbered(name, number),
             numbered("(*(__global const " + type + "*)(gpupp_pack + " + std::to_string(packed_words_) + "))",
                      number));
      packed_words_ += words;
    } else {
      parameters_ += numbered(", " + type + ' ' + name, number);
    }
  }

  /// A struct travels as words, because it may hold a bool.
  void write_words(int number, const std::string& initial) {
    text_ += numbered("typedef struct { unsigned long words[" +
                          std::to_string(words_in(call_.parameter(number).type)) + "]; } gpupp_words_@;\n",
                      number);
    prologue_ += numbered(
        "union { gpupp_words_@ gpupp_words; gpupp_type_@ gpupp_value; } gpupp_pun_@ = {" + initial + "}; ",
        number);
  }

  void write_window(int number) {
    write_argument("long", "gpupp_window_first_@", number);
    write_argument("unsigned long", "gpupp_window_bytes_@", number);
    if (!has_shadow(variant_.checks[number])) return;
    parameters_ += numbered(", __global char* gpupp_shadow_@", number);
    write_argument("long", "gpupp_shadowed_before_@", number);
    write_argument("unsigned long", "gpupp_grains_@", number);
  }

  std::string write_memory(int number) {
    const Role role = call_.parameter(number).role;
    parameters_ += numbered(
        variant_.is_aliased ? ", __global char* gpupp_buffer_@" : ", __global char* restrict gpupp_buffer_@",
        number);
    write_argument("long", "gpupp_offset_@", number);
    if (role != Role::global) write_argument("long", "gpupp_stride_@", number);
    if (call_.is_array(number) && has_windows(variant_.checks)) write_window(number);
    if (role == Role::global) return "((__global void*)(gpupp_buffer_@ + gpupp_offset_@))";
    const std::string address = "(gpupp_buffer_@ + (gpupp_offset_@ + (long)gpupp_item * gpupp_stride_@))";
    return role == Role::local ? "((__global void*)" + address + ")"
                               : "(*(__global const gpupp_type_@*)" + address + ")";
  }

  std::string write_value(int number) {
    const Type& type = call_.parameter(number).type;
    if (type.scalar != Scalar::none) {
      write_argument(argument_name(type), "gpupp_value_@", number);
      return "gpupp_value_@";
    }
    write_words(number, "gpupp_value_@");
    write_argument("gpupp_words_@", "gpupp_value_@", number, words_in(type));
    return "gpupp_pun_@.gpupp_value";
  }

  std::string write_fold(int number) {
    std::string place = "gpupp_mine.gpupp_fold_@";
    if (is_companion(call_.parameter(number).fold)) {
      write_words(number, place);
      epilogue_ +=
          numbered(word_by_word(place, "gpupp_pun_@.gpupp_words", call_.parameter(number).type), number);
      place = "gpupp_pun_@.gpupp_value";
    }
    define(numbered("gpupp_result_@", number), numbered(place, number));
    return place;
  }

  std::string write_index(int number) {
    write_argument("unsigned long", "gpupp_start_@", number);
    write_argument("unsigned long", "gpupp_step_@", number);
    write_argument("gpupp_count", "gpupp_count_@", number);
    write_argument("unsigned long", "gpupp_reciprocal_@", number);
    return "((gpupp_type_@)(gpupp_start_@ + gpupp_position_@ * gpupp_step_@))";
  }

  void write_parameter(int number) {
    const Parameter& parameter = call_.parameter(number);
    const Role role = parameter.role;
    define(numbered("gpupp_type_@", number),
           is_product(parameter) ? "gpupp_product" : device_name(parameter.type));
    const std::string argument = call_.is_in_memory(number) ? write_memory(number)
                                 : role == Role::index      ? write_index(number)
                                 : role == Role::fold       ? write_fold(number)
                                                            : write_value(number);
    define(numbered("gpupp_argument_@", number), numbered(argument, number));
  }

  void write_positions() {
    const std::vector<int> indexes = indexes_of(call_);
    std::string rest = "gpupp_item";
    for (std::size_t level = indexes.size(); level-- > 1;) {
      prologue_ += numbered("const gpupp_count gpupp_rest_@ = gpupp_quotient(" + rest +
                                ", gpupp_count_@, gpupp_reciprocal_@), gpupp_position_@ = " + rest +
                                " - gpupp_rest_@ * gpupp_count_@; ",
                            indexes[level]);
      rest = numbered("gpupp_rest_@", indexes[level]);
    }
    if (!indexes.empty())
      prologue_ += numbered("const gpupp_count gpupp_position_@ = " + rest + "; ", indexes[0]);
  }

  /// As Folds::join_field does it on the host.
  [[nodiscard]] std::string join_extreme(int number) const {
    std::string takes = "left.gpupp_fold_@ = right.gpupp_fold_@; ";
    std::string assigned;
    for (const Folds::Field& field : folds_.fields()) {
      const Parameter& companion = call_.parameter(field.parameter);
      if (companion.partner != number) continue;
      takes +=
          numbered(word_by_word("left.gpupp_fold_@", "right.gpupp_fold_@", companion.type), field.parameter);
      for (std::size_t word = 0; companion.fold == Fold::at_last && word < words_in(companion.type); ++word) {
        const std::string part =
            numbered(".gpupp_fold_@.words[" + std::to_string(word) + "]", field.parameter);
        assigned += " || right" + part + " != identity" + part;
      }
    }
    std::string wins = call_.parameter(number).fold == Fold::min ? "right.gpupp_fold_@ < left.gpupp_fold_@"
                                                                 : "right.gpupp_fold_@ > left.gpupp_fold_@";
    if (const Scalar type = call_.parameter(number).type.scalar; type == Scalar::f32 || type == Scalar::f64)
      wins += " || (isnan(left.gpupp_fold_@) && !isnan(right.gpupp_fold_@))";
    if ((call_.parameter(number).access & overwrites) != 0)
      wins += " || right.gpupp_fold_@ == left.gpupp_fold_@";
    if (!assigned.empty())
      wins += " || (right.gpupp_fold_@ == left.gpupp_fold_@ && (right.gpupp_fold_@ != identity.gpupp_fold_@" +
              assigned + "))";
    return "if (" + wins + ") { " + takes + "} ";
  }

  [[nodiscard]] std::string join_of(int number) const {
    const Parameter& parameter = call_.parameter(number);
    if (is_companion(parameter.fold)) return "";
    if (parameter.fold == Fold::min || parameter.fold == Fold::max) return join_extreme(number);
    if (is_product(parameter))
      return "left.gpupp_fold_@ = gpupp_product_join(left.gpupp_fold_@, right.gpupp_fold_@); ";
    constexpr std::array operators = {"", "+", "*", "", "", "&", "|", "^", "&&", "||"};
    const bool is_real = parameter.type.scalar == Scalar::f32 || parameter.type.scalar == Scalar::f64;
    return std::string("left.gpupp_fold_@ = (gpupp_type_@)(") + (is_real ? "" : "(unsigned long)") +
           "left.gpupp_fold_@ " + operators[static_cast<int>(parameter.fold)] + " right.gpupp_fold_@); ";
  }

  void write_folds() {
    std::string fields;
    std::string join;
    if (std::ranges::any_of(call_.procedure.parameters, is_product)) text_ += "#include <gpupp/product.cl>\n";
    for (const Folds::Field& field : folds_.fields()) {
      const Parameter& parameter = call_.parameter(field.parameter);
      fields += numbered((is_companion(parameter.fold) ? "gpupp_words_@"
                          : is_product(parameter)      ? "gpupp_product"
                                                       : argument_name(parameter.type)) +
                             " gpupp_fold_@; ",
                         field.parameter);
      join += numbered(join_of(field.parameter), field.parameter);
    }
    // Mesa's rusticl leaves a struct's padding at the end out of an argument's size.
    const Folds::Field& last = folds_.fields().back();
    if (const std::size_t padding = folds_.record_size() - last.offset - last.size; padding > 0)
      fields += "char gpupp_padding[" + std::to_string(padding) + "]; ";
    text_ += "typedef struct { " + fields + "} gpupp_folds;\n";
    define("GPUPP_JOIN", join);
  }

  const Call& call_;
  const Folds& folds_;
  const Variant& variant_;
  std::string text_;
  std::string parameters_;
  std::string prologue_;
  std::string epilogue_;
  std::size_t packed_words_ = 0;
};

/// The words that FrameWriter::write_argument() gets for a parameter.
std::size_t packable_words(const Call& call, int number) {
  const Parameter& parameter = call.parameter(number);
  if (call.is_in_memory(number)) return parameter.role == Role::global ? 1 : 2;
  if (parameter.role == Role::index) return 4;
  return parameter.role == Role::value ? words_in(parameter.type) : 0;
}

/// Sends numbers to a kernel: each as an argument, or all in one buffer.
class Arguments {
 public:
  Arguments(Kernel& kernel, bool is_wide, bool is_packed)
      : kernel_(kernel), is_wide_(is_wide), is_packed_(is_packed) {}

  void add_bytes(const void* bytes, std::size_t size) {
    if (!is_packed_) return kernel_.push_bytes(bytes, size);
    const std::size_t at = pack_.size();
    pack_.resize(at + parts(size, Folds::word));
    std::memcpy(&pack_[at], bytes, size);
  }

  template <class Number>
  void add(Number number) {
    add_bytes(&number, sizeof number);
  }

  void add_count(Count count) {
    is_wide_ ? add(static_cast<cl_ulong>(count)) : add(static_cast<cl_uint>(count));
  }

  void add_value(const Type& type, const void* value) {
    if (type.scalar != Scalar::none) return add_bytes(value, type.size);
    std::vector<cl_ulong> words(words_in(type));
    std::memcpy(words.data(), value, type.size);
    add_bytes(words.data(), words.size() * Folds::word);
  }

  void add_window(const Window& window) {
    add(window.first);
    add(window.bytes);
    if (window.shadow == nullptr) return;
    kernel_.push(window.shadow);
    add(window.shadowed_before);
    add(window.grains);
  }

  void finish() {
    if (is_packed_) kernel_.push_in_memory(pack_.data(), pack_.size() * Folds::word);
  }

 private:
  Kernel& kernel_;
  bool is_wide_;
  bool is_packed_;
  std::vector<cl_ulong> pack_;
};

}  // namespace

Variant variant_of(const Device& device, const Call& call, const Folds& folds, bool is_aliased,
                   std::vector<unsigned> checks) {
  Variant variant;
  variant.checks = std::move(checks);
  const bool is_watched = has_windows(variant.checks);
  // The items of an exact launch may talk through memory, across barriers.
  variant.is_aliased = is_aliased || call.is_exact();
  variant.counts_marks = call.procedure.marks.size > 1 || call.pivot_parameter() < 0;
  variant.is_exact = call.is_exact();
  variant.is_wide = call.launch.items > std::numeric_limits<cl_int>::max();
  // The items, and the most that folds, traces, samples, checks, failures and a pack add.
  constexpr std::size_t frame_words = 18;
  std::size_t words = frame_words + (folds.is_large() ? 0 : parts(folds.record_size(), Folds::word));
  words += (prints(call.procedure) ? 1 : 0) + (spills(call.procedure) ? 1 : 0);
  std::size_t packable = 0;
  for (int number = 0; number < call.size(); ++number) {
    variant.values_in_memory += call.is_in_memory(number) ? '1' : '0';
    words += call.is_in_memory(number) ? 1 : 0;
    packable += packable_words(call, number);
    if (!is_watched || !call.is_array(number)) continue;
    const bool is_shadowed = has_shadow(variant.checks[number]);
    words += is_shadowed ? 1 : 0;
    packable += is_shadowed ? 4 : 2;
  }
  const std::size_t room = device.max_argument_bytes / Folds::word;
  if (words > room)
    throw Failure("the loop uses " + std::to_string(words - room) +
                  " arrays more than a kernel can have on this device");
  variant.is_packed = words + packable > room;
  variant.spare_words = room - words - (variant.is_packed ? 0 : packable);
  return variant;
}

std::string kernel_source(const Call& call, const Folds& folds, const Variant& variant) {
  return FrameWriter(call, folds, variant).write();
}

void push_parameters(Kernel& kernel, const Call& call, const Variant& variant, ItemRange items,
                     const std::vector<Location>& locations, const std::vector<Window>& windows) {
  Arguments range(kernel, variant.is_wide, false);
  range.add_count(items.begin);
  range.add_count(items.size());
  Arguments numbers(kernel, variant.is_wide, variant.is_packed);
  for (int number = 0; number < call.size(); ++number) {
    const Parameter& parameter = call.parameter(number);
    const Argument& argument = call.argument(number);
    if (call.is_in_memory(number)) {
      kernel.push(locations[number].buffer);
      numbers.add(locations[number].offset);
      const Count unit = parameter.role == Role::local ? static_cast<Count>(parameter.type.size) : 1;
      if (parameter.role != Role::global) numbers.add(argument.stride * unit);
      if (!windows.empty() && call.is_array(number)) numbers.add_window(windows[number]);
    } else if (parameter.role == Role::index) {
      numbers.add(argument.start);
      numbers.add(argument.step);
      numbers.add_count(argument.count);
      numbers.add(cl_ulong{std::numeric_limits<cl_ulong>::max() / argument.count + 1});
    } else if (parameter.role == Role::value) {
      numbers.add_value(parameter.type, argument.data);
    }
  }
  numbers.finish();
}

}  // namespace gpupp::detail
