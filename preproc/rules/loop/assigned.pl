:- module(gpupp_loop_assigned,
          [ is_assigned/5               % +Parameter, +Path, +Ranges, +Facts, +Known
          ]).
:- use_module(library(assoc), [empty_assoc/1]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(common).
:- use_module(flow, [covers/4]).
:- use_module(meaning, [resolve_value/3]).
:- use_module(polynomial).

/** <module> Whether a part of a value parameter has been assigned, whole or piece by piece
*/

%!  is_assigned(+Parameter:dict, +Path:list, +Ranges:list, +Facts:list, +Known:dict) is semidet.
%
%   Facts (flow.pl) show that the part at Path is assigned, for all values of
%   the counters in Ranges. Known has `common`, `scope` and `values`.
is_assigned(Parameter, Path, Ranges, Facts, Known) :-
    State = Known.put(_{name: Parameter.name, ranges: Ranges, facts: Facts}),
    once(is_within_complete([], Path, Parameter.type, State)).

is_within_complete(Path, _, Type, State) :-
    is_complete(Path, Type, State).
is_within_complete(Path, [Step|Steps], Type, State) :-
    (   part(Step, Type, State, Found)
    ->  Part = Found
    ;   Part = unknown
    ),
    append(Path, [Step], Longer),
    is_within_complete(Longer, Steps, Part, State).

is_complete(Path, _, State) :-
    memberchk(assigned(State.name, Path), State.facts).
is_complete(Path, _, State) :-
    append(Array, [at(Index)], Path),
    is_in_span(State.name-Array, Index, State).
is_complete(Path, Type, State) :-
    members(Type, State.common, Members),
    forall(member(variable(Field, Part, _, _, _), Members),
           ( append(Path, [field(Field)], Longer), is_complete(Longer, Part, State) )).
is_complete(Path, Type, State) :-
    elements(Type, State.common, _, Size),
    empty_assoc(None),
    resolve_value(Size, State.scope.put(_{names: None, calls: [header]}), Tree),
    polynomial(Tree, State.values, End),
    covers(State.name-Path, [], End, State.facts).

is_in_span(Array, Index, State) :-
    symbol(Counter, Index),
    memberchk(range(Counter, Low, High, _), State.ranges),
    covers(Array, Low, High, State.facts).
is_in_span(Array, Index, State) :-
    Index \== unknown,
    member(span(Array, Start, Length), State.facts),
    difference(Index, Start, Distance),
    constant(Position, Distance),
    constant(Count, Length),
    Position >= 0,
    Position < Count.

part(field(Field), Type, State, Part) :-
    members(Type, State.common, Members),
    memberchk(variable(Field, Part, _, _, _), Members).
part(at(_), Type, State, Element) :-
    elements(Type, State.common, Element, _).

members(Type, Common, Members) :-
    type_class(Type, Common, record(Record)),
    declarations_of(Record, Common, [record(_, Members, _, _)]).

elements(Type, Common, Element, Size) :-
    unqualified(Type, Plain),
    (   Plain = named(Name, _),
        declarations_of(Name, Common, [alias(_, Aliased, _)]),
        Aliased \= named(Name, _)
    ->  elements(Aliased, Common, Element, Size)
    ;   Plain = named(instance(scoped(std, array), [type(Element), Argument]), _)
    ->  ( Argument = type(named(Constant, At)) -> Size = id(Constant, At) ; Size = Argument )
    ;   Plain = array(Element, Size)
    ).
