:- module(gpupp_choices,
          [ open_choice/2,              % +Scene, ?Selector
            fixed_choice/3              % +Scene, +Selector, -Choice
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [distinct/2]).
:- use_module('../code/code').
:- use_module('../code/places').

/** <module> A header's virtual calls and function pointers

The scene has only the targets that gpupp has seen, and the host may come to another. The _selector_ of such a
call is the load of the table pointer or the function pointer.
*/

%!  open_choice(+Scene:dict, ?Selector:integer) is nondet.
open_choice(Scene, Selector) :-
    distinct(Selector,
             ( block(Scene, Block, block(_, _, _, _, _, fail(call(external(Name, _), _), _))),
               memberchk(Name, ['gpupp.unseen_class', 'gpupp.unseen_function']),
               predecessors(Scene, Block, Choosers),
               member(Chooser, Choosers),
               terminator(Scene, Chooser, End),
               once(operand(End, Test)),
               selector(Scene, Test, Selector)
             )).

selector(Scene, Value, Selector) :-
    (   definition(Scene, Value, _, Operation),
        ( Operation = compare(_, _, Inner, _) ; Operation = call(external('gpupp.class', _), [_-Inner]) ),
        integer(Inner)
    ->  selector(Scene, Inner, Selector)
    ;   Selector = Value
    ).

%!  fixed_choice(+Scene:dict, +Selector:integer, -Choice:compound) is semidet.
%
%   The selector is the same throughout, so the host can look at it first. Choice is choice(Root, Offset, Seen),
%   where Seen has class(Number) and function(Symbol).
fixed_choice(Scene, Selector, choice(Root, Offset, Seen)) :-
    definition(Scene, Selector, _, load(Pointer, _)),
    targets(Scene, Pointer, [at(Root, Offset, _)]),
    is_outside(Root),
    outside_uses(Scene, Uses),
    \+ ( slot_on_way(Root, Offset, Holder, At),
         member(use(_, write, _, Length, Target), Uses),
         (   Target = at(Holder, First, _), Length = int(_, Bytes)
         ->  First < At + 8, At < First + Bytes
         ;   target_root(Target, Holder)
         )
       ),
    findall(Target, seen_target(Scene, Selector, Target), Found),
    sort(Found, Seen).

slot_on_way(Root, Offset, Root, Offset).
slot_on_way(behind(Holder, At), _, Root, Offset) :-
    slot_on_way(Holder, At, Root, Offset).

seen_target(Scene, Value, Target) :-
    users(Scene, Value, Users),
    member(User, Users),
    ( User = end(Block) -> terminator(Scene, Block, Use) ; instruction(Scene, User, _, Use) ),
    (   Use = call(external('gpupp.class', _), _)
    ->  seen_target(Scene, User, Target)
    ;   Use = compare(_, _, _, function(Symbol))
    ->  Target = function(Symbol)
    ;   ( Use = compare(_, _, _, int(_, Code)) ; Use = switch(_, _, _, Cases, _), member(Code-_, Cases) ),
        Number is Code mod (1 << 20),
        Target = class(Number)
    ).
