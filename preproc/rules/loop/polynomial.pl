:- module(gpupp_loop_polynomial,
          [ known_values/3,             % +Tree, +Parameters, -Values
            polynomial/3,               % +Expression, +Values, -Polynomial
            constant/2,                 % ?Number, ?Polynomial
            symbol/2,                   % ?Symbol, ?Polynomial
            sum/3,                      % +A, +B, -Sum
            difference/3,               % +A, +B, -Difference
            product/3,                  % +A, +B, -Product
            linear_in/4,                % +Symbol, +Polynomial, -Coefficient, -Rest
            symbol_in/2                 % ?Symbol, +Polynomial
          ]).
:- use_module(library(apply), [foldl/4, partition/4]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, list_to_assoc/2, put_assoc/4]).
:- use_module(library(lists), [append/3, member/2, selectchk/3]).
:- use_module(library(ordsets), [ord_memberchk/2]).
:- use_module('../c/literals', [integer_operation/4]).
:- use_module(effects).

/** <module> Subscripts as polynomials

A polynomial is an ordered list of Symbols-Coefficient, where Symbols is an
ordered list with repeats. A symbol is symbol(What, Class): What is
parameter(Name), counter(Id) or template_constant(Name). None of them changes
while it is in scope, so equal polynomials are equal numbers.
*/

%!  known_values(+Tree, +Parameters:list(pair), -Values) is det.
%
%   Values knows the variables of Tree that never change. Parameters has
%   Name-Class for each value parameter, and unchanged(Name)-Class if the body
%   cannot write it.
known_values(Tree, Parameters, values(Known, Unseen, Parameters)) :-
    findall(Note, ( node_in(Tree, Node), note(Node, Note) ), Notes),
    findall(Root-changed, member(changed(Root, _), Notes), AllChanged),
    sort(AllChanged, Pairs),
    list_to_assoc(Pairs, Changed),
    findall(Root, member(changed(Root, unseen), Notes), AllUnseen),
    sort(AllUnseen, Unseen),
    empty_assoc(Empty),
    foldl(know_parameter, Parameters, Empty, Known0),
    findall(Root-Value, member(declare(Root, Value), Notes), Declared),
    foldl(know_local(Changed, Unseen, Parameters), Declared, Known0, Known).

note(declare(Root, Value), declare(Root, Value)).
note(write(place(Root, _), _, _), changed(Root, seen)).
note(update(_, place(Root, _), _, _), changed(Root, seen)).
note(borrow(place(Root, _), _), changed(Root, unseen)).
note(escape(place(Root, _), _), changed(Root, unseen)).
note(lost(Root, _), changed(Root, unseen)).
note(deferred(Statement), changed(Root, unseen)) :- changed_in(Statement, Root).

know_parameter(Key-Class, Known0, Known) :-
    (   Key = unchanged(Name),
        may_be_integer(Class)
    ->  symbol(symbol(parameter(Name), Class), Polynomial),
        put_assoc(parameter(Name), Known0, Polynomial, Known)
    ;   Known = Known0
    ).

know_local(Changed, Unseen, Parameters, Root-Value, Known0, Known) :-
    (   \+ get_assoc(Root, Changed, _),
        polynomial(Value, values(Known0, Unseen, Parameters), Polynomial)
    ->  put_assoc(Root, Known0, Polynomial, Known)
    ;   Known = Known0
    ).

may_be_integer(integer(_, _)).
may_be_integer(other(_)).
may_be_integer(auto).

%!  polynomial(+Expression, +Values, -Polynomial) is semidet.
polynomial(number(Number), _, Polynomial) :-
    constant(Number, Polynomial).
polynomial(template_constant(Name), _, Polynomial) :-
    symbol(symbol(template_constant(Name), integer(32, signed)), Polynomial).
polynomial(read(place(Root, []), _), values(Known, _, _), Polynomial) :-
    get_assoc(Root, Known, Polynomial).
polynomial(counter(Id, Root), values(_, Unseen, Parameters), Polynomial) :-
    \+ ord_memberchk(Root, Unseen),
    (   Root = parameter(Name)
    ->  memberchk(Name-Class, Parameters)
    ;   Root = local(_, Class)
    ),
    may_be_integer(Class),
    \+ ( Class = integer(Bits, _), Bits < 32 ),
    symbol(symbol(counter(Id), Class), Polynomial).
