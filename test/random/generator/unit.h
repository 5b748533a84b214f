// What all of one program shares: its dice, types, names and common block.
#ifndef GPUPP_TEST_RANDOM_GENERATOR_UNIT_H
#define GPUPP_TEST_RANDOM_GENERATOR_UNIT_H

#include <deque>
#include <string>
#include <vector>

#include "dice.h"
#include "text.h"

namespace generator {

enum class Kind { integer, boolean, real, enumeration, record };

struct Type {
  struct Member {
    std::string name;
    const Type* type;
    std::vector<int> sizes;
  };
  std::string name;
  Kind kind;
  int bits = 0;
  bool is_signed = false;
  std::vector<Member> members = {};
};

/// A function of the common block. It takes a place, as a pointer and a length or else whole, and a number.
struct Helper {
  std::string name;
  const Type* type;
  bool takes_pointer;
  const Type* result;  ///< Null for one that writes its place. The others have no effect.
};

/// Earlier seeds keep to full lists, common blocks and C-like code. From this one on, programs are ordinary
/// C++.
constexpr int first_ordinary_seed = 10001;

class Unit {
 public:
  explicit Unit(int seed);

  const Type* named(std::string_view name) const;
  const Type* integer_type();
  const Type* number_type();
  const Type* any_type();
  /// A new name, now and then one that OpenCL C reserves.
  std::string name(const char* stem);

  Dice dice;
  bool is_ordinary;
  bool is_short = false;  ///< The loop has few iterations.
  /// For the names of macros, functions and constants. The proofs give up on a name that a file has twice.
  std::string suffix;
  std::string width;      ///< A constant from 1 to 5.
  std::string common;     ///< The common block, or what would be in it.
  std::string host_only;  ///< What follows it.
  std::vector<Helper> helpers;
  int helpers_left;
  std::vector<std::string> classes;
  int definitions_left = 3;  ///< Of classes and recursive functions.

 private:
  void add_record();

  std::deque<Type> types_;
  std::vector<const Type*> integers_;
  std::vector<const Type*> records_;
  std::vector<std::string> reserved_names_;
  int names_ = 0;
};

}  // namespace generator

#endif
