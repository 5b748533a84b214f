// SWI-Prolog's terms, as far as the engine needs them. Text is bytes, one character each. A term lives as
// long as the innermost Frame, or the foreign predicate that made it.
#pragma once

#include <SWI-Stream.h>

#include <SWI-Prolog.h>

#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gpupp::prolog {

// A function of SWI-Prolog has failed, and has left its exception pending.
struct PendingException : std::runtime_error {
  PendingException() : runtime_error("SWI-Prolog reports an error") {}
};

inline void check(int succeeded) {
  if (!succeeded) throw PendingException();
}

class Frame {
 public:
  Frame() : id_(PL_open_foreign_frame()) { check(id_ != 0); }
  ~Frame() { PL_discard_foreign_frame(id_); }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

 private:
  fid_t id_;
};

term_t make_variable();
term_t make_integer(std::uint64_t value);
term_t make_atom(std::string_view bytes);
term_t make_string(std::string_view bytes);
// A file's name is the one text that SWI-Prolog decodes.
term_t make_path(std::string_view path);
term_t make_compound(const char* name, std::initializer_list<term_t> arguments);

// Builds a list from its first element on.
class ListBuilder {
 public:
  ListBuilder() : list_(make_variable()), tail_(PL_copy_term_ref(list_)), head_(make_variable()) {}

  // Keeps no reference to the terms that `make` makes on the way, so a long list takes no more than its
  // cells.
  template <typename Make>
  void add(Make make) {
    const term_t mark = make_variable();
    const term_t element = make();
    check(PL_unify_list(tail_, head_, tail_) && PL_unify(head_, element));
    PL_reset_term_refs(mark);
  }
  term_t finish() const {
    check(PL_unify_nil(tail_));
    return list_;
  }

 private:
  term_t list_;
  term_t tail_;
  term_t head_;
};

template <typename Values, typename Make>
term_t make_list(const Values& values, Make make) {
  ListBuilder list;
  for (const auto& value : values) list.add([&] { return make(value); });
  return list.finish();
}

bool has_functor(term_t term, std::string_view name, std::size_t arity);
term_t argument(term_t compound, std::size_t number);
std::vector<term_t> elements(term_t list);
std::uint64_t integer_of(term_t term);
std::string bytes_of(term_t text);
std::string path_of(term_t text);

}  // namespace gpupp::prolog