polynomial(op(Operator, Operands), Values, Polynomial) :-
    polynomials(Operands, Values, Polynomials),
    operation(Operator, Polynomials, Polynomial),
    length(Polynomial, Terms),
    Terms =< 16,
    \+ member([_, _, _, _, _, _, _|_]-_, Polynomial),
    !.

polynomials([], _, []).
polynomials([Operand|Operands], Values, [Polynomial|Polynomials]) :-
    polynomial(Operand, Values, Polynomial),
    polynomials(Operands, Values, Polynomials).

operation(+, [A], A).
operation(-, [A], Negative) :- difference([], A, Negative).
operation(+, [A, B], Sum) :- sum(A, B, Sum).
operation(-, [A, B], Difference) :- difference(A, B, Difference).
operation(*, [A, B], Product) :- product(A, B, Product).
operation(cast(Class), [A], A) :- keeps_value(Class, A).
operation(Operator, [A, B], Result) :-
    memberchk(Operator, [/, '%', <<, >>]),
    constant(Left, A),
    constant(Right, B),
    Left >= 0,
    Right >= 0,
    integer_operation(Operator, Left, Right, Number),
    constant(Number, Result).

keeps_value(auto, _).
keeps_value(other(_), Polynomial) :-
    constant(Number, Polynomial),
    between(0, 1, Number).
keeps_value(integer(Bits, Sign), Polynomial) :-
    (   constant(Number, Polynomial)
    ->  abs(Number) < 2 ** (Bits - 1),
        ( Number >= 0 ; Sign == signed )
    ;   Bits >= 32,
        forall(symbol_in(symbol(_, Class), Polynomial), ( Class = integer(From, _), From =< Bits ))
    ).

%!  constant(+Number:integer, -Polynomial) is det.
%!  constant(-Number:integer, +Polynomial) is semidet.
constant(Number, Polynomial) :-
    (   ( Number == 0 ; Polynomial == [] )
    ->  Number = 0,
        Polynomial = []
    ;   Polynomial = [[]-Number]
    ).

%!  symbol(?Symbol, ?Polynomial) is semidet.
symbol(Symbol, [[Symbol]-1]).

%!  symbol_in(?Symbol, +Polynomial) is nondet.
symbol_in(Symbol, Polynomial) :-
    member(Symbols-_, Polynomial),
    member(Symbol, Symbols).

%!  sum(+A, +B, -Sum) is det.
%!  difference(+A, +B, -Difference) is det.
%!  product(+A, +B, -Product) is det.
sum(A, B, Sum) :-
    append(A, B, Terms),
    collected(Terms, Sum).

difference(A, B, Difference) :-
    product([[]-(-1)], B, Negative),
    sum(A, Negative, Difference).

product(A, B, Product) :-
    findall(Symbols-Coefficient,
            ( member(Left-X, A),
              member(Right-Y, B),
              append(Left, Right, Unsorted),
              msort(Unsorted, Symbols),
              Coefficient is X * Y
            ),
            Terms),
    collected(Terms, Product).

collected(Terms, Polynomial) :-
    keysort(Terms, Sorted),
    merged(Sorted, Polynomial).

merged([], []).
merged([Symbols-X|Terms], Polynomial) :-
    (   Terms = [Symbols-Y|Rest]
    ->  Coefficient is X + Y,
        merged([Symbols-Coefficient|Rest], Polynomial)
    ;   X =:= 0
    ->  merged(Terms, Polynomial)
    ;   Polynomial = [Symbols-X|Rest],
        merged(Terms, Rest)
    ).

%!  linear_in(+Symbol, +Polynomial, -Coefficient, -Rest) is semidet.
%
%   Polynomial is Coefficient * Symbol + Rest, and neither holds Symbol.
linear_in(Symbol, Polynomial, Coefficient, Rest) :-
    partition(has_symbol(Symbol), Polynomial, With, Rest),
    findall(Others-Factor, ( member(Symbols-Factor, With), selectchk(Symbol, Symbols, Others) ), Terms),
    collected(Terms, Coefficient),
    \+ symbol_in(Symbol, Coefficient).

has_symbol(Symbol, Symbols-_) :-
    \+ \+ memberchk(Symbol, Symbols).
