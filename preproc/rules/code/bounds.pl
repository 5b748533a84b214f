:- module(gpupp_bounds,
          [ range_of/4,                 % +Scene, +Block, +Polynomial, -Range
            guarded_limits/4,           % +Scene, +Block, +Polynomial, -Limits
            tests_of/5,                 % +Scene, +Block, +Polynomial, +Conditions, -Tests
            last_trip/3,                % +Scene, +Header, -Polynomial
            not_positive/3,             % +Scene, +Fact, -Polynomial
            sure_symbols/3              % +Scene, +Block, -Symbols
          ]).
:- use_module(library(apply), [foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, select/3]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(code).
:- use_module(influence).
:- use_module(layout, [type_size/2]).
:- use_module(places, [root_type/3]).
:- use_module(polynomial).
:- use_module(symbolic).

/** <module> The values that a polynomial can take in a block

A _range_ is a recipe for the host, which knows the inputs: point(Polynomial),
level(Level), sum(A, B), product(A, B), quotient(A, B), remainder(A, B),
between(Lower, Upper), at_least(Lower), at_most(Upper) or intersection(A, B).

A symbol's bounds come from its definition and from the branches that lead to the
block. They name only symbols that come before it, so a recipe is finite.
*/

%!  range_of(+Scene:dict, +Block:integer, +Polynomial:list, -Range:compound) is semidet.
%
%   Fails if a symbol has no bounds.
range_of(Scene, Block, Polynomial, Range) :-
    partition(is_invariant_term, Polynomial, Fixed, Varying),
    foldl(add_term(Scene, Block), Varying, point(Fixed), Range).

is_invariant_term(Term) :-
    is_invariant([Term]).

add_term(Scene, Block, Symbols-Coefficient, Sum0, Sum) :-
    partition(is_invariant_symbol, Symbols, Fixed, Varying),
    foldl(times_symbol(Scene, Block), Varying, point([Fixed-Coefficient]), Term),
    ( Sum0 == point([]) -> Sum = Term ; Sum = sum(Sum0, Term) ).

is_invariant_symbol(Symbol) :-
    is_invariant([[Symbol]-1]).

times_symbol(Scene, Block, Symbol, Product0, Product) :-
    symbol_range(Symbol, Scene, Block, Range),
    ( Product0 == point([[]-1]) -> Product = Range ; Product = product(Product0, Range) ).

symbol_range(Symbol, Scene, Block, Range) :-
    (   Symbol =.. [Name, A, B]
    ->  maplist(range_of(Scene, Block), [A, B], [Left, Right]),
        Range =.. [Name, Left, Right]
    ;   findall(Side-Limit,
                ( bound(Scene, Block, Symbol, Side, Polynomial, _), range_of(Scene, Block, Polynomial, Limit) ),
                Found),
        sort(Found, Bounds),
        (   Symbol = index(Level)
        ->  Widest-Others = level(Level)-Bounds
        ;   select(at_least-Lower, Bounds, Rest),
            select(at_most-Upper, Rest, Others)
        ->  Widest = between(Lower, Upper)
        ),
        foldl(narrowed, Others, Widest, Range)
    ).

narrowed(Side-Limit, Range, intersection(Range, Half)) :-
    Half =.. [Side, Limit].

%!  guarded_limits(+Scene:dict, +Block:integer, +Polynomial:list, -Limits:list(pair)) is det.
%
%   Limits has Side-Invariant for each guard on a sum of several symbols, if Polynomial moves just as that sum does.
%   A range loses these, as it bounds each symbol by itself. They rest on the tests of Polynomial's symbols.
guarded_limits(Scene, Block, Polynomial, Limits) :-
    guards(Scene, Block, Guards),
    findall(Side-Limit,
            ( member(guard(Symbol, Own, Bound, _), Guards),
              \+ is_invariant(Bound),
              linear_in(Symbol, Polynomial, [[]-Factor], Rest),
              scaled(Factor, Bound, Term),
              sum(Term, Rest, Limit),
              is_invariant(Limit),
              ( Factor > 0 -> Side = Own ; memberchk(Own-Side, [at_least-at_most, at_most-at_least]) )
            ),
            Found),
    sort(Found, Limits).

%!  tests_of(+Scene:dict, +Block:integer, +Polynomial:list, +Conditions:list, -Tests:list) is semidet.
%
%   Tests has fits(Range, Bits, Sign) for Conditions, and for those of the bounds that Polynomial's range rests on.
tests_of(Scene, Block, Polynomial, Conditions0, Tests) :-
    all_conditions([Polynomial], Scene, Block, [], Conditions0, Conditions),
    maplist(condition_test(Scene, Block), Conditions, Tests).

all_conditions([], _, _, _, Conditions, Conditions).
all_conditions([Polynomial|Polynomials], Scene, Block, Seen0, Conditions0, Conditions) :-
    findall(Symbol,
            ( ( Source = Polynomial ; member(Condition, Conditions0), tested(Condition, Source) ),
              has_symbol(Source, Symbol),
              \+ memberchk(Symbol, Seen0)
            ),
            Found),
    sort(Found, Symbols),
    append(Symbols, Seen0, Seen),
    findall(Limit-Own, ( member(Symbol, Symbols), bound(Scene, Block, Symbol, _, Limit, Own) ), Bounds),
    foldl(add_bound, Bounds, Polynomials-Conditions0, Rest-Conditions1),
    all_conditions(Rest, Scene, Block, Seen, Conditions1, Conditions).

add_bound(Limit-Own, Polynomials-Conditions0, [Limit|Polynomials]-Conditions) :-
    ord_union(Conditions0, Own, Conditions).

tested(fits(Polynomial, _, _), Polynomial).
tested(before(_, Condition), Polynomial) :-
    tested(Condition, Polynomial).

condition_test(Scene, Block, Condition, Test) :-
    (   Condition = before(From, Own)
    ->  condition_test(Scene, From, Own, Test)
    ;   Condition = fits(Polynomial, Bits, Sign),
        range_of(Scene, Block, Polynomial, Range),
        Test = fits(Range, Bits, Sign)
    ).

% Side is at_least or at_most.
bound(Scene, _, Symbol, Side, Limit, Conditions) :-
    defined_bound(Symbol, Scene, Side, Limit, Conditions).
bound(Scene, Block, Symbol, Side, Limit, Conditions) :-
    guards(Scene, Block, Guards),
    member(guard(Symbol, Side, Limit, Conditions), Guards).

defined_bound(trip(_), _, at_least, [], []).
defined_bound(trip(Header), Scene, at_most, Limit, []) :-
    loop(Scene, Header, loop(_, _, Latch, Trips, _, _)),
    integer(Trips),
    Trips < 1 << 20,
    ( Latch =:= Header -> Last is Trips - 1 ; Last = Trips ),    % Else the header may run once more.
    constant(Last, Limit).
defined_bound(value(Id), Scene, Side, Limit, Conditions) :-
    instruction(Scene, Id, Type, Operation),
    type_bits(Type, Bits),
    once(limits(Operation, Scene, Bits, Lower, Upper, Conditions)),
    ( Side-Limit = at_least-Lower ; Side-Limit = at_most-Upper ).

limits(cast(zext, From, _), _, _, [], Upper, []) :-
    type_bits(From, Bits),
    Bits =< 16,
    Most is (1 << Bits) - 1,
    constant(Most, Upper).
limits(binary(lshr, _, int(_, Count), _), _, Bits, [], Upper, []) :-
    between(1, Bits, Count),
    Most is (1 << (Bits - Count)) - 1,
    constant(Most, Upper).
limits(binary(and, A, B, _), Scene, _, [], Upper, Conditions) :-
    member(Mask, [B, A]),
    natural(Scene, Mask, Upper, Conditions).
limits(binary(Operator, _, Divisor, _), Scene, _, Lower, Upper, Conditions) :-
    memberchk(Operator-Factor, [urem-0, srem-(-1)]),
    natural(Scene, Divisor, Polynomial, Conditions),
    plus_number(Polynomial, -1, Upper),
    scaled(Factor, Upper, Lower).

natural(Scene, Operand, Polynomial, Conditions) :-
    integer_form(Scene, Operand, signed, Polynomial, Own),
    is_invariant(Polynomial),
    (   constant(Number, Polynomial)
    ->  Number >= 0,
        Conditions = Own
    ;   ord_union(Own, [fits(Polynomial, 64, unsigned)], Conditions)
    ).

guards(Scene, Block, Guards) :-
    get_dict(guards, Scene, Table),
    (   Block =:= 0
    ->  Guards = []
    ;   arg(Block, Table, Known),
        nonvar(Known)
    ->  Guards = Known
    ;   block(Scene, Block, block(_, Above, _, _, _, _)),
        guards(Scene, Above, Earlier),
        entry_facts(Scene, Block, Facts),
        findall(Guard, ( member(Fact, Facts), guard(Scene, Above-Block, Fact, Guard) ), Found, Earlier),
        ( length(Guards, 24), append(Guards, _, Found) -> true ; Guards = Found ),
        nb_setarg(Block, Table, Guards)
    ).

% The branch from From to To has shown Fact. If each trip of a loop must pass it, its bound holds by induction.
% Else its conditions are for the values before(From, _), which it has not yet narrowed.
guard(Scene, From-To, Condition-Truth, guard(Symbol, Side, Limit, Conditions)) :-
    definition(Scene, Condition, _, compare(Predicate, _, A, B)),
    comparison(Predicate, Truth, A, B, Sign, Small, Large, Gap),
    integer_form(Scene, Large, Sign, Right, RightConditions),
    (   Sign == unsigned,
        integer_form(Scene, Small, signed, [[value(Id)]-1], [])
    ->  natural(Scene, Large, _, Conditions),
        Symbol = value(Id),
        ( Side-Limit = at_least-[] ; Side = at_most, Less is -Gap, plus_number(Right, Less, Limit) )
    ;   integer_form(Scene, Small, Sign, Left, LeftConditions),
        ord_union(LeftConditions, RightConditions, Own),
        difference(Right, Left, Room),
        \+ has_symbol(Room, base(_)),
        latest_symbol(Room, Symbol),
        linear_in(Symbol, Room, Coefficient, Rest),
        \+ has_symbol(Rest, value(_)),
        (   Symbol = trip(Header),
            loop(Scene, Header, loop(_, _, Latch, _, _, _)),
            dominates(Scene, To, Latch)
        ->  ( Gap == differs -> cannot_be_missed(Scene, From, Header, Condition, Coefficient, Rest) ; true ),
            Needed = Own
        ;   Gap \== differs,
            maplist(condition_before(Scene, From, Symbol), Own, Needed)
        ),
        \+ ( member(fits(Tested, _, _), Own), has_symbol(Tested, value(_)) ),
        solved(Gap, Coefficient, Rest, Side, Limit, More),
        ord_union(Needed, More, Conditions)
    ).

% A counter that steps over what it is compared with goes on, unless nothing else could end its loop.
cannot_be_missed(Scene, From, Header, Condition, [[]-Step], Rest) :-
    (   forall(member(_-Coefficient, Rest), Coefficient mod Step =:= 0)
    ->  true
    ;   From =:= Header,
        has_one_exit(Scene, Header),
        is_whole_condition(Scene, Header, Condition-_)
    ).

condition_before(Scene, From, Symbol, Condition, before(From, Condition)) :-
    Condition = fits(Tested, _, _),
    ( is_invariant(Tested) -> true ; symbol(index(_), Tested) -> true ; Symbol = trip(_) ),
    range_of(Scene, From, Tested, _).

% Small + Gap =< Large, or the two differ.
comparison(Predicate, Truth, A, B, Sign, Small, Large, Gap) :-
    (   memberchk(Predicate-Truth, [ne-true, eq-false])
    ->  Sign-Small-Large-Gap = either-A-B-differs
    ;   memberchk(Predicate-Truth, [eq-true, ne-false])
    ->  Sign-Gap = signed-0,
        ( Small-Large = A-B ; Small-Large = B-A )
    ;   atom_chars(Predicate, [Letter, Order, Strictness]),
        memberchk(Letter-Sign, [s-signed, u-unsigned]),
        ( memberchk(Order-Truth, [l-true, g-false]) -> Small-Large = A-B ; Small-Large = B-A ),
        ( memberchk(Strictness-Truth, [t-true, e-false]) -> Gap = 1 ; Gap = 0 )
    ).

% The standard order of terms is index, trip, value, and outer before inner.
latest_symbol(Polynomial, Latest) :-
    findall(Symbol, ( has_symbol(Polynomial, Symbol), Symbol \= input(_) ), Symbols),
    sort(0, @>, Symbols, [Latest|_]).

% Coefficient * Symbol + Rest >= Gap.
solved(differs, [[]-Factor], Rest, at_most, Limit, Conditions) :-
    !,
    Sign is -sign(Factor),
    scaled(Sign, Rest, Way),
    Step is abs(Factor),
    divided(Way, [[]-Step], Trips),
    plus_number(Trips, -1, Limit),
    ( constant(Number, Way) -> Number >= 0, Conditions = [] ; Conditions = [fits(Way, 64, unsigned)] ).
solved(Gap, Coefficient, Rest0, Side, Limit, Conditions) :-
    Less is -Gap,
    plus_number(Rest0, Less, Rest),
    (   Coefficient == [[]-1]
    ->  Side-Conditions = at_least-[],
        scaled(-1, Rest, Limit)
    ;   Coefficient = [_-Factor],
        Factor < 0,
        is_invariant(Coefficient),
        scaled(-1, Coefficient, Step),
        sum(Rest, Step, Way),
        divided(Way, Step, Trips),
        plus_number(Trips, -1, Limit),
        Side = at_most,
        ( constant(_, Step) -> Conditions = [] ; plus_number(Step, -1, Spare), Conditions = [fits(Spare, 64, unsigned)] )
    ).

% Rounds down, if Way is not negative.
divided(Way, Step, Quotient) :-
    (   constant(Divisor, Step),
        constant_term(Way, Number, Rest),
        foldl(divided_term(Divisor), Rest, Divided, [])
    ->  Whole is Number div Divisor,
        plus_number(Divided, Whole, Quotient)
    ;   symbol(quotient(Way, Step), Quotient)
    ).

divided_term(Divisor, Symbols-Coefficient, [Symbols-Share|Terms], Terms) :-
    Coefficient mod Divisor =:= 0,
    Share is Coefficient // Divisor.

%!  last_trip(+Scene:dict, +Header:integer, -Polynomial:list) is semidet.
%
%   The loop's body runs for each trip(Header) from 0 to Polynomial, and for no other.
last_trip(Scene, Header, Last) :-
    has_one_exit(Scene, Header),
    terminator(Scene, Header, branch(_, Then, Else, _)),
    ( is_in_loop(Scene, Then, Header) -> Body = Then ; Body = Else ),
    edge_facts(Scene, Header, Body, [Fact]),
    is_whole_condition(Scene, Header, Fact),
    (   guard(Scene, Header-Body, Fact, guard(trip(Header), at_most, Limit, _))
    ->  Fact = Condition-Truth,
        \+ ( definition(Scene, Condition, _, compare(Predicate, _, _, _)), memberchk(Predicate-Truth, [eq-true, ne-false]) ),
        Last = Limit
    ;   limit_in_data(Scene, Header, Fact, Last)
    ).

% The host cannot use such a limit, but it is the same in each trip.
limit_in_data(Scene, Header, Condition-Truth, Last) :-
    definition(Scene, Condition, _, compare(Predicate, _, A, B)),
    memberchk(Predicate, [slt, sle, sgt, sge, ult, ugt]),
    comparison(Predicate, Truth, A, B, Sign, Small, Large, Gap),
    integer_form(Scene, Large, Sign, Right, _),
    integer_form(Scene, Small, Sign, Left, _),
    difference(Right, Left, Room),
    linear_in(trip(Header), Room, [[]-(-1)], Rest),
    \+ ( has_symbol(Rest, value(Id)), block_of(Scene, Id, Block), is_in_loop(Scene, Block, Header) ),
    solved(Gap, [[]-(-1)], Rest, at_most, Last, _).

is_whole_condition(Scene, Block, Condition-_) :-
    terminator(Scene, Block, branch(Tested, _, _, _)),
    is_or_negates(Scene, Tested, Condition).

% In C++20, the `!=` of an iterator is the negation of its `==`.
is_or_negates(Scene, Tested, Condition) :-
    (   Tested = Condition
    ->  true
    ;   definition(Scene, Tested, i1, binary(xor, Inner, int(i1, 1), _)),
        is_or_negates(Scene, Inner, Condition)
    ).

%!  not_positive(+Scene:dict, +Fact:pair, -Polynomial:list) is nondet.
%
%   Fact shows that Polynomial is at most 0, with nothing left for the host to test.
not_positive(Scene, Condition-Truth, Polynomial) :-
    definition(Scene, Condition, _, compare(Predicate, _, A, B)),
    comparison(Predicate, Truth, A, B, Sign, Small, Large, Gap),
    integer(Gap),
    maplist(exact_form(Scene, Sign), [Small, Large], [Left, Right]),
    difference(Left, Right, Excess),
    plus_number(Excess, Gap, Found),
    ( counts_elements(Scene, Found, Bytes) -> Polynomial = Bytes ; Polynomial = Found ).

% The size of a vector, whose division leaves no remainder.
counts_elements(Scene, [[quotient(Bytes, [[]-Size])]-1], Bytes) :-
    Bytes = [[input(distance(Root, First, _))]-1],
    root_type(Scene, behind(Root, First), many(Element)),
    type_size(Element, Size).

% Two pointers into one array are no further apart than its size.
exact_form(Scene, Sign, Operand, Polynomial) :-
    integer_form(Scene, Operand, Sign, Polynomial, Conditions),
    forall(member(Condition, Conditions), Condition = fits([[input(distance(_, _, _))]-1], 64, _)).

%!  sure_symbols(+Scene:dict, +Block:integer, -Symbols:list) is semidet.
%
%   Block runs for all values of Symbols, and of the indexes, in their ranges there.
sure_symbols(Scene, Block, Symbols) :-
    block(Scene, Block, block(_, Above, _, _, _, _)),
    (   Above =:= 0
    ->  is_in_iteration(Scene, Block),
        Symbols = []
    ;   post_dominates(Scene, Block, Above)
    ->  sure_symbols(Scene, Above, Symbols)
    ;   entry_facts(Scene, Block, [Fact]),
        is_whole_condition(Scene, Above, Fact),
        findall(Guard, guard(Scene, Above-Block, Fact, Guard), [guard(Symbol, _, Limit, _)]),
        is_invariant(Limit),
        ( Symbol = index(_) ; Symbol == trip(Above), has_one_exit(Scene, Above) )
    ->  Symbols = [Symbol|Others],
        sure_symbols(Scene, Above, Others)
    ).
