:- module(gpupp_library,
          [ has_device_call/2,          % +Callee, +Arguments
            device_call/5,              % +Callee, +Arguments, +Type, +Texts, -Text
            is_pure_function/1,         % +Callee
            is_marker/1,                % +Callee
            function_weight/2,          % +Callee, -Weight
            constant_string/3,          % +Scene, +Operand, -Bytes
            constant_bytes/3,           % +Scene, +Operand, -Bytes
            signed_type/2,              % ?Type, ?Name
            unsigned/3                  % +Type, +Text, -Unsigned
          ]).
:- use_module(library(apply), [maplist/4]).
:- use_module(library(dcg/high_order), [sequence//3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../code/code').
:- use_module('../code/places').
:- use_module('../code/printing').
:- use_module('../code/symbolic', [type_bits/2]).

/** <module> The functions that a device has of its own

The rest of the C library that a device can run is in preproc/library, and is translated like the user's code.
*/

%!  signed_type(?Type:atom, ?Name:atom) is semidet.
%
%   A value of the reader's Type is kept in a variable of this type.
signed_type(Type, Name) :-
    memberchk(Type-Name, [i1-bool, i8-char, i16-short, i32-int, i64-long, f32-float, f64-double]).

%!  unsigned(+Type:atom, +Text, -Unsigned) is det.
unsigned(Type, Text, Unsigned) :-
    (   memberchk(Type-Name, [i8-'(uchar)', i16-'(ushort)', i32-'(uint)', i64-'(ulong)'])
    ->  Unsigned = [Name, Text]
    ;   Unsigned = Text
    ).

math(Name, Name, Weight) :-
    member(Weight-Names,
           [ 1-[fabs, copysign, floor, ceil, trunc, rint, round, fmin, fmax, fdim, fma],
             6-[ldexp, logb, nextafter],
             10-[sqrt],
             24-[exp, exp2, exp10, expm1, log, log2, log10, log1p, hypot, fmod, remainder],
             36-[sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh, cbrt, erf, erfc],
             80-[pow, tgamma, lgamma]
           ]),
    memberchk(Name, Names).
math(Name, Device, Weight) :-
    memberchk(Name-Device-Weight,
              [ nearbyint-rint-1, roundeven-rint-1, minnum-fmin-1, maxnum-fmax-1, powi-pown-16, scalbn-ldexp-6,
                lround-round-2, llround-round-2, lrint-rint-2, llrint-rint-2 ]).

math_function(intrinsic(Name), Device, Weight) :-
    once(math(Name, Device, Weight)).
math_function(external(Name, _), Device, Weight) :-
    (   atom_concat('gpupp_fallback::', Device, Name)
    ->  Weight = 4
    ;   ( Base = Name ; atom_concat(Base, f, Name) ),
        math(Base, Device, Weight)
    ->  true
    ).

%!  function_weight(+Callee, -Weight:integer) is semidet.
%!  is_pure_function(+Callee) is semidet.
function_weight(Callee, Weight) :-
    (   math_function(Callee, _, Known)
    ->  Weight = Known
    ;   is_output(Callee)
    ->  Weight = 10
    ;   memberchk(Callee-Weight, [external('gpupp::random_bits', _)-60, intrinsic(memcpy)-4])
    ).

is_pure_function(Callee) :-
    ( is_marker(Callee) -> true ; math_function(Callee, _, _) ).

%!  is_marker(+Callee) is semidet.
%
%   The reader calls it around a virtual call or a cast, and it gives its first argument.
is_marker(external(Name, _)) :-
    memberchk(Name, ['gpupp.class', 'gpupp.holder', 'gpupp.node', 'gpupp.view']).

%!  has_device_call(+Callee, +Arguments:list) is semidet.
has_device_call(Callee, Arguments) :-
    (   ( is_marker(Callee) ; is_output(Callee) ; memory_use(call(Callee, Arguments), void, _, _) )
    ->  true
    ;   findall(x, member(_, Arguments), Texts),
        ( Arguments = [Type-_|_], signed_type(Type, _) -> true ; Type = i32 ),
        device_call(Callee, Arguments, Type, Texts, _)
    ).

%!  device_call(+Callee, +Arguments:list, +Type:atom, +Texts:list, -Text) is semidet.
%
%   Text calls Callee with the Texts of Arguments, and gives a Type.
device_call(Callee, Arguments, Type, Texts, Text) :-
    (   arg(1, Callee, Name),
        special(Name, Arguments, Type, Texts, Found)
    ->  Text = Found
    ;   math_function(Callee, Device, _)
    ->  call_text(Device, Texts, Text)
    ).

call_text(Name, Arguments, [Name, '(', List, ')']) :-
    once(phrase(sequence(item, [', '], Arguments), List)).

item(Item) --> [Item].

special(fmuladd, _, _, [A, B, C], [A, ' * ', B, ' + ', C]).
special(Sqrt, _, f32, [A], ['gpupp_sqrt(', A, ')', need(library(rounded))]) :-
    memberchk(Sqrt, [sqrt, sqrtf]).
special(Pow, [_, _-real(_, Two)], _, [A, _], [A, ' * ', A]) :-
    memberchk(Pow, [pow, powf]),
    memberchk(Two, [0x40000000, 0x4000000000000000]).
special(abs, [_], _, [A], ['abs(', A, ')']).
special(Name, [_, _], Type, [A, B], [Function, '(', X, ', ', Y, ')']) :-
    memberchk(Name-Function-Sign, [smin-min-s, smax-max-s, umin-min-u, umax-max-u]),
    ( Sign == u -> maplist(unsigned, [Type, Type], [A, B], [X, Y]) ; X-Y = A-B ).
special(ctpop, _, _, [A], ['popcount(', A, ')']).
special(ctlz, _, _, [A|_], ['clz(', A, ')']).
special(cttz, _, Type, [A|_], ['popcount((', Name, ')(~', A, ' & (', U, ' - 1)))']) :-
    signed_type(Type, Name),
    unsigned(Type, A, U).
special(Name, [_], Type, [A], ['gpupp_', Name, '(', U, ') >> ', Spare]) :-
    memberchk(Name, [bswap, bitreverse]),
    unsigned(Type, A, U),
    type_bits(Type, Bits),
    Spare is 64 - Bits.
special(Name, [_, _, _], Type, [A, B, C], ['gpupp_', Name, '(', High, ', ', Low, ', ', C, ', ', Bits, ')']) :-
    memberchk(Name, [fshl, fshr]),
    maplist(unsigned, [Type, Type], [A, B], [High, Low]),
    type_bits(Type, Bits).
special('gpupp::random_bits', _, _, Texts, [Call, need(library(random))]) :-
    call_text(gpupp_random_bits, Texts, Call).

%!  constant_string(+Scene:dict, +Operand, -Bytes:list(integer)) is semidet.
%!  constant_bytes(+Scene:dict, +Operand, -Bytes:list(integer)) is semidet.
%
%   Bytes lie from Operand on: up to a zero, or to the end of the constant.
constant_string(Scene, Operand, Bytes) :-
    constant_bytes(Scene, Operand, All),
    once(append(Bytes, [0|_], All)).

constant_bytes(Scene, Operand, Bytes) :-
    targets(Scene, Operand, [at(table(Symbol), Offset, _)]),
    global(Scene, Symbol, table(_, _, _, All, _)),
    length(Skipped, Offset),
    append(Skipped, Bytes, All).
