:- module(gpupp_polynomial,
          [ constant/2,                 % ?Number, ?Polynomial
            symbol/2,                   % ?Symbol, ?Polynomial
            sum/3,                      % +A, +B, -Sum
            difference/3,               % +A, +B, -Difference
            product/3,                  % +A, +B, -Product
            scaled/3,                   % +Number, +A, -Product
            plus_number/3,              % +A, +Number, -Sum
            constant_term/3,            % +Polynomial, -Number, -Rest
            linear_in/4,                % +Symbol, +Polynomial, -Coefficient, -Rest
            has_symbol/2                % +Polynomial, -Symbol
          ]).
:- use_module(library(apply), [foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, selectchk/3]).

/** <module> Polynomials with integer coefficients

A polynomial is a list of Symbols-Coefficient, ordered by Symbols, which are
ordered too. No coefficient is 0, so equal polynomials are the same term.
*/

%!  constant(?Number:integer, ?Polynomial:list) is semidet.
%!  symbol(?Symbol, ?Polynomial:list) is semidet.
constant(Number, Polynomial) :-
    (   Polynomial = [], Number = 0
    ->  true
    ;   Polynomial = [[]-Number]
    ).

symbol(Symbol, [[Symbol]-1]).

%!  sum(+A:list, +B:list, -Sum:list) is det.
%!  difference(+A:list, +B:list, -Difference:list) is det.
%!  product(+A:list, +B:list, -Product:list) is det.
%!  scaled(+Number:integer, +A:list, -Product:list) is det.
%!  plus_number(+A:list, +Number:integer, -Sum:list) is det.
sum([], B, B).
sum([Term|A], B, Sum) :-
    merge(B, Term, A, Sum).

merge([], Term, A, [Term|A]).
merge([Right-Y|B], Left-X, A, Sum) :-
    compare(Order, Left, Right),
    (   Order == (<)
    ->  Sum = [Left-X|Rest],
        sum(A, [Right-Y|B], Rest)
    ;   Order == (>)
    ->  Sum = [Right-Y|Rest],
        merge(B, Left-X, A, Rest)
    ;   Z is X + Y,
        ( Z =:= 0 -> Sum = Rest ; Sum = [Left-Z|Rest] ),
        sum(A, B, Rest)
    ).

difference(A, B, Difference) :-
    scaled(-1, B, Negated),
    sum(A, Negated, Difference).

product(A, B, Product) :-
    findall([Symbols-Z],
            ( member(Left-X, A), member(Right-Y, B), append(Left, Right, Both), msort(Both, Symbols), Z is X * Y ),
            Terms),
    foldl(sum, Terms, [], Product).

scaled(Number, A, Product) :-
    ( Number =:= 0 -> Product = [] ; maplist(scaled_term(Number), A, Product) ).

scaled_term(Number, Symbols-X, Symbols-Y) :-
    Y is Number * X.

plus_number(A, Number, Sum) :-
    constant(Number, B),
    sum(A, B, Sum).

%!  constant_term(+Polynomial:list, -Number:integer, -Rest:list) is det.
constant_term(Polynomial, Number, Rest) :-
    (   Polynomial = [[]-Found|Others]
    ->  Number-Rest = Found-Others
    ;   Number-Rest = 0-Polynomial
    ).

%!  linear_in(+Symbol, +Polynomial:list, -Coefficient:list, -Rest:list) is semidet.
%
%   Polynomial is Symbol * Coefficient + Rest, and neither of these holds Symbol.
linear_in(Symbol, Polynomial, Coefficient, Rest) :-
    partition(holds(Symbol), Polynomial, With, Rest),
    maplist(without(Symbol), With, Terms),
    msort(Terms, Coefficient),
    \+ has_symbol(Coefficient, Symbol),
    \+ has_symbol(Rest, Symbol).

holds(Symbol, Symbols-_) :-
    memberchk(Symbol, Symbols).

without(Symbol, Symbols-X, Others-X) :-
    selectchk(Symbol, Symbols, Others).

%!  has_symbol(+Polynomial:list, ?Symbol) is nondet.
%
%   Also within the symbols quotient(A, B) and remainder(A, B), which are no answers themselves.
has_symbol(Polynomial, Symbol) :-
    member(Symbols-_, Polynomial),
    member(Found, Symbols),
    (   ( Found = quotient(A, B) ; Found = remainder(A, B) )
    ->  ( has_symbol(A, Symbol) ; has_symbol(B, Symbol) )
    ;   Symbol = Found
    ).
