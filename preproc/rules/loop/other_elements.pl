:- module(gpupp_other_elements,
          [ shows_other_element/3       % +Operations, +Scene, +Part
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code', [definition/4]).
:- use_module(parts, [overlap/4]).

/** <module> What the way to an exception touches of an array

No proof or check covers that code, so it may touch only elements that the iteration's own code names.
*/

%!  shows_other_element(+Operations:list(pair), +Scene:dict, +Part:dict) is nondet.
%
%   Operations are those of doomed_operations/3.
shows_other_element(Operations, Scene, Part) :-
    member(Id-Operation, Operations),
    array_step(Operation, Id, Pointer, Reached),
    formula(Operations, Scene, Pointer, Start),
    is_start_of(Part, Start),
    \+ ( Reached = Pointer, Part.root \= behind(_, _), Part.shape \== array ),
    \+ ( Operation = member(_, Offset), Start = Part.root, After is Offset + 1, \+ overlap(Part.begin, Part.end, Offset, After) ),
    formula(Operations, Scene, Reached, Shown),
    \+ ( member(use(_, _, Used, _, _), Part.uses), formula([], Scene, Used, Own), lies_within(Own, Shown) ).

array_step(element(Pointer, _, _), Id, Pointer, Id).
array_step(member(Pointer, _), Id, Pointer, Id).
array_step(phi(Incoming), Id, Pointer, Id) :- member(_-Pointer, Incoming).
array_step(load(Pointer, _), _, Pointer, Pointer).

is_start_of(Part, Formula) :-
    (   Part.root = behind(_, _)
    ->  root_formula(Part.root, Formula)
    ;   moved_formula(Part.root, Part.begin, Formula)
    ).

root_formula(Root, Formula) :-
    (   Root = behind(Holder, Offset)
    ->  root_formula(Holder, Start),
        moved_formula(Start, Offset, Slot),
        Formula = load(Slot)
    ;   Formula = Root
    ).

moved_formula(Start, Offset, Formula) :-
    ( Offset =:= 0 -> Formula = Start ; Formula = member(Start, Offset) ).

lies_within(Own, Shown) :-
    (   Own == Shown
    ->  true
    ;   ( Own = member(Outer, _) ; Own = element(Outer, _, _) ),
        Outer \= load(_),
        lies_within(Outer, Shown)
    ).

% How a value is worked out, so that two computations of it compare equal.
formula(Operations, Scene, Operand, Formula) :-
    formula(Operations, Scene, 8, Operand, Formula).

formula(Operations, Scene, Depth, Operand, Formula) :-
    (   integer(Operand),
        succ(Less, Depth),
        ( memberchk(Operand-Operation, Operations) -> true ; definition(Scene, Operand, _, Operation) ),
        formula_parts(Operation, Operands, Parts, Formula)
    ->  maplist(formula(Operations, Scene, Less), Operands, Parts)
    ;   Formula = Operand
    ).

formula_parts(load(Pointer, _), [Pointer], [P], load(P)).
formula_parts(member(Pointer, Offset), [Pointer], [P], member(P, Offset)).
formula_parts(element(Pointer, Index, Size), [Pointer, Index], [P, I], element(P, I, Size)).
formula_parts(cast(_, _, Value), [Value], [V], cast(V)).
formula_parts(binary(Operator, Left, Right, _), [Left, Right], [L, R], binary(Operator, L, R)).
