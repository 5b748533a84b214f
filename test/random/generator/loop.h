// One annotated loop, in a function that calls it several times with changing sizes `n`.
//
// Each iteration has a *slot*, a number below n that no other has. It writes only the places that its slot
// selects, and reads only those and what nobody writes. So iterations are independent.
#ifndef GPUPP_TEST_RANDOM_GENERATOR_LOOP_H
#define GPUPP_TEST_RANDOM_GENERATOR_LOOP_H

#include <string>
#include <vector>

#include "scope.h"

namespace generator {

class Loop {
 public:
  explicit Loop(int seed) : unit_(seed), dice_(unit_.dice), scope_(unit_) {}

  /// The contents of a namespace that defines `void program(harness::Run&)`.
  std::string write();

 private:
  void choose_sizes();
  std::string spelling(const Type* type) const;
  void add_entry(const std::string& typed, const std::string& ordinary = "");
  void add_variable(const Type* type, const std::string& name);
  void add_value();
  void add_scratch();
  void add_reduction();
  void add_extreme(const std::string& name, bool is_min);
  std::string annotation();
  std::string body();

  void add_header();
  void add_counted_header();
  void add_captured_header();
  void add_nest();
  void add_range_for();
  void add_loop_variable(const Type* type, const std::string& name, bool is_declared_in_header);

  void add_store(const Type* type, const std::string& name, const std::string& size);
  std::string add_array(const Type* type, const std::string& size, bool is_const, bool may_be_copy = true);
  void add_permutation(const std::string& name);
  void add_place(const Place& place);
  void add_input();
  void add_table();
  void add_output();
  void add_rows(const Type* type, Use use);
  void add_local();
  void add_aliases();
  void add_atomic();
  void add_pivot();

  void add_objects();
  void add_affine_pointers();
  void add_instantiations();
  std::string with_surroundings(const std::string& statements) const;

  Unit unit_;
  Dice& dice_;
  Scope scope_;

  std::vector<std::string> sizes_;
  int largest_size_ = 0;
  const Type* template_type_ = nullptr;
  std::string header_;
  std::vector<std::string> slots_;  ///< None if the header gives no number.
  int nest_depth_ = 1;
  bool is_affine_ = false;   ///< The header's variables run through ranges that are known before the loop.
  bool shuns_list_ = false;  ///< It has what needs no entry, so most such loops are a bare `gpu for`.
  bool is_method_ = false;
  std::vector<std::string> parameters_;
  std::vector<Place> outputs_;

  std::string outer_variables_;  ///< Members, or globals.
  std::string template_head_;
  std::string more_parameters_;
  std::string entry_ = "@0call_loop(run);\n";  ///< @0 stands for the object, if there is one.

  // The function's text, from top to bottom.
  std::string stores_;
  std::string residents_;
  std::string before_call_;
  std::string body_start_;
  std::string after_call_;
  std::string after_calls_;
};

}  // namespace generator

#endif
