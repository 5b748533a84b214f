:- module(gpupp_device_dependent,
          [ for_each_struct/5           % +Operands, +Location, +Env, :Call, -Value
          ]).
:- use_module(library(apply), [convlist/3, foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module(environment).
:- use_module(errors).
:- use_module(names, [root/2]).
:- use_module(types).
:- use_module(unit, [plain_record/3]).
:- use_module(values).

/** <module> Calls that depend on which struct a template parameter is

The call is translated for each common struct that it suits, and the device's
compiler picks. That compiler checks the other cases too, so each of them casts
the operands to its own struct.
*/

:- meta_predicate for_each_struct(+, +, +, 2, -).

%!  for_each_struct(+Operands:list, +Location:integer, +Env, :Call, -Value) is semidet.
%
%   Value is that of call(Call, Operands, Value), where an operand has a type
%   that only the host knows. Fails if no struct suits in its place.
for_each_struct(Operands, At, Env, Call, v([is_one_of(Host, Structs), Code], Type, rvalue)) :-
    env_scope(Env, Scope),
    root(Scope, Unit),
    findall(Struct, plain_record(Unit, At, Struct), Possible),
    member(v(_, Host, _), Operands),
    Host = host(_),
    convlist(case(Host, Operands, At, Call), Possible, Cases),
    reverse(Cases, [_-Last|Others]),
    !,
    pairs_keys(Cases, Structs),
    foldl(choice(Host), Others, Last, Chosen),
    Chosen = v(_, Type, _),
    operand(15, Chosen, Code).

case(Host, Operands, At, Call, Struct, Struct-Value) :-
    maplist(as_struct(Host, Struct, At), Operands, Supposed),
    attempt(call(Call, Supposed, Result)),
    load(Result, Value),
    Value = v(_, Type, _),
    \+ holds_pointer(Type).

as_struct(Host, Struct, At, Value, Supposed) :-
    (   Value = v(_, Type, _), Type == Host
    ->  address(Value, At, Address),
        Address = v(_, pointer(_, Space), _),
        cast_value(pointer(Struct, Space), Address, Pointer),
        dereferenced(Pointer, Supposed)
    ;   Supposed = Value
    ).

choice(Host, Struct-v(Then, ThenType, _), v(Else, ElseType, _), v(Code, Type, rvalue)) :-
    Code = [ '__builtin_choose_expr(__builtin_types_compatible_p(', type(Host), ', ', type(Struct), '), (',
             weighed(0, Then), '), (', Else, '))'
           ],
    (   same_type(ThenType, ElseType)
    ->  Type = ElseType
    ;   Type = host(spelled('::std::conditional_t<::gpupp::detail::is_one_of<~w, ~w>, ~w, ~w>',
                            [Host, Struct, ThenType, ElseType]))
    ).
