:- use_module(library(gpupp)).

:- begin_tests(library).

% Tokens with offsets in Text for locations.
tokens(Text, Tokens) :-
    text_span(Text, [Base, End]),
    source_tokens([Base, End], Located),
    maplist(relative(Base), Located, Tokens).

relative(Base, t(Kind, Atom, Begin0, End0), Token) =>
    Begin is Begin0 - Base,
    End is End0 - Base,
    Token = t(Kind, Atom, Begin, End).
relative(Base, directive(Tokens0, Begin0, End0), Directive) =>
    maplist(relative(Base), Tokens0, Tokens),
    Begin is Begin0 - Base,
    End is End0 - Base,
    Directive = directive(Tokens, Begin, End).

test(each_kind_of_token, Tokens == [ t(name, a, 0, 1), t(punct, >>=, 1, 4), t(number, '1\'0', 4, 7),
                                     t(char, '\'"\'', 8, 11), t(string, '"//"', 11, 15)
                                   ]) :-
    tokens("a>>=1'0 '\"'\"//\"", Tokens).
test(comments_and_splices_go, Tokens == [t(name, ab, 5, 9)]) :-
    tokens("/*c*/a\\\nb // d", Tokens).
test(directives, Tokens == [directive([t(name, if, 1, 3), t(name, x, 4, 5)], 0, 5), directive([], 6, 7),
                            t(name, y, 8, 9)]) :-
    tokens("#if x\n#\ny", Tokens).
test(lazy_tokens_are_the_same, Lazy == Eager) :-
    findall("a; # b\n#if ;\n", between(1, 3000, _), Lines),
    atomic_list_concat(Lines, Text),
    text_span(Text, Span),
    source_tokens(Span, Eager),
    lazy_source_tokens(Span, Lazy),
    once(last(Lazy, _)).
test(no_text, Tokens == []) :-
    tokens("", Tokens).
test(every_byte_comes_back, Codes == Bytes) :-
    numlist(0, 255, Bytes),
    string_codes(Text, Bytes),
    text_span(Text, Span),
    source_text(Span, Back),
    string_codes(Back, Codes).
test(position, File:Line:Column == '<text>':2:3) :-
    text_span("a\nb c", [Begin, _]),
    Location is Begin + 4,
    source_position(Location, File, Line, Column).
test(diverted_source_is_plain_text, Text == "<a  b>") :-
    text_span("a  b", [Begin, End]),
    with_output_to(string(Text), (write(<), write_origin(Begin), write_source([Begin, End]), write(>))).
test(error, throws(source_error(1, "n = 2", ["a", note(3, "b")]))) :-
    source_error(1, "n = ~d"-[2], [a, note(3, b)]).
test(a_warning_is_given_once, Warnings == [warning(1, "w", [])]) :-
    source_warning(1, w, []),
    source_warning(1, "w", []),
    take_warnings(Warnings).
test(span_in_no_file, error(format(_, _))) :-
    source_text([1000000, 1000001], _).
test(location_of_wrong_type, error(type_error(_, _))) :-
    source_position(here, _, _, _).

:- end_tests(library).
