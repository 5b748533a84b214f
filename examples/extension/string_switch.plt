:- use_module(library(gpupp)).
:- use_module(string_switch).

translated(Body, Code) :-
    text_span("word", TextSpan),
    text_span(Body, BodySpan),
    with_output_to(string(Code), write_switch(TextSpan, BodySpan)).

:- begin_tests(string_switch).

test(labels_become_numbers,
     Code == "switch (::label_index((word), {\"a\", \"b\"})) {case  0: case  1: f();}") :-
    translated("case \"a\": case \"b\": f();", Code).

test(inner_switch_keeps_its_labels, Literals == ['"a"']) :-
    text_span("case \"a\": switch (n) { case 1: f(); }", Body),
    case_labels(Body, Labels),
    maplist(arg(1), Labels, Literals).

test(label_used_twice, throws(source_error(_, "the label \"a\" is used twice", _))) :-
    translated("case \"a\": case \"a\":", _).

test(label_is_no_string,
     throws(source_error(_, "expected one string literal and ':' after 'case'", _))) :-
    translated("case 1:", _).

test(nested, throws(source_error(_, "a string_switch cannot stand inside another", _))) :-
    translated("default: string_switch (other) {}", _).

:- end_tests(string_switch).
