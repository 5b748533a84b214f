#include "preproc/engine/prolog/term.h"

namespace gpupp::prolog {
namespace {

constexpr unsigned any_text = CVT_ATOMIC | CVT_LIST | BUF_DISCARDABLE;

term_t make_text(int flags, std::string_view text) {
  const term_t term = make_variable();
  check(PL_put_chars(term, flags, text.size(), text.empty() ? "" : text.data()));
  return term;
}

}  // namespace

term_t make_variable() {
  const term_t term = PL_new_term_ref();
  check(term != 0);
  return term;
}

term_t make_integer(std::uint64_t value) {
  const term_t term = make_variable();
  check(PL_put_uint64(term, value));
  return term;
}

term_t make_atom(std::string_view bytes) { return make_text(PL_ATOM | REP_ISO_LATIN_1, bytes); }
term_t make_string(std::string_view bytes) { return make_text(PL_STRING | REP_ISO_LATIN_1, bytes); }
term_t make_path(std::string_view path) { return make_text(PL_ATOM | REP_UTF8, path); }

term_t make_compound(const char* name, std::initializer_list<term_t> arguments) {
  const term_t term = make_variable();
  const term_t first = PL_new_term_refs(static_cast<int>(arguments.size()));
  check(first != 0);
  term_t next = first;
  for (const term_t value : arguments) check(PL_put_term(next++, value));
  check(PL_cons_functor_v(term, PL_new_functor(PL_new_atom(name), arguments.size()), first));
  return term;
}

bool has_functor(term_t term, std::string_view name, std::size_t arity) {
  atom_t actual_name = 0;
  std::size_t actual_arity = 0;
  return PL_get_name_arity(term, &actual_name, &actual_arity) && actual_arity == arity &&
         name == PL_atom_chars(actual_name);
}

term_t argument(term_t compound, std::size_t number) {
  const term_t term = make_variable();
  check(PL_get_arg(number, compound, term));
  return term;
}

std::vector<term_t> elements(term_t list) {
  std::vector<term_t> terms;
  const term_t tail = PL_copy_term_ref(list);
  for (term_t head = make_variable(); PL_get_list(tail, head, tail); head = make_variable()) {
    terms.push_back(head);
  }
  return terms;
}

std::uint64_t integer_of(term_t term) {
  std::uint64_t value = 0;
  check(PL_get_uint64_ex(term, &value));
  return value;
}

std::string bytes_of(term_t text) {
  char* bytes = nullptr;
  std::size_t size = 0;
  // A rule can make characters that are no bytes.
  if (!PL_get_nchars(text, &size, &bytes, any_text | REP_ISO_LATIN_1)) return path_of(text);
  return {bytes, size};
}

std::string path_of(term_t text) {
  char* bytes = nullptr;
  std::size_t size = 0;
  check(PL_get_nchars(text, &size, &bytes, any_text | REP_UTF8 | CVT_EXCEPTION));
  return {bytes, size};
}

}  // namespace gpupp::prolog
