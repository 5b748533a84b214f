:- module(gpupp_device_math,
          [ is_math/1,                  % +Name
            is_opencl_only/1,           % +Name
            math_call/6                 % +Name, +How, +Arguments, +Location, +Env, -Value
          ]).
:- use_module(library(apply), [foldl/5, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2, same_length/2]).
:- use_module(conversions).
:- use_module(environment).
:- use_module(names).
:- use_module(records).
:- use_module(tagged).
:- use_module(types).
:- use_module(values).

/** <module> The functions of <cmath>, in the types that C++ picks

`expf` computes in float. `std::exp` does so if all its arguments are floats,
and otherwise in double. Whether a plain `exp` of a float is std's depends on
headers that gpupp does not read, so the host compiler is asked for its type.
*/

% function(Name, DeviceName, Parameters, Result, Weight); `real` is the type computed in.
function(Name, Name, [real], real, 1) :-
    memberchk(Name, [fabs, floor, ceil, trunc, rint, logb]).
function(Name, Name, [real], real, 24) :-
    memberchk(Name, [ exp, exp2, exp10, expm1, log, log2, log10, log1p, sin, cos, tan, asin, acos, atan,
                      sinh, cosh, tanh, asinh, acosh, atanh, cbrt, erf, erfc
                    ]).
function(Name, Name, [real], real, 64) :- memberchk(Name, [tgamma, lgamma]).
function(Name, Name, [real, real], real, 2) :- memberchk(Name, [fmin, fmax, fdim, copysign, nextafter]).
function(Name, Name, [real, real], real, 32) :- memberchk(Name, [atan2, hypot, fmod, remainder]).
function(Name, Name, [real], bool, 1) :- memberchk(Name, [isnan, isinf, isfinite, isnormal, signbit]).
function(Name, Name, [real, real], bool, 1) :-
    memberchk(Name, [isgreater, isgreaterequal, isless, islessequal, islessgreater, isunordered]).
function(sqrt, sqrt, [real], real, 10).
function(round, round, [real], real, 3).
function(nearbyint, rint, [real], real, 1).
function(lround, round, [real], long, 4).
function(llround, round, [real], llong, 4).
function(lrint, rint, [real], long, 2).
function(llrint, rint, [real], llong, 2).
function(ilogb, ilogb, [real], int, 2).
function(pow, pow, [real, real], real, 64).
function(fma, fma, [real, real, real], real, 1).
function(ldexp, ldexp, [real, int], real, 4).
function(scalbn, ldexp, [real, int], real, 4).
function(frexp, frexp, [real, out(int)], real, 4).
function(remquo, remquo, [real, real, out(int)], real, 32).
function(modf, modf, [real, out(real)], real, 4).
function(Name, Name, Parameters, real, 4) :- opencl_function(Name, Parameters).

opencl_function(Name, [real]) :-
    memberchk(Name, [ rsqrt, sign, sinpi, cospi, native_exp, native_exp2, native_log, native_log2, native_sin, native_cos,
                      native_tan, native_sqrt, native_rsqrt, native_recip
                    ]).
opencl_function(Name, [real, real]) :- memberchk(Name, [native_divide, native_powr, powr]).
opencl_function(Name, [real, real, real]) :- memberchk(Name, [mad, mix]).
opencl_function(pown, [real, int]).

%!  is_opencl_only(+Name:atom) is semidet.
%
%   C++ has no such function, so it makes sense only under `#ifdef __GPU__`.
is_opencl_only(Name) :-
    once(opencl_function(Name, _)).

% Precision is `overloaded`, or the type that a suffix fixes.
spelling(Name, Base, Precision) :-
    (   function(Name, _, _, _, _)
    ->  Base = Name, Precision = overloaded
    ;   member(Suffix-Precision, [f-float, l-ldouble]),
        atom_concat(Base, Suffix, Name),
        function(Base, _, _, _, _)
    ->  true
    ).

%!  is_math(+Name:atom) is semidet.
is_math(Name) :-
    (   memberchk(Name, [abs, labs, llabs])
    ->  true
    ;   spelling(Name, _, _)
    ).

%!  math_call(+Name:atom, +How, +Arguments:list, +Location:integer, +Env, -Value) is semidet.
%
%   How is `std` or `plain`, as the name was found.
math_call(Name, How, [Argument], At, Env, Value) :-
    memberchk(Name-Fixed, [abs-none, labs-long, llabs-llong]),
    !,
    scalar_value(Argument, At, Env, Scalar),
    Scalar = v(_, Given, _),
    promoted(Given, Promoted),
    (   Fixed \== none
    ->  Type = Fixed
    ;   Promoted == int
    ->  Type = int
    ;   is_std(How, At, Env), \+ Given = host(_)
    ->  Type = Promoted
    ;   probe(abs, How, [Given], At, Env, Type)
    ),
    magnitude(Type, Scalar, Value).
