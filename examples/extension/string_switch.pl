:- module(string_switch,
          [ write_switch/2,             % +Text, +Body
            case_labels/2               % +Body, -Labels
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(gpupp)).
:- use_module(library(lists), [append/3, member/2]).

/** <module> A switch statement on strings

Each label becomes its place in a list, and the switch looks its text up there.
*/

%!  write_switch(+Text:list, +Body:list) is det.
%   Writes the C++ for `string_switch (Text) {Body}`. Both are spans.
write_switch(Text, [Begin, End]) :-
    case_labels([Begin, End], Labels),
    check_distinct(Labels),
    maplist(arg(1), Labels, Literals),
    atomic_list_concat(Literals, ', ', List),
    write('switch (::label_index(('),
    write_source(Text),
    format('), {~w})) {', [List]),
    foldl(write_through_label, Labels, 0-Begin, _-Rest),
    write_source([Rest, End]),
    write('}').

write_through_label(label(_, Begin, End), Index-From, Next-End) :-
    write_source([From, Begin]),
    format(' ~d', [Index]),
    Next is Index + 1.

%!  case_labels(+Body:list, -Labels:list) is det.
%   Labels has a `label(Literal, Begin, End)` for each `case` that stands
%   directly in the span Body.
case_labels(Body, Labels) :-
    source_tokens(Body, Tokens),
    phrase(labels(0, Labels), Tokens).

labels(0, [Label|Labels]) -->
    [t(name, case, At, _)],
    !,
    label(At, Label),
    labels(0, Labels).
labels(_, _) -->
    [t(name, string_switch, At, _)],
    !,
    { source_error(At, "a string_switch cannot stand inside another",
                   ["move the inner one to a function"]) }.
labels(Depth0, Labels) -->
    [Token],
    !,
    { depth_after(Token, Depth0, Depth) },
    labels(Depth, Labels).
labels(_, []) -->
    [].

label(_, label(Literal, Begin, End)) -->
    [t(string, Literal, Begin, End), t(punct, :, _, _)],
    !.
label(At, _) -->
    { source_error(At, "expected one string literal and ':' after 'case'", []) }.

depth_after(t(punct, '{', _, _), Depth0, Depth) => Depth is Depth0 + 1.
depth_after(t(punct, '}', _, _), Depth0, Depth) => Depth is Depth0 - 1.
depth_after(_, Depth0, Depth) => Depth = Depth0.

check_distinct(Labels) :-
    (   append(_, [label(Literal, First, _)|Later], Labels),
        member(label(Literal, Second, _), Later)
    ->  source_error(Second, "the label ~w is used twice"-[Literal],
                     [note(First, "its first use is here")])
    ;   true
    ).
