:- module(gpupp_device_constants,
          [ common_constant/4,          % +Declaration, +Scope, +Location, -Value
            named_constant/3,           % +Name, +Initial, -Value
            host_constant/3,            % +Text, +Type, -Value
            macro_constant/3,           % +Name, +Location, -Value
            enumeration/4,              % +Id, +Location, -Type, -Enumerators
            constant_size/2,            % +Value, -Size
            table_definition/4          % ?Id, ?Name, ?Type, ?Code
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(lists), [member/2, numlist/3]).
:- use_module(library(gpupp), [macro_at/3]).
:- use_module('../c/literals', [floating_literal/3, integer_literal/3]).
:- use_module('../c/macros', [fallback_for_library/1]).
:- use_module(environment).
:- use_module(errors).
:- use_module(expressions).
:- use_module(initialisers).
:- use_module(names).
:- use_module(records).
:- use_module(scopes).
:- use_module(surroundings).
:- use_module(types).
:- use_module(values).

/** <module> Constants, tables and enums

A scalar constant is written out wherever it is used, and a table goes to
`__constant` memory. If OpenCL C cannot work out the initialiser, as when it
calls a function, the host supplies each scalar in it.
*/

%!  table_definition(?Id:integer, ?Name, ?Type, ?Code) is nondet.
%
%   What the code table(Id) stands for.
:- dynamic table_definition/4.

most_host_scalars(4096).

%!  common_constant(+Declaration, +Scope, +Location:integer, -Value) is det.
%
%   Value is that of a variable outside any function, used at Location.
common_constant(Declaration, Scope, At, Value) :-
    Declaration = variable(Name, Syntax, Initialiser, Specifiers, _),
    (   \+ is_const(Syntax),
        \+ memberchk(constexpr, Specifiers)
    ->  refuse(At, "'~w' is a variable that the host can change, so the device cannot see it"-[Name],
               "make it const, or list it in gpu<...> and pass it to the functions that need it")
    ;   remembered(constant(Scope, Name), At, constant(Name, Syntax, Initialiser, Scope, At), Value)
    ).

constant(Name, Syntax, Initialiser, Scope, At, Value) :-
    scope_environment(Scope, Env),
    resolve_type(Syntax, Env, Declared),
    (   Initialiser \== none,
        attempt(initial_value(Declared, Initialiser, At, Env, Initial))
    ->  Initial = v(_, Type, _)
    ;   Initial = none,
        Type = Declared
    ),
    host_name(Scope, Name, Text),
    (   ( holds_pointer(Type) ; Type = reference(_, _) )
    ->  refuse(At, "the constant '~w' holds a pointer, so the device cannot see it"-[Name],
               "make it an array, or an index into one")
    ;   Initial = v(_, _, constant(_))
    ->  named_constant(Name, Initial, Value)
    ;   Text \== none,
        most_host_scalars(Most),
        scalar_count(Type, Count),
        Count =< Most
    ->  from_host(Type, Text, Supplied),
        named_constant(Name, Supplied, Value)
    ;   refuse(At, "the value of '~w' cannot be worked out for the device"-[Name],
               "write its type and its values out, or pass it to the loop as a _global const array")
    ).

%!  named_constant(+Name, +Initial, -Value) is det.
%
%   Value is what a name for the constant Initial stands for.
named_constant(Name, Initial, Value) :-
    Initial = v(_, Type, _),
    (   is_aggregate(Type)
    ->  new_id(Id),
        initialiser_code(Initial, Code),
        assertz(table_definition(Id, Name, Type, Code)),
        Value = v(table(Id), Type, lvalue(space(constant, _)))
    ;   Value = Initial
    ).

scalar_count(array(Type, Size), Count) :-
    !,
    integer(Size),
    scalar_count(Type, Each),
    Count is Size * Each.
scalar_count(record(Id, _), Count) :-
    !,
    \+ is_union(Id),
    record_fields(Id, 0, _, Fields),
    foldl(add_field, Fields, 0, Count).
scalar_count(Type, 1) :-
    is_arithmetic(Type).

add_field(field(_, Type, _), Count0, Count) :-
    scalar_count(Type, Each),
    Count is Count0 + Each.

from_host(Type, Path, Value) :-
    (   Type = array(Element, Size)
    ->  Last is Size - 1,
        numlist(0, Last, Indexes),
        maplist(element_from_host(Element, Path), Indexes, Parts),
        aggregate_value(Type, Parts, Value)
    ;   Type = record(Id, _)
    ->  record_fields(Id, 0, _, Fields),
        maplist(field_from_host(Id, Path), Fields, Parts),
        aggregate_value(Type, Parts, Value)
    ;   host_constant(Path, Type, Value)
    ).

element_from_host(Type, Array, Index, Value) :-
    format(atom(Path), '~w[~d]', [Array, Index]),
    from_host(Type, Path, Value).

field_from_host(Id, Record, field(Name, Type, _), Value) :-
    (   in_library(Id),
        memberchk(Name-Accessor, [elements-'', re-'.real()', im-'.imag()'])
    ->  atom_concat(Record, Accessor, Path)
    ;   format(atom(Path), '~w.~w', [Record, Name])
    ),
    from_host(Type, Path, Value).

%!  host_constant(+Text:text, +Type, -Value) is det.
%
%   Value is that of the C++ expression Text at the loop.
host_constant(Text, Type, v(Code, Type, constant(unknown))) :-
    (   Type = enum(_, int)
    ->  Code = op(14, ['(int)', host_constant(Text)])
    ;   Type == double
    ->  Code = [needs(double), host_constant(Text)]
    ;   Code = host_constant(Text)
    ).

%!  macro_constant(+Name, +Location:integer, -Value) is semidet.
%
%   Name is in capitals and the input does not declare it. It is taken for a
%   macro of a system header or of the compiler's command line.
macro_constant(Name, At, v([macro(Name, At), Code], Type, Category)) :-
    atom(Name),
    upcase_atom(Name, Name),
    \+ downcase_atom(Name, Name),
    \+ declared_in_input(Name, _),
    (   library_macro(Name, Known),
        \+ ( macro_at(At, Name, macro(_, Tokens)), \+ is_double_literal(Tokens) )
    ->  Type = Known
    ;   format(atom(Text), '::std::decay_t<decltype(~w)>', [Name]),
        Type = host(name(Text))
    ),
    host_constant(Name, Type, v(Code, _, Category)).

library_macro(Name, double) :-
    fallback_for_library(Name).
library_macro(Name, Type) :-
    member(Prefix-Type, ['DBL_'-double, 'FLT_'-float, 'INT_'-int]),
    atom_concat(Prefix, Rest, Name),
    memberchk(Rest, ['MAX', 'MIN', 'EPSILON']).

is_double_literal([t(number, Text, _, _)]) :-
    \+ integer_literal(Text, _, _),
    floating_literal(Text, _, double).

%!  constant_size(+Value, -Size) is semidet.
constant_size(v(Code, _, constant(Value)), Size) :-
    (   integer(Value)
    ->  Size = Value
    ;   sub_code(host_constant(Text), Code)
    ->  Size = computed(Code, Text)
    ;   Size = computed(Code, none)
    ).

sub_code(Code, Code).
sub_code(Part, [macro(_, _), Code]) :- sub_code(Part, Code).
sub_code(Part, op(14, ['(', type(_), ')', Code])) :- sub_code(Part, Code).

%!  enumeration(+Id:integer, +Location:integer, -Type, -Enumerators:list) is det.
%
%   Enumerators are Name-Value pairs.
enumeration(Id, At, Type, Enumerators) :-
    remembered(enum(Id), At, enumeration(Id), Type-Enumerators).

enumeration(Id, Type-Enumerators) :-
    syntax(Id, enum(_, Scoped, Written, Syntax, _)),
    once(scope(Id, Parent, _)),
    scope_environment(Parent, Env),
    integer_value(int, -1, Before),
    foldl(enumerator, Syntax, Plain, Before-Env, _),
    (   Written \== none
    ->  resolve_type(Written, Env, Underlying)
    ;   Scoped == true
    ->  Underlying = int
    ;   member(Underlying, [int, uint, long, ulong]),
        \+ ( member(_-v(_, _, constant(Value)), Plain), integer(Value), \+ wrapped(Underlying, Value, Value) )
    ->  true
    ),
    Type = enum(Id, Underlying),
    maplist(typed_enumerator(Type), Plain, Enumerators).

enumerator(enumerator(Name, Written, At), Name-Value, Previous-Env0, Value-Env) :-
    (   Written == none
    ->  Expression = binary(+, translated(Previous, At), literal(number, '1L', At), At)
    ;   Expression = Written
    ),
    rvalue(Expression, Env0, Value),
    (   Value = v(_, _, constant(_))
    ->  bind(Name, value(Value), Env0, Env)
    ;   refuse(At, "the value of '~w' cannot be worked out for the device"-[Name],
               "give the value a name of its own with constexpr, and use that here")
    ).

typed_enumerator(Type, Name-Plain, Name-Value) :-
    cast_value(Type, Plain, Value).
