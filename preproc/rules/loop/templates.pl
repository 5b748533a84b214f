:- module(gpupp_loop_templates,
          [ template_parameters/3       % +Location, -Types, -Constants
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(gpupp)).
:- use_module(words).

/** <module> The template parameters around a loop

A file is read once, however many loops it has. A template's parameters hold
until the `;` or the closing brace that ends its declaration.
*/

%!  indexed_file(?Begin:integer) is nondet.
%   The file that starts at Begin has been read.
%!  loop_in_template(?Location:integer, ?Parameters:list) is nondet.
%   A `for` or `while` at Location sees Parameters, each type(Name) or constant(Name).
:- dynamic indexed_file/1, loop_in_template/2.

%!  template_parameters(+Location:integer, -Types:list(atom), -Constants:list(atom)) is det.
%
%   Location is that of the loop's keyword.
template_parameters(At, Types, Constants) :-
    index_file_of(At),
    findall(Name, ( loop_in_template(At, Names), member(type(Name), Names) ), Types),
    findall(Name, ( loop_in_template(At, Names), member(constant(Name), Names) ), Constants).

index_file_of(At) :-
    (   file_around(At, [Begin, End]),
        \+ indexed_file(Begin)
    ->  assertz(indexed_file(Begin)),
        source_text([Begin, End], Text),
        (   sub_string(Text, _, _, _, "template")
        ->  lazy_source_tokens([Begin, End], Tokens),
            index(Tokens, 0, [])
        ;   true
        )
    ;   true
    ).

% Open has Depth-Parameters for each template that is being declared.
index([], _, _).
index([Token|Tokens0], Depth0, Open0) :-
    (   Token = t(_, Text, At, _),
        step(Text, At, Tokens0, Tokens, Depth0, Depth, Open0, Open)
    ->  index(Tokens, Depth, Open)
    ;   index(Tokens0, Depth0, Open0)
    ).

step(template, _, [t(_, <, _, _)|Tokens0], Tokens, Depth, Depth, Open, [Depth-Parameters|Open]) :-
    in_angles(1, Inside, Tokens0, Tokens),
    split_list(types, Inside, Pieces),
    foldl(parameter, Pieces, Parameters, []).
step('{', _, Tokens, Tokens, Depth0, Depth, Open, Open) :-
    Depth is Depth0 + 1.
step('}', _, Tokens, Tokens, Depth0, Depth, Open0, Open) :-
    Depth is Depth0 - 1,
    (   Tokens = [t(_, Next, _, _)|_],
        memberchk(Next, [',', '{', ')'])    % It closed an initialiser before the function's body.
    ->  Open = Open0
    ;   closed(Open0, Depth, Open)
    ).
step(;, _, Tokens, Tokens, Depth, Depth, Open0, Open) :-
    closed(Open0, Depth, Open).
step(for, At, Tokens, Tokens, Depth, Depth, Open, Open) :-
    record_loop(At, Open).
step(while, At, Tokens, Tokens, Depth, Depth, Open, Open) :-
    record_loop(At, Open).

closed([Inner-_|Open0], Depth, Open) :-
    Inner >= Depth,
    !,
    closed(Open0, Depth, Open).
closed(Open, _, Open).

record_loop(At, Open) :-
    forall(member(_-Parameters, Open), assertz(loop_in_template(At, Parameters))).

in_angles(Depth0, Inside) -->
    up_to([<, >, >>, ;], Before),
    [Token],
    {   Token = t(_, Text, _, _),
        memberchk(Text-Change, [(<)-1, (>)-(-1), (>>)-(-2)]),
        Depth is Depth0 + Change
    },
    (   { Depth =< 0 }
    ->  { Inside = Before }
    ;   { append(Before, [Token|Rest], Inside) },
        in_angles(Depth, Rest)
    ).

% A name before the parameter's may be a concept or an integer type.
parameter(Tokens, Parameters, Tail) :-
    phrase(up_to([=], Declaration), Tokens, _),
    (   append(Before, [t(name, Name, _, _)], Declaration),
        last(Before, t(Kind, Word, _, _)),
        Word \== (::),
        \+ has_word(template, Before),
        \+ has_word('...', Before)
    ->  (   Kind == name,
            memberchk(Word, [class, typename, integral, floating_point, signed_integral, unsigned_integral])
        ->  Parameters = [type(Name)|Tail]
        ;   Parameters = [constant(Name)|Tail]
        )
    ;   Parameters = Tail
    ).
