#include "preproc/engine/prolog/library.h"

#include <array>

#include "preproc/engine/prolog/term.h"
#include "preproc/engine/source/lexer.h"

namespace gpupp::prolog {
namespace {

Context* context = nullptr;  // SWI-Prolog passes a foreign predicate nothing of its own.

Context::Call& current_call() {
  if (context->call == nullptr) throw std::runtime_error("no module is being called");
  return *context->call;
}

term_t make_span(Place begin, Place end) { return make_list(std::array{begin, end}, make_integer); }

const char* kind_name(TokenKind kind) {
  switch (kind) {
    case TokenKind::name:
      return "name";
    case TokenKind::number:
      return "number";
    case TokenKind::character:
      return "char";
    case TokenKind::string:
      return "string";
    default:
      return "punct";
  }
}

class TokenReader {
 public:
  TokenReader(Place begin, Place end) : base_(begin), lexer_(context->host.text(begin, end)) { advance(); }

  // In the replacement of a macro, `#` starts no directive.
  // After `enough` tokens it stops at a `;`, where another reader can take over.
  term_t read_all(bool with_directives, std::size_t enough = SIZE_MAX) {
    ListBuilder list;
    for (std::size_t count = 0; next_.kind != TokenKind::end && (count < enough || !next_.is(";")); ++count) {
      list.add([&] { return with_directives && next_.starts_directive() ? read_directive() : read_token(); });
    }
    return list.finish();
  }

  Place unread(Place end) const { return next_.kind == TokenKind::end ? end : base_ + next_.begin; }

 private:
  void advance() {
    previous_end_ = base_ + next_.end();
    next_ = lexer_.next();
  }

  term_t read_token() {
    const term_t token =
        make_compound("t", {make_atom(kind_name(next_.kind)), make_atom(next_.spelling()),
                            make_integer(base_ + next_.begin), make_integer(base_ + next_.end())});
    advance();
    return token;
  }

  term_t read_directive() {
    const Place begin = base_ + next_.begin;
    advance();
    ListBuilder list;
    while (next_.kind != TokenKind::end && !next_.starts_line) list.add([&] { return read_token(); });
    return make_compound("directive", {list.finish(), make_integer(begin), make_integer(previous_end_)});
  }

  Place base_;
  Lexer lexer_;
  Token next_;
  Place previous_end_ = 0;
};

bool text(term_t begin, term_t end, term_t result) {
  return PL_unify(result, make_string(context->host.text(integer_of(begin), integer_of(end))));
}

bool tokens(term_t begin, term_t end, term_t result) {
  return PL_unify(result, TokenReader(integer_of(begin), integer_of(end)).read_all(true));
}

bool token_block(term_t begin, term_t end, term_t result, term_t unread) {
  constexpr std::size_t block_tokens = 4096;
  TokenReader reader(integer_of(begin), integer_of(end));
  return PL_unify(result, reader.read_all(true, block_tokens)) &&
         PL_unify_uint64(unread, reader.unread(integer_of(end)));
}

bool add_text(term_t source, term_t begin, term_t end) {
  const std::string bytes = bytes_of(source);
  const std::lock_guard lock(context->host_mutex);
  const Place place = context->host.add_text("<text>", bytes);
  return PL_unify_uint64(begin, place) && PL_unify_uint64(end, place + bytes.size());
}

bool position(term_t place, term_t file, term_t line, term_t column) {
  const std::lock_guard lock(context->host_mutex);
  const Host::Position found = context->host.position(integer_of(place));
  return PL_unify(file, make_atom(found.file)) && PL_unify_uint64(line, found.line) &&
         PL_unify_uint64(column, found.column);
}

bool locate(term_t file, term_t line, term_t column, term_t is_named_by_reader, term_t place) {
  const std::lock_guard lock(context->host_mutex);
  const bool may_read = context->is_testing || has_functor(is_named_by_reader, "true", 0);
  return PL_unify_uint64(
      place, context->host.locate({bytes_of(file), integer_of(line), integer_of(column)}, may_read));
}

bool line(term_t place, term_t result) {
  const std::lock_guard lock(context->host_mutex);
  return PL_unify(result, make_string(context->host.line_text(integer_of(place))));
}

bool report(term_t place, term_t message, term_t notes) {
  if (context->is_testing) return true;
  Message error{integer_of(place), bytes_of(message), {}};
  for (const term_t note : elements(notes)) {
    error.notes.push_back(has_functor(note, "note", 2)
                              ? Note{integer_of(argument(note, 1)), bytes_of(argument(note, 2))}
                              : Note{0, bytes_of(note)});
  }
  const std::lock_guard lock(context->host_mutex);
  context->host.print_error(error);
  context->has_reported_errors = true;
  return true;
}

bool macro(term_t place, term_t name, term_t parameters, term_t replacement) {
  const std::optional<Host::Macro> found = context->host.macro_at(integer_of(place), bytes_of(name));
  if (!found) return false;
  return PL_unify(parameters,
                  found->parameters ? make_list(*found->parameters, make_atom) : make_atom("none")) &&
         (found->begin == found->end
              ? PL_unify_nil(replacement)
              : PL_unify(replacement, TokenReader(found->begin, found->end).read_all(false)));
}

bool blocks(term_t result) {
  return PL_unify(result, make_list(context->host.plan_blocks(), [](const Host::Block& block) {
                    return make_compound("block", {make_atom(block.gpu_only ? "gpu" : "common"),
                                                   make_span(block.begin, block.end)});
                  }));
}

bool input_spans(term_t result) {
  return PL_unify(result, make_list(context->host.input_spans(),
                                    [](const auto& span) { return make_span(span.first, span.second); }));
}

bool pass(term_t number, term_t count) {
  return PL_unify_integer(number, context->pass) && PL_unify_integer(count, context->passes);
}

class OutputStream {
 public:
  explicit OutputStream(term_t term) { check(PL_get_stream(term, &stream_, SIO_OUTPUT)); }
  ~OutputStream() { PL_release_stream(stream_); }
  OutputStream(const OutputStream&) = delete;
  OutputStream& operator=(const OutputStream&) = delete;

