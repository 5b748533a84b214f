:- module(gpupp_real_ranges,
          [ is_tame_division/3          % +Code, +Dividend, +Divisor
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [max_list/2, member/2, min_list/2]).
:- use_module(code).
:- use_module(symbolic, [type_bits/2]).

/** <module> What a float made from integers and constants can be

In range(Low, High, Grain) the value lies from Low to High, and is a multiple of the power of two Grain.
Both hold before and after rounding, so also where a compiler fuses a product into a sum.
*/

deepest_search(8).

%!  is_tame_division(+Code:dict, +Dividend, +Divisor) is semidet.
%
%   The divisor is positive, and both are so far from float's limits that not even a residue underflows.
%   A power of two is left out: a compiler multiplies instead.
is_tame_division(Code, Dividend, Divisor) :-
    deepest_search(Depth),
    range(Code, Depth, Divisor, range(Least, Most, Step)),
    Least >= 2.0 ** -40,
    Most =< 2.0 ** 40,
    Most >= 2 * Step,
    range(Code, Depth, Dividend, range(Low, High, Grain)),
    max(-Low, High) =< 2.0 ** 80,
    Grain >= 2.0 ** -80.

range(_, _, real(f32, Bits), range(Value, Value, Grain)) :-
    !,
    Exponent is (Bits >> 23) /\ 255,
    between(1, 254, Exponent),
    Digits is (Bits /\ 0x7fffff) \/ 0x800000,
    Value is (1 - 2 * (Bits >> 31)) * Digits * 2.0 ** (Exponent - 150),
    Grain is 2.0 ** (lsb(Digits) + Exponent - 150).
range(Code, Depth, Operand, Range) :-
    Depth > 0,
    definition(Code, Operand, f32, Operation),
    (   Operation = cast(Kind, From, _)
    ->  memberchk(Kind-Sign, [uitofp-0, sitofp-(-1)]),
        type_bits(From, Bits),
        High is 2.0 ** Bits,
        Low is Sign * High,
        Range = range(Low, High, 1.0)
    ;   arithmetic(Operation, Operator, Operands),
        Deeper is Depth - 1,
        maplist(range(Code, Deeper), Operands, Ranges),
        exact(Operator, Ranges, Exact),
        rounded(Exact, Range)
    ).

arithmetic(negate(A), negate, [A]).
arithmetic(binary(Operator, A, B, _), Operator, [A, B]).
arithmetic(call(intrinsic(fmuladd), [_-A, _-B, _-C]), fmuladd, [A, B, C]).

exact(negate, [range(Low, High, Grain)], range(Least, Most, Grain)) :-
    Least is -High,
    Most is -Low.
exact(fadd, [range(LowA, HighA, GrainA), range(LowB, HighB, GrainB)], range(Low, High, Grain)) :-
    Low is LowA + LowB,
    High is HighA + HighB,
    Grain is min(GrainA, GrainB).
exact(fsub, [A, B], Range) :-
    exact(negate, [B], Negated),
    exact(fadd, [A, Negated], Range).
exact(fmul, [range(LowA, HighA, GrainA), range(LowB, HighB, GrainB)], range(Low, High, Grain)) :-
    findall(Corner, ( member(A, [LowA, HighA]), member(B, [LowB, HighB]), Corner is A * B ), Corners),
    min_list(Corners, Low),
    max_list(Corners, High),
    Grain is GrainA * GrainB.
exact(fmuladd, [A, B, C], Range) :-
    exact(fmul, [A, B], Exact),
    rounded(Exact, Product),
    exact(fadd, [Product, C], Range).
% A quotient is always rounded, so its grain is the last digit of the smallest one.
exact(fdiv, [A, range(Least, Most, _)], range(Low, High, Grain)) :-
    Least > 0,
    A = range(LowA, HighA, GrainA),
    Smallest is max(GrainA, max(LowA, -HighA)) / Most,
    Grain is 2.0 ** (floor(log(Smallest) / log(2)) - 25),
    LeastFactor is 1 / Most,
    MostFactor is 1 / Least,
    exact(fmul, [A, range(LeastFactor, MostFactor, 1)], range(Low, High, _)).

% Fails near the limits of normal floats.
rounded(range(ExactLow, ExactHigh, Grain), range(Low, High, Grain)) :-
    Low is ExactLow - abs(ExactLow) * 2.0 ** -22,
    High is ExactHigh + abs(ExactHigh) * 2.0 ** -22,
    max(-Low, High) < 2.0 ** 120,
    Grain > 2.0 ** -120.
