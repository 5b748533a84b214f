#ifndef GPUPP_TEST_RANDOM_FAULTS_PROGRAM_H
#define GPUPP_TEST_RANDOM_FAULTS_PROGRAM_H

#include <cstdint>
#include <string>
#include <vector>

#include "../generator/dice.h"
#include "../generator/text.h"

namespace faults {

using generator::format;

/// What a loop does with an array.
enum Use : std::uint8_t { reads = 0, writes = 1, irregular = 2, integers = 4 };

/// A part of a store, which the loop knows by `name`.
struct View {
  std::string name;
  std::string store;
  std::string offset;
  std::string size;
  int use = reads;
};

/// One loop with its data. A kind says what the loop does, and Program draws all that should not matter:
/// types, containers, the header's shape and the function around it.
///
/// A kind's text may use the size `n` (12 or more), a small `k` (2 to 4), the number type `T` and the element
/// type `E`. `$` after an element selects its number. Stores start with whole numbers below 100, so sums are
/// exact.
class Program {
 public:
  Program(int seed, bool is_faulty);

  generator::Dice dice;
  /// Whether to plant the fault or its harmless near miss.
  const bool faulty;
  std::string number_type;
  bool has_pairs;

  template <class... Texts>
  std::string one_of(const Texts&... texts) {
    return dice.pick<std::string>({texts...});
  }

  /// Host memory that is compared with the twin's. Host code reaches it through the pointer NAME_store.
  void store(const std::string& name, const std::string& size, int use = reads);
  void view(const View& view);
  /// A raw pointer, with `stated` between the brackets of its entry.
  void pointer(const View& view, const std::string& stated);
  void state(const std::string& entry) { entries_.push_back(entry); }
  /// A store and a view of it all.
  void array(const std::string& name, const std::string& size, int use = reads);
  /// An array of n ints, of which number j is `value`.
  void indices(const std::string& name, const std::string& value, int use = reads);
  void permutation(const std::string& name, int use = reads);
  /// A host variable that is compared with the twin's.
  void variable(const std::string& name);
  void parameter(const std::string& type, const std::string& name, const std::string& argument);
  void set_up(const std::string& statement) { set_up_ += statement + "\n"; }
  void keep_resident(const std::string& store);
  /// Runs the loop four times, and this host code after each `round`.
  void between_rounds(const std::string& code) { between_rounds_ = code; }

  /// Runs `body` for each i from `first` to below `end`, in some order.
  void loop(const std::string& first, const std::string& end, const std::string& body);
  /// A header of the kind's own, which gives the body these int `counters`.
  void loop_with(const std::string& header, const std::vector<std::string>& counters,
                 const std::string& body);

  std::string text();

 private:
  struct Store {
    std::string name, size, holder_type;
    bool is_resident = false;
  };
  struct Parameter {
    std::string type, name, argument;
  };

  Store& store_named(const std::string& name);
  void parameter_or_global(const std::string& type, const std::string& name, const std::string& argument);
  std::vector<std::string> declarations() const;
  std::string body_or_call(std::string& before_loop);
  std::string annotated_loop();
  std::string call_of(const std::string& loop);

  std::vector<Store> stores_;
  std::vector<Parameter> parameters_;
  std::vector<std::string> entries_, inferable_entries_, counters_;
  std::string globals_, set_up_, keepers_, between_rounds_, records_;
  std::string header_, body_start_, body_;
  std::string counter_type_ = "int";
  bool is_affine_ = true;
};

struct Kind {
  const char* name;
  void (*write)(Program&);
};

std::vector<Kind> dependence_kinds();
std::vector<Kind> alias_kinds();
std::vector<Kind> size_kinds();
std::vector<Kind> residence_kinds();

}  // namespace faults

#endif