math_call(hypot, How, [X, Y, Z], At, Env, Value) :-
    !,
    maplist(argument_type(At, Env), [X, Y, Z], Types),
    real_type(hypot, How, Types, At, Env, Real),
    maplist(real_argument(Real, At, Env), [X, Y, Z], [RealX, RealY, RealZ]),
    math_call(hypot, std, [RealX, RealY], At, Env, Flat),
    math_call(hypot, std, [Flat, RealZ], At, Env, Value).
math_call(Name, How, Arguments, At, Env, Value) :-
    spelling(Name, Base, Precision),
    once(function(Base, Device, Parameters, Result, Weight)),
    foldl(real_arguments(At, Env), Parameters, Arguments, Types, []),
    (   Precision \== overloaded
    ->  storable(Precision, At),
        Real = Precision
    ;   is_opencl_only(Base)
    ->  ( memberchk(double, Types), \+ sub_atom(Base, 0, _, _, native) -> Real = double ; Real = float )
    ;   Parameters = [real, out(real)], Arguments = [_, Out]
    ->  load(Out, v(_, pointer(Real, _), _))
    ;   Result == real
    ->  ( same_length(Types, Parameters) -> Probe = Base ; Probe = exp ),
        real_type(Probe, How, Types, At, Env, Real)
    ;   ( Types = [_] -> Probe = exp ; Probe = fmax ),
        real_type(Probe, std, Types, At, Env, Real)     % A wider type would give the same result.
    ),
    maplist(argument(Real, At, Env), Parameters, Arguments, Codes),
    ( Real == double -> Needs = needs(double) ; Needs = [] ),
    (   Base == pow, Arguments = [_, Exponent], is_two(Exponent)
    ->  Codes = [First, _],
        Call = [library(math), 'gpupp_square(', First, ')', cost(1)]
    ;   append(Inputs, [out(Target)], Codes)
    ->  commas(Inputs, List),
        accessed(write, Target, [Device, '(', List, ', &'], ')', Writing),
        Call = [Writing, cost(Weight)]
    ;   commas(Codes, List),
        Call = [Device, '(', List, ')', cost(Weight)]
    ),
    (   Result == real
    ->  Value = v([Needs, Call], Real, rvalue)
    ;   Value = v(op(14, [Needs, '(', type(Result), ')', Call]), Result, rvalue)
    ).

is_two(v(Code, _, constant(Value))) :-
    (   Value == 2
    ->  true
    ;   member(Digits, ['2.', '2.0']),
        memberchk(Code, [[Digits, f], [needs(double), Digits]])
    ->  true
    ).

real_arguments(At, Env, Parameter, Argument, Types, Tail) :-
    (   Parameter == real
    ->  argument_type(At, Env, Argument, Type),
        Types = [Type|Tail]
    ;   Types = Tail
    ).

argument_type(At, Env, Argument, Type) :-
    scalar_value(Argument, At, Env, v(_, Type, _)),
    is_arithmetic(Type).

real_type(Name, How, Types, At, Env, Real) :-
    (   member(Type, Types), Type \== float, Type \= host(_)
    ->  Real = double
    ;   \+ memberchk(host(_), Types), is_std(How, At, Env)
    ->  Real = float
    ;   probe(Name, How, Types, At, Env, Real)
    ).

is_std(How, At, Env) :-
    (   How == std
    ->  true
    ;   sees_std(Env, At)
    ).

% At the loop, `::` keeps the host's local names out of a common function's way.
probe(Name, How, Types, At, Env, host(spelled(Format, Types))) :-
    (   is_std(How, At, Env) -> Scope = '::std::'
    ;   env_frame(Env, frame(loop, _, _)) -> Scope = ''
    ;   Scope = (::)
    ),
    findall('::std::declval<~w>()', member(_, Types), Values),
    atomic_list_concat(Values, ', ', List),
    atomic_list_concat(['decltype(', Scope, Name, '(', List, '))'], Format).

real_argument(Real, At, Env, Argument, Value) :-
    converted(Real, Argument, At, Env, Value).

argument(Real, At, Env, Parameter, Argument, Code) :-
    (   Parameter = out(_)
    ->  load(Argument, Pointer),
        dereferenced(Pointer, Target),
        Code = out(Target)
    ;   ( Parameter == real -> Type = Real ; Type = Parameter ),
        converted(Type, Argument, At, Env, Value),
        operand(2, Value, Code)
    ).

magnitude(Type, Scalar, Value) :-
    cast_value(Type, Scalar, Converted),
    operand(2, Converted, Code),
    (   Converted = v(_, _, constant(Integer)), integer(Integer)
    ->  Positive is abs(Integer),
        integer_value(Type, Positive, Value)
    ;   Type = host(_)
    ->  Value = v([library(math), 'gpupp_abs(', Code, ')', cost(1)], Type, rvalue)
    ;   is_floating(Type)
    ->  Value = v(['fabs(', Code, ')', cost(1)], Type, rvalue)
    ;   Value = v(op(14, ['(', type(Type), ')abs(', Code, ')', cost(1)]), Type, rvalue)
    ).
