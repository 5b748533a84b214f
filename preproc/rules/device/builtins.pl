:- module(gpupp_device_builtins,
          [ is_builtin/2,               % ?Namespace, +Name
            builtin_call/6,             % +Name, +How, +Arguments, +Location, +Env, -Value
            syntactic_builtin/5         % +Name, +Arguments, +Location, +Env, -Value
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(gpupp), [source_position/4]).
:- use_module(constants).
:- use_module(conversions).
:- use_module(environment).
:- use_module(errors).
:- use_module(expressions).
:- use_module(math).
:- use_module(names).
:- use_module(printf).
:- use_module(tagged).
:- use_module(types).
:- use_module(values).

/** <module> Library functions that are built into OpenCL C or into runtime/kernels
*/

%!  is_builtin(?Namespace:oneof([std,gpupp]), +Name:atom) is semidet.
is_builtin(Namespace, Name) :-
    (   ( is_math(Name) ; memberchk(Name, [printf, assert, offsetof, nan, nanf, move, '__builtin_expect']) ; bit_function(Name, _, _)
        ; integer_macro(Name, _)
        )
    ->  Namespace = std
    ;   ( atomic_function(Name) ; random_function(Name, _) )
    ->  Namespace = gpupp
    ).

atomic_function(atomic_add).
atomic_function(atomic_min).
atomic_function(atomic_max).

random_function(random_bits, ullong).
random_function(random_uniform, double).

integer_macro(Name, int) :- memberchk(Name, ['INT8_C', 'UINT8_C', 'INT16_C', 'UINT16_C', 'INT32_C']).
integer_macro('UINT32_C', uint).
integer_macro('INT64_C', long).
integer_macro('UINT64_C', ulong).
integer_macro('INTMAX_C', long).
integer_macro('UINTMAX_C', ulong).

% The type that the argument is converted to, or `own`.
bit_function(popcount, own, popcount).
bit_function(countl_zero, own, clz).
bit_function(countr_zero, own, gpupp_trailing_zeros).
bit_function(Name, Type, Device) :-
    atom_concat('__builtin_', Rest, Name),
    member(Base-Device, [popcount-popcount, clz-clz, ctz-gpupp_trailing_zeros]),
    atom_concat(Base, Suffix, Rest),
    memberchk(Suffix-Type, [''-uint, l-ulong, ll-ullong]).

%!  syntactic_builtin(+Name:atom, +Arguments:list, +Location:integer, +Env, -Value) is semidet.
%
%   Those that need the syntax of their arguments.
syntactic_builtin(assert, [Test], At, Env, v(Code, void, rvalue)) :-
    condition(Test, Env, Truth),
    operand(2, Truth, Condition),
    host_constant('GPUPP_ASSERTIONS', bool, v(Enabled, _, _)),
    source_position(At, _, Line, _),
    Code = [needs(assertions), '(', Enabled, ' ? gpupp_assert(', Condition, ', ', Line, ') : (void)0)'].
syntactic_builtin(offsetof, [id(Name, _), id(Member, _)], At, Env, v(Code, ulong, constant(unknown))) :-
    resolve_type(named(Name, At), Env, Type),
    device_name(Member, Field),
    Code = op(14, ['(ulong)__builtin_offsetof(', type(Type), ', ', Field, ')']).
syntactic_builtin(nan, [_], _, _, v(op(14, [needs(double), '(double)NAN']), double, rvalue)).
syntactic_builtin(nanf, [_], _, _, v('NAN', float, rvalue)).
syntactic_builtin(printf, [Format|Written], At, Env, Value) :-
    expressions([Format|Written], Env, [Text|Arguments]),
    printf_call(Text, Arguments, At, Env, Value).

%!  builtin_call(+Name:atom, +How, +Arguments:list, +Location:integer, +Env, -Value) is semidet.
builtin_call(Name, How, Arguments, At, Env, Value) :-
    is_math(Name),
    !,
    math_call(Name, How, Arguments, At, Env, Value).
builtin_call(move, _, [Value], _, _, Value).
builtin_call('__builtin_expect', _, [Argument, _], At, Env, Value) :-
    converted(long, Argument, At, Env, Value).
builtin_call(Name, _, [Argument], At, Env, Value) :-
    integer_macro(Name, Type),
    converted(Type, Argument, At, Env, Value).
builtin_call(Name, _, [Argument], At, Env, v(op(14, Code), int, rvalue)) :-
    bit_function(Name, Wanted, Device),
    ( Wanted == own -> Argument = v(_, Type, _) ; Type = Wanted ),
    converted(Type, Argument, At, Env, Bits),
    operand(14, Bits, Operand),
    ( Device == gpupp_trailing_zeros -> Library = library(math) ; Library = [] ),
    Code = [Library, '(int)', Device, '((', type(Type), ')', Operand, ')', cost(2)].
builtin_call(Name, _, [Where, Amount], At, Env, v(Code, void, rvalue)) :-
    atomic_function(Name),
    (   load(Where, Pointer),
        dereferenced(Pointer, Found)
    ->  Target = Found
    ;   lvalue(Where, At, Target)
    ),
    Target = v(_, Type, _),
    converted(Type, Amount, At, Env, Converted),
    operand(14, Converted, Operand),
    accessed(atomic, Target, [gpupp_, Name, '(&'], [', (', type(Type), ')', Operand, ')'], Call),
    Code = [library(atomic), Call, cost(16)].
builtin_call(Name, _, Arguments, At, Env, v(Code, Type, rvalue)) :-
    random_function(Name, Type),
    Arguments = [_, _, _],
    maplist(counter(At, Env), Arguments, Codes),
    commas(Codes, List),
    ( Type == double -> Needs = needs(double) ; Needs = [] ),
    Code = [library(random), Needs, gpupp_, Name, '(', List, ')', cost(64)].

counter(At, Env, Argument, Code) :-
    converted(ullong, Argument, At, Env, Value),
    operand(2, Value, Code).
