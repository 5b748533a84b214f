// The folds of a call, side by side in one record. The device has the same layout and the same join.
#ifndef GPUPP_RUNTIME_FOLD_H
#define GPUPP_RUNTIME_FOLD_H

#include <cstddef>
#include <vector>

#include "runtime/call.h"

namespace gpupp::detail {

inline bool is_companion(Fold fold) { return fold == Fold::at_first || fold == Fold::at_last; }
inline bool is_product(const Parameter& parameter) {
  return parameter.fold == Fold::multiply && parameter.type.is_blob;
}

class Folds {
 public:
  struct Field {
    int parameter = 0;
    std::size_t offset = 0;
    std::size_t size = 0;  ///< A companion's is rounded up to whole words.
  };
  static constexpr std::size_t word = 8;

  explicit Folds(const Call& call);

  [[nodiscard]] bool empty() const { return fields_.empty(); }
  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  [[nodiscard]] std::size_t record_size() const { return identity_.size(); }
  /// Whether a record is too large to be a kernel's argument.
  [[nodiscard]] bool is_large() const { return record_size() > 256; }
  /// What an item starts from: identities, and for a companion that may stay unassigned its earlier value.
  [[nodiscard]] const std::vector<std::byte>& identity() const { return identity_; }

  /// Joins records in a tree of neighbouring pairs, and then into the caller's variables.
  void commit(std::vector<std::byte> records) const;

  /// After the last commit. Throws a Failure if the last of some equal extremes may have gone unseen.
  void require_certain_ties() const;

 private:
  void join(std::byte* left, const std::byte* right) const;
  void join_field(const Field& field, std::byte* left, const std::byte* right) const;
  [[nodiscard]] bool wins_tie(const Field& field, const std::byte* right) const;

  const Call& call_;
  std::vector<Field> fields_;
  std::vector<std::byte> identity_;
};

}  // namespace gpupp::detail

#endif
