// Random code over the places that one iteration may use. Expressions have no side effect and cannot
// overflow, every index is in range, and every loop is short.
#ifndef GPUPP_TEST_RANDOM_GENERATOR_SCOPE_H
#define GPUPP_TEST_RANDOM_GENERATOR_SCOPE_H

#include <string>
#include <vector>

#include "unit.h"

namespace generator {

enum class Use { read, write, both };

/// One object, or a row of them.
struct Place {
  const Type* type;
  std::string text;  ///< In a row, @0 stands for the index.
  Use use;
  std::string length = {};  ///< Of a row; at least 1.
  bool is_contiguous = true;
  bool is_global = false;

  bool is_row() const { return !length.empty(); }
  std::string at(const std::string& index) const { return is_row() ? format(text, {index}) : text; }
  std::string pointer() const { return "&" + at("0"); }
  std::string count() const { return is_row() ? length : "1"; }
};

/// An integer expression, with its promoted type. It lies in [-2^bits, 2^bits).
struct Integer {
  std::string text;
  int bits;
  bool is_unsigned = false;
  bool is_long = false;
};

/// A statement that updates a reduction or an atomic element. @0 is an integer, @1 a value of the type, and
/// @2 a condition.
struct Update {
  const Type* type;
  std::string pattern;
};

/// An inner block is a copy of the scope around it.
class Scope {
 public:
  explicit Scope(Unit& unit) : unit_(unit), dice_(unit.dice) {}

  Integer integer(int depth = 2);
  std::string condition(int depth = 1);
  /// What may be assigned to an object of the type.
  std::string value(const Type* type);

  std::string statements(int count, int depth);
  std::string update(const Update& update);
  /// Assigns all of an object, on every path.
  std::string surely_assign(const Type* type, const std::string& object);
  /// Assigns all of a place, or nearly: what the proofs about copies have to tell apart.
  std::string nearly_assign(const Place& place);
  /// A class with a constructor from a number, `+=`, turn() and digest().
  std::string class_name();

  std::vector<Place> places;
  std::vector<Update> updates;
  std::vector<std::string> escapes;  ///< The jumps that are allowed here.

 private:
  std::vector<Place> places_for(Use use) const;
  std::string index(const std::string& length, int depth);
  Place element(const Place& place, int depth);
  Place number_in(const Place& place, int depth);
  Integer literal();
  Integer read(int depth);
  Integer binary(const Integer& left, const std::string& op, const Integer& right);
  std::string real();

  Helper helper_for(const Place& place, bool writes);
  std::string call(const Helper& helper, const Place& place);

  std::string function_body(std::vector<Place> own_places, const std::string& escape);
  std::string object();
  std::string guarded_block(int depth);
  std::string lambda_call(int depth);
  std::string recursion();
  std::string library_call();
  std::string ordinary_statement(int depth);

  std::string assignment();
  std::string declaration();
  std::string alias();
  std::string escape();
  std::string block(int depth, std::initializer_list<std::string> more_escapes = {});
  std::string inner_loop(int depth);
  std::string selection(int depth);
  std::string statement(int depth);
  std::string assign_row(const Place& place);
  std::string assign_members(const Place& place);

  Unit& unit_;
  Dice& dice_;
};

}  // namespace generator

#endif
