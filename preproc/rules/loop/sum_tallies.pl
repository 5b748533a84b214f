:- module(gpupp_sum_tallies,
          [ has_only_sums/2,            % +Scene, +Array
            hides_its_address/2         % +Scene, +Array
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/places').

/** <module> Tallies that can be kept in copies, which start as zeros and are added up at the end
*/

%!  has_only_sums(+Scene:dict, +Array:dict) is semidet.
%
%   Array (arrays.pl) is a tally, and each update adds to one whole element.
has_only_sums(Scene, Array) :-
    memberchk(_-update(_, _), Array.updates),
    Array.element = element(Shape, Array.grain),
    memberchk(Shape-Array.grain-Type, [int(_)-4-i32, int(_)-8-i64, real-4-f32, real-8-f64]),
    forall(member(Id-update(Operator, _), Array.updates), ( Operator == (+), instruction(Scene, Id, _, store(Type, _, _, _)) )).

%!  hides_its_address(+Scene:dict, +Array:dict) is semidet.
%
%   The body could not tell if Array lay elsewhere: its pointers meet only each other.
hides_its_address(Scene, Array) :-
    \+ ( instruction(Scene, Id, _, Operation),
         operand(Operation, Pointer),
         points_into(Scene, Array, Pointer),
         \+ is_discreet(Operation, Id, Scene, Array, Pointer)
       ).

points_into(Scene, Array, Pointer) :-
    real_targets(Scene, Pointer, Targets),
    member(Target, Targets),
    target_root(Target, Root),
    Root == Array.root,
    !.

is_discreet(Operation, Id, Scene, Array, Pointer) :-
    (   Operation = store(_, Value, _, _)
    ->  Value \== Pointer
    ;   ( Operation = compare(_, _, A, B) ; Operation = binary(sub, A, B, _) )
    ->  forall(member(Side, [A, B]), ( Side == null ; points_into(Scene, Array, Side) ))
    ;   Operation = cast(ptrtoint, _, _)
    ->  users(Scene, Id, Users),
        forall(member(User, Users),
               ( definition(Scene, User, _, binary(sub, A, B, _)),
                 forall(member(Side, [A, B]),
                        ( definition(Scene, Side, _, cast(ptrtoint, _, Source)), points_into(Scene, Array, Source) ))
               ))
    ;   memberchk(Operation, [load(_, _), member(_, _), element(_, _, _), phi(_), select(_, _, _), call(defined(_), _)])
    ).
