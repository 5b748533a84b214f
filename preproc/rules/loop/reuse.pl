:- module(gpupp_reuse,
          [ is_reused/2                 % +Scene, +Array
          ]).
:- use_module(library(apply), [foldl/4, maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/polynomial').
:- use_module('../code/symbolic', [is_invariant/1]).
:- use_module(walks, [use_offset/4]).
:- use_module(work_arrays, [is_beside_filling/3, is_refilled/2, moves_with_index/3]).

/** <module> A shared array that is meant as a work array

This only picks the advice. The calls are checked either way.
*/

%!  is_reused(+Scene:dict, +Array:dict) is semidet.
%
%   Iterations are likely to meet in Array (arrays.pl), as they write the same elements.
is_reused(Scene, Array) :-
    (   is_refilled(Scene, Array)
    ->  true
    ;   findall(Use, ( member(Use, Array.uses), arg(2, Use, write) ), Writes),
        member(Read, Array.uses),
        Read = use(Id, read, _, _, _),
        \+ memberchk(Id, Array.apart),
        (   maplist(has_common_subscript(Scene, Array), Writes)
        ;   \+ moves_with_index(Scene, Array, Read),
            member(Write, Writes),
            has_common_subscript(Scene, Array, Write),
            writes_several(Scene, Array, Write)
        ),
        \+ is_beside_filling(Scene, Array, Read)
    ->  true
    ).

writes_several(Scene, Array, Write) :-
    ( \+ arg(4, Write, int(_, _)) ; use_offset(Scene, Array, Write, offset(Offset, _)), \+ is_invariant(Offset) ).

has_common_subscript(Scene, Array, Use) :-
    use_offset(Scene, Array, Use, offset(Offset, _)),
    \+ has_symbol(Offset, index(_)),
    findall(Id, has_symbol(Offset, value(Id)), Values),
    foldl(is_common(Scene), Values, [], _).

% Operand is computed from constants and inputs alone, as the top of a stack is.
is_common(Scene, Operand, Seen0, Seen) :-
    (   ( \+ integer(Operand) ; memberchk(Operand, Seen0) )
    ->  Seen = Seen0
    ;   arg(Operand, Scene.inputs, Input),
        nonvar(Input)
    ->  \+ memberchk(Input-_, Scene.symbols),
        Seen = Seen0
    ;   instruction(Scene, Operand, _, Operation),
        memberchk(Operation, [binary(_, _, _, _), cast(_, _, _), phi(_)]),
        findall(Source, operand(Operation, Source), Sources),
        foldl(is_common(Scene), Sources, [Operand|Seen0], Seen)
    ).