  void write(std::string_view bytes) const {
    for (const unsigned char byte : bytes) Sputcode(byte, stream_);
  }
  // The text of the goal, up to date, if that is where this stream leads.
  Expansion* expansion() const {
    if (stream_ != Soutput || context->call == nullptr) return nullptr;
    Sflush(stream_);
    return &context->call->expansion;
  }

 private:
  IOSTREAM* stream_ = nullptr;
};

bool write_source(term_t stream, term_t begin, term_t end) {
  const std::string_view source = context->host.text(integer_of(begin), integer_of(end));
  const OutputStream out(stream);
  if (Expansion* expansion = out.expansion()) {
    expansion->write_verbatim(source, integer_of(begin));
  } else {
    out.write(source);
  }
  return true;
}

bool write_origin(term_t stream, term_t place) {
  context->host.text(integer_of(place), integer_of(place));  // Throws if it is in no file.
  if (Expansion* expansion = OutputStream(stream).expansion()) expansion->set_origin(integer_of(place));
  return true;
}

bool write_outside(term_t where, term_t text) {
  if (context->is_testing) return true;
  const Place place = current_call().place;
  const bool is_start = has_functor(where, "start", 0);
  std::string lines = bytes_of(text);
  if (!lines.ends_with('\n')) lines += '\n';
  if (context->outside_texts.emplace(is_start, lines).second) {
    (is_start ? context->outside.start : context->outside.end)
        .push_back({Piece::Kind::generated, place, std::move(lines)});
  }
  return true;
}

bool request_reading() {
  context->wants_reading = context->call != nullptr;
  return true;
}

bool at(term_t site) {
  context->site.store(integer_of(site), std::memory_order_relaxed);
  return true;
}

bool item_place(term_t item, term_t offset, term_t place) {
  const Context::Call& call = current_call();
  const std::size_t in_body = call.body.items.at(integer_of(item)).offset_in_body(integer_of(offset));
  return PL_unify_uint64(place, call.module.place_in_body(in_body));
}

bool call_place(term_t place) { return PL_unify_uint64(place, current_call().place); }

bool brackets_off() {
  current_call().expansion.turn_brackets_off();
  return true;
}

bool prefix_off() {
  current_call().expansion.turn_prefix_off();
  return true;
}

bool prune() {
  context->pruned = true;
  return true;
}

// No C++ exception may pass through Prolog's frames.
template <auto Predicate, typename... Terms>
foreign_t from_prolog(Terms... terms) {
  try {
    return Predicate(terms...);
  } catch (const PendingException&) {
    return FALSE;
  } catch (const std::bad_alloc&) {
    return PL_resource_error("memory");
  } catch (const std::exception& error) {
    const term_t thrown = PL_new_term_ref();
    return PL_unify_term(thrown, PL_FUNCTOR_CHARS, "error", 2, PL_FUNCTOR_CHARS, "format", 2, PL_CHARS, "~w",
                         PL_LIST, 1, PL_STRING, error.what(), PL_VARIABLE) &&
           PL_raise_exception(thrown);
  }
}

template <auto Predicate>
void define(const char* name) {
  [&]<typename... Terms>(bool (*)(Terms...)) {
    foreign_t (*const function)(Terms...) = from_prolog<Predicate, Terms...>;
    check(PL_register_foreign_in_module("gpupp_host", name, sizeof...(Terms),
                                        reinterpret_cast<void*>(function), 0));
  }(Predicate);
}

}  // namespace

void define_host_predicates(Context& new_context) {
  context = &new_context;
  define<text>("text");
  define<tokens>("tokens");
  define<token_block>("token_block");
  define<add_text>("add_text");
  define<position>("position");
  define<locate>("locate");
  define<line>("line");
  define<report>("report");
  define<macro>("macro");
  define<blocks>("blocks");
  define<input_spans>("input_spans");
  define<pass>("pass");
  define<write_source>("write_source");
  define<write_origin>("write_origin");
  define<write_outside>("write_outside");
  define<request_reading>("request_reading");
  define<at>("at");
  define<item_place>("item_place");
  define<call_place>("call_place");
  define<brackets_off>("brackets_off");
  define<prefix_off>("prefix_off");
  define<prune>("prune");
}

}  // namespace gpupp::prolog
