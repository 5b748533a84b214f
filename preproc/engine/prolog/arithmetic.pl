:- module(gpupp_arithmetic,
          [ evaluate/2,                 % +Expression, -Value
            compare_values/3,           % +Comparison, +Left, +Right
            whole_as_integer/2          % +Number0, -Number
          ]).
:- use_module(library(apply), [maplist/3]).

/** <module> The dialect's arithmetic: floating point, with whole results as integers
*/

%!  evaluate(+Expression, -Value:atomic) is semidet.
%   The dialect's is/2. An atom evaluates to itself.
evaluate(Expression, Value) :-
    (   ( atom(Expression) ; Expression == [] )
    ->  Value = Expression
    ;   value(Expression, Number),
        Value = Number
    ).

%!  compare_values(+Comparison:atom, +Left, +Right) is semidet.
%   The values of Left and Right stand in the arithmetic Comparison, such as `<`.
compare_values(Comparison, Left, Right) :-
    value(Left, LeftValue),
    value(Right, RightValue),
    call(Comparison, LeftValue, RightValue).

value(Integer, Value), integer(Integer) =>
    Value = Integer.
value(Expression, Value), compound(Expression), Expression \= [_|_] =>
    compound_name_arguments(Expression, Name, Operands0),
    maplist(value, Operands0, Operands),
    operation(Name, Operands, Operation),
    Result is Operation,
    whole_as_integer(Result, Value).
value(Other, Value) =>
    Result is Other,
    whole_as_integer(Result, Value).

operation(Name, [Left, Right], Operation), in_floating_point(Name) =>
    Operation =.. [Name, float(Left), float(Right)].
operation(Name, Operands, Operation) =>
    Operation =.. [Name|Operands].

in_floating_point(+).
in_floating_point(-).
in_floating_point(*).
in_floating_point(/).
in_floating_point(**).
in_floating_point(^).

%!  whole_as_integer(+Number0:number, -Number:number) is det.
%   Number is Number0, as an integer if it is whole.
whole_as_integer(Number0, Number) :-
    (   float(Number0),
        float_fractional_part(Number0) =:= 0
    ->  Number is truncate(Number0)
    ;   Number = Number0
    ).
