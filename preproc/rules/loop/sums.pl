:- module(gpupp_sums,
          [ accumulation/6,             % +Scene, +Loads, +Type, -Operator, -Stores, -Values
            parity/3,                   % +Scene, +Loads, -Stores
            is_fresh/5                  % +Scene, +Store, +Starts, +Values, +Writes
          ]).
:- use_module(library(apply), [exclude/3, include/3, maplist/2]).
:- use_module(library(lists), [member/2, select/3]).
:- use_module(library(ordsets), [ord_add_element/3, ord_memberchk/2]).
:- use_module('../code/code').
:- use_module('../code/influence').
:- use_module('../code/symbolic', [type_bits/2]).

/** <module> Sums, products and their bitwise kin

Each value that stems from the variable must be the variable combined with
something that does not, always by one operator, and may only be combined
further or stored. Then an iteration can start from the operator's identity.
*/

%!  accumulation(+Scene:dict, +Loads:list(integer), +Type:atom, -Operator:atom, -Stores:list(integer),
%!               -Values:list(integer)) is semidet.
%
%   Values stem from Loads, and Stores store them. Both are ordered sets. Operator is one of `+ * & | ^`.
accumulation(Scene, Loads, Type, Operator, Stores, Values) :-
    type_bits(Type, Bits),
    follow(Loads, Scene, Bits, [], Reached),
    include(is_store(Scene), Reached, Stores),
    exclude(is_store(Scene), Reached, Values),
    maplist(combines(Scene, Loads, Values, Operator), Reached),
    ( var(Operator) -> Operator = (+) ; true ).

%!  parity(+Scene:dict, +Loads:list(integer), -Stores:list(integer)) is semidet.
%
%   The same for a `bool` that is only toggled, by `^`, `!=` or `!`.
parity(Scene, Loads, Stores) :-
    follow(Loads, Scene, 1, [], Reached),
    include(is_store(Scene), Reached, Stores),
    exclude(is_store(Scene), Reached, Values),
    forall(member(Id, Reached), toggles(Scene, Loads, Values, Id)).

toggles(Scene, Loads, Values, Id) :-
    instruction(Scene, Id, _, Operation),
    (   ( Operation = binary(xor, A, B, _) ; Operation = compare(Predicate, _, A, B), memberchk(Predicate, [eq, ne]) )
    ->  select(Own, [A, B], [Foreign]),
        ord_memberchk(Own, Values),
        \+ ord_memberchk(Foreign, Values),
        is_bit(Scene, Foreign)
    ;   Operation \= cast(sext, _, _),
        combines(Scene, Loads, Values, ^, Id)
    ).

is_bit(Scene, Operand) :-
    (   Operand = int(_, Number)
    ->  between(0, 1, Number)
    ;   definition(Scene, Operand, Type, Operation),
        ( Type == i1 ; Operation = cast(zext, i1, _) ; Operation = binary(and, _, int(_, 1), _) )
    ).

follow([], _, _, Seen, Seen).
follow([Id|Ids], Scene, Bits, Seen0, Seen) :-
    (   ord_memberchk(Id, Seen0)
    ->  follow(Ids, Scene, Bits, Seen0, Seen)
    ;   definition(Scene, Id, Type, _),
        ( Type == void -> true ; type_bits(Type, Own), Own >= Bits ),
        ord_add_element(Seen0, Id, Seen1),
        users(Scene, Id, Users),
        findall(User, member(User, Users), Rest, Ids),
        follow(Rest, Scene, Bits, Seen1, Seen)
    ).

is_store(Scene, Id) :-
    instruction(Scene, Id, _, store(_, _, _, _)).

combines(Scene, Loads, Values, Operator, Id) :-
    (   memberchk(Id, Loads)
    ->  true
    ;   instruction(Scene, Id, _, Operation),
        shape(Operation, Operator, Own, Foreign),
        forall(member(Operand, Own), ord_memberchk(Operand, Values)),
        \+ ( member(Operand, Foreign), ord_memberchk(Operand, Values) )
    ->  true
    ).

% Own operands stem from the variable, and Foreign ones do not.
shape(binary(Name, A, B, _), Operator, [Own], [Foreign]) :-
    (   memberchk(Name-Operator, [add-(+), fadd-(+), mul-(*), fmul-(*), and-(&), or-'|', xor-(^)]),
        select(Own, [A, B], [Foreign])
    ;   memberchk(Name-Operator, [sub-(+), fsub-(+), fdiv-(*)]),
        Own-Foreign = A-B
    ).
shape(call(Callee, [_-A, _-B, _-Own]), +, [Own], [A, B]) :-
    memberchk(Callee, [intrinsic(fmuladd), intrinsic(fma), external(fma, _), external(fmaf, _)]).
shape(cast(Kind, _, Own), _, [Own], []) :-
    memberchk(Kind, [sext, zext, trunc, fpext, fptrunc]).
shape(select(Condition, A, B), _, [A, B], [Condition]).
shape(phi(Incoming), _, Own, []) :-
    findall(Operand, member(_-Operand, Incoming), Own).
shape(store(_, Own, Pointer, _), _, [Own], [Pointer]).

%!  is_fresh(+Scene:dict, +Store:integer, +Starts:list, +Values:list(integer), +Writes:list(integer)) is semidet.
%
%   What Store rests on, the operands Starts and the Values behind them, has missed none of Writes.
is_fresh(Scene, Store, Starts, Values, Writes) :-
    upstream(Starts, Scene, Values, [], Lineage),
    exclude(is_passed_on(Scene, Lineage, Values), Writes, Missed),
    \+ ( member(Load, Lineage),
         ord_memberchk(Load, Values),
         instruction(Scene, Load, _, load(_, _)),
         lies_between(Scene, Load, Missed, Store)
       ).

upstream([], _, _, Seen, Seen).
upstream([Operand|Operands], Scene, Values, Seen0, Seen) :-
    (   ord_memberchk(Operand, Seen0)
    ->  upstream(Operands, Scene, Values, Seen0, Seen)
    ;   ord_add_element(Seen0, Operand, Seen1),
        findall(Earlier, feeds(Scene, Values, Operand, Earlier), Rest, Operands),
        upstream(Rest, Scene, Values, Seen1, Seen)
    ).

feeds(Scene, Values, Id, Operand) :-
    ord_memberchk(Id, Values),
    instruction(Scene, Id, _, Operation),
    Operation \= load(_, _),
    operand(Operation, Operand).

% The compiler has used the stored value in place of loading it again.
is_passed_on(Scene, Lineage, Values, Write) :-
    instruction(Scene, Write, _, store(_, Value, _, _)),
    member(Later, Lineage),
    feeds(Scene, Values, Later, Value),
    ( Later > Write ; instruction(Scene, Later, _, phi(_)) ),
    !.
