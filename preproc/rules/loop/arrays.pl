:- module(gpupp_loop_arrays,
          [ array_claims/6              % +Array, +Shape, +Indexes, +Uses, +AtEnd, -Claims
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(flow).
:- use_module(polynomial).

/** <module> Which part of an array an iteration uses

These claims let the runtime copy less. A claim that cannot be proved is not
made, which costs time and never an answer.
*/

%!  array_claims(+Array:dict, +Shape, +Indexes:list, +Uses:list, +AtEnd, -Claims:list) is det.
%
%   Shape is shape(Size, Extents): the polynomials of a `_local` array's size
%   and of the inner sizes, each maybe `unknown`. Indexes has Symbol-Range for
%   each counted loop variable, outermost first, where Range may be `unknown`.
%   Uses are those of Array, and come from flow/4 as AtEnd does. Claims are
%
%     - own(Index, Row): only the Row objects from `Index * Row` on are used
%     - overwrites: all of the iteration's own part is written before it is read
%     - reaches(Index): every iteration uses `Array[Index]`
array_claims(Array, Shape, Indexes, Uses, AtEnd, Claims) :-
    findall(Claim, claim(Array, Shape, Indexes, Uses, AtEnd, Claim), Claims).

claim(Array, shape(Size, Extents), _, Uses, AtEnd, overwrites) :-
    Array.kind == local,
    is_followed(Uses),
    overwrites(Array.name, [], Size, Extents, [], Uses, AtEnd).
claim(Array, shape(_, Extents), [Symbol-_|Inner], Uses, AtEnd, Claim) :-
    Array.kind \== local,
    is_followed(Uses),
    own_row(Uses, Symbol, Inner, Row),
    (   Symbol = symbol(parameter(Index), _),
        Claim = own(Index, Row)
    ;   symbol(Symbol, Position),
        product(Position, Row, First),
        overwrites(Array.name, First, Row, Extents, Inner, Uses, AtEnd),
        Claim = overwrites
    ).
claim(Array, _, Indexes, _, AtEnd, reaches(Index)) :-
    Array.kind \== local,
    AtEnd \== unreachable,
    member(Symbol-_, Indexes),
    symbol(Symbol, Position),
    memberchk(touched(Array.name, Position), AtEnd),
    Symbol = symbol(parameter(Index), _).

is_followed(Uses) :-
    Uses \== [],
    \+ memberchk(use(escape, _, _, _, _)-_, Uses).

own_row(Uses, Symbol, Inner, Row) :-
    maplist(row_of(Symbol), Uses, Rows),
    sort(Rows, [Row]),
    \+ symbol_in(symbol(counter(_), _), Row),
    \+ ( member(Other-_, Inner), symbol_in(Other, Row) ).

row_of(Symbol, use(_, _, element(Subscript, _, _), Ranges, _)-_, Row) :-
    Subscript \== unknown,
    linear_in(Symbol, Subscript, Row, Column),
    foldl(extreme(least, Ranges), Ranges, Column, Least),
    is_not_negative(Least, Ranges),
    foldl(extreme(most, Ranges), Ranges, Column, Most),
    difference(Row, Most, Gap),
    constant(1, One),
    difference(Gap, One, Spare),
    is_not_negative(Spare, Ranges).

% Puts in the end of a counter's range that makes the polynomial least or most.
extreme(Wanted, Ranges, range(Symbol, Low, High, _), Polynomial0, Polynomial) :-
    linear_in(Symbol, Polynomial0, Coefficient, Rest),
    (   is_not_negative(Coefficient, Ranges)
    ->  Top = most
    ;   difference([], Coefficient, Opposite),
        is_not_negative(Opposite, Ranges),
        Top = least
    ),
    (   Wanted == Top
    ->  constant(1, One),
        difference(High, One, End)
    ;   End = Low
    ),
    product(Coefficient, End, Term),
    sum(Term, Rest, Polynomial).

is_not_negative(Polynomial, Ranges) :-
    forall(member(_-Coefficient, Polynomial), Coefficient > 0),
    forall(symbol_in(Symbol, Polynomial), is_positive(Symbol, Ranges)).

% Within `for (j = 0; j < m; j++)`, m is positive.
is_positive(Symbol, Ranges) :-
    member(range(_, Low, High, _), Ranges),
    difference(High, Low, Turns),
    symbol(Symbol, Polynomial),
    difference(Polynomial, Turns, Excess),
    constant(Number, Excess),
    Number >= 0,
    !.

% In a nest, the iterations that share a row may write it between them.
overwrites(Name, First, Size, Extents, Inner, Uses, AtEnd) :-
    AtEnd \== unreachable,
    \+ memberchk(unknown, [Size|Extents]),
    foldl(product, Extents, First, Start),
    foldl(product, Extents, Size, Length),
    sum(Start, Length, End),
    together(Inner, AtEnd, Written),
    covers(Name, Start, End, Written),
    forall(member(Use-Facts, Uses), is_not_input(Use, Start, End, Facts)).

together([], Facts, Facts).
together([_-Range|Inner], Facts0, Facts) :-
    together(Inner, Facts0, Facts1),
    (   Range == unknown
    ->  Facts = Facts1
    ;   swept(Range, Facts1, Spans),
        ord_union(Facts1, Spans, Facts)
    ).

is_not_input(use(write, _, _, _, _), _, _, _) :-
    !.
is_not_input(use(_, Name, element(_, Offset, _), _, _), Start, End, Facts) :-
    (   constant(1, One),
        memberchk(span(Name, Offset, One), Facts)
    ->  true
    ;   covers(Name, Start, End, Facts)
    ).
