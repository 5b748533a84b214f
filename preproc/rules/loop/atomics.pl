:- module(gpupp_atomics,
          [ atomic_problems//2          % +Scene, +Parts
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/packing', [node_uses/2]).
:- use_module('../code/polynomial').
:- use_module('../code/problems').
:- use_module('../code/symbolic', [is_invariant/1]).
:- use_module(walks, [use_offset/4]).

/** <module> Atomic updates whose order matters

Updates of one number commute only if they have one operator.
*/

%!  atomic_problems(+Scene:dict, +Parts:list(dict))// is det.
atomic_problems(Scene, Parts) -->
    (   { updates(Scene, Parts, Updates),
          member(update(First, Operator, Place), Updates),
          member(update(Second, Other, Near), Updates),
          Operator @< Other,
          may_meet(Place, Near),
          located(Scene, First, At, _)
        }
    ->  problem(Scene, Second, "the result of this atomic update depends on the order of the iterations",
                [note(At, "this one may change the same number with another operator"), "give each operator numbers of its own"])
    ;   []
    ).

updates(Scene, Parts, Updates) :-
    (   member(Part, Parts),
        findall(update(Id, Operator, Offset),
                ( member(Use, Part.uses), operator(Scene, Use, Id, Operator), use_offset(Scene, Part, Use, Offset) ),
                Updates)
    ;   Scene.entries \== [],
        node_uses(Scene, Uses),
        findall(update(Id, Operator, Target+Step),
                ( member(Use, Uses), operator(Scene, Use, Id, Operator), Use = use(_, _, Pointer, _, Target), last_step(Scene, Pointer, Step) ),
                Updates)
    ).

operator(Scene, use(Id, atomic, _, _, _), Id, Operator) :-
    instruction(Scene, Id, _, Operation),
    (   Operation = atomic(Name, _, _)
    ->  true
    ;   Operation = call(external(Function, _), _),
        atom_concat('gpupp::detail::device_atomic_', Name, Function)
    ),
    ( memberchk(Name, [sub, fadd]) -> Operator = add ; Operator = Name ).

% A target among packed objects counts every subscript as 0.
last_step(Scene, Pointer, Bytes) :-
    (   definition(Scene, Pointer, _, member(_, Bytes))
    ->  true
    ;   definition(Scene, Pointer, _, element(_, int(_, Index), Size))
    ->  Bytes is Index * Size
    ;   Bytes = 0
    ).

may_meet(offset(First, _), offset(Second, _)) :-
    constant_term(First, Start, Steps),
    constant_term(Second, Other, OtherSteps),
    maplist(include(is_fixed), [Steps, OtherSteps], [Fixed, Fixed]),
    foldl(with_step, Steps, 0, Own),
    foldl(with_step, OtherSteps, Own, Period),
    ( Period =:= 0 -> Start =:= Other ; (Start - Other) mod Period =:= 0 ).
may_meet(Target+Step, Target+Step).
may_meet(unknown, _).
may_meet(_, unknown).

% As the `n` of `limits[n + k]`, which is there to keep two halves apart.
is_fixed(Term) :-
    is_invariant([Term]).

with_step(_-Coefficient, Period0, Period) :-
    Period is gcd(Period0, Coefficient).
