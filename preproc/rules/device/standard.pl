:- module(gpupp_device_standard,
          [ standard_entity/4,          % +Name, +How, +Location, -Entity
            gpupp_entity/2,             % +Name, -Entity
            standard_instance/3,        % +Generic, +Arguments, -Entity
            limit_entity/3,             % +Name, +Type, -Entity
            number_entity/2,            % +Name, -Entity
            folds_a_list/1              % +Function
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(gpupp), [text_span/2, source_tokens/2]).
:- use_module('../c/parser').
:- use_module(builtins).
:- use_module(constants).
:- use_module(math, [is_opencl_only/1]).
:- use_module(scopes).
:- use_module(standard_source).
:- use_module(surroundings).
:- use_module(templates, [host_argument/2]).
:- use_module(types).

/** <module> The part of the namespaces std and gpupp that the device has
*/

%!  standard_entity(+Name, +How:oneof([std,plain]), +Location:integer, -Entity) is semidet.
%
%   How is `plain` for a name without `std::`. Whether that is allowed there is
%   for the host compiler to say.
standard_entity(Name, How, At, Entity) :-
    (   standard_type(Name, Type)
    ->  Entity = type(Type)
    ;   special(Name, Special)
    ->  Entity = Special
    ;   atom(Name), sub_atom(Name, 0, _, _, is_), ( sub_atom(Name, _, _, 0, '_v') ; How == std ; Name == is_same )
    ->  Entity = trait(Name)
    ;   atom(Name), is_builtin(std, Name),
        \+ ( is_opencl_only(Name), declares_function(At, Name, _, _) )
    ->  Entity = functions([builtin(Name, How)], [])
    ;   standard_source(Name, Text),
        \+ ( How == plain, declares_function(At, Name, _, _) )
    ->  remembered(standard(Name), At, load(Name, Text), Entity)
    ).

special(numeric_limits, numeric_limits).
special(numbers, numbers).
special('NULL', value(v('0', null, rvalue))).

standard_type(size_t, ulong).
standard_type(ssize_t, long).
standard_type(ptrdiff_t, long).
standard_type(intptr_t, long).
standard_type(uintptr_t, ulong).
standard_type(intmax_t, long).
standard_type(uintmax_t, ulong).
standard_type(int8_t, schar).
standard_type(uint8_t, uchar).
standard_type(int16_t, short).
standard_type(uint16_t, ushort).
standard_type(int32_t, int).
standard_type(uint32_t, uint).
standard_type(int64_t, long).
standard_type(uint64_t, ulong).
standard_type(uint, uint).
standard_type(ushort, ushort).
standard_type(ulong, ulong).
standard_type(char16_t, ushort).
standard_type(char32_t, uint).
standard_type(Name, host(name(Text))) :-
    atom(Name),
    once(( member(Start, [int_fast, uint_fast, int_least, uint_least, float_t, double_t]),
           sub_atom(Name, 0, _, _, Start),
           sub_atom(Name, _, _, 0, '_t')
         )),
    atom_concat(::, Name, Text).

load(Name, Text, Entity) :-
    text_span(Text, Span),
    source_tokens(Span, Tokens),
    parse_declarations(Tokens, [template(pair), template(array), template(complex)], Declarations),
    maplist(declare(std), Declarations),
    (   declared(Name, std, template(Id))
    ->  Entity = template(Id)
    ;   findall(Id, declared(Name, std, function(Id)), Ids),
        Entity = functions(Ids, [])
    ).

%!  gpupp_entity(+Name, -Entity) is semidet.
gpupp_entity(Name, functions([builtin(Name, std)], [])) :-
    atom(Name),
    is_builtin(gpupp, Name).

%!  folds_a_list(+Function) is semidet.
%
%   Function takes `{a, b, c}` for nested calls.
folds_a_list(Id) :-
    ( declared(min, std, function(Id)) ; declared(max, std, function(Id)) ),
    !.

%!  standard_instance(+Generic, +Arguments:list, -Entity) is semidet.
standard_instance(numeric_limits, [type(Type)], limits(Type)).
standard_instance(trait(Name), Arguments, answer(Value)) :-
    \+ sub_atom(Name, _, _, 0, '_v'),
    !,
    atom_concat(Name, '_v', Variable),
    standard_instance(trait(Variable), Arguments, value(Value)).
standard_instance(trait(Name), Arguments, value(Value)) :-
    maplist(host_argument, Arguments, Texts),
    atomic_list_concat(Texts, ', ', List),
    format(atom(Text), '(::std::~w<~w>)', [Name, List]),
    host_constant(Text, bool, Value).
standard_instance(number_template(Name), [type(Type)], value(Value)) :-
    host_type(Type, Host),
    format(atom(Text), '::std::numbers::~w<~w>', [Name, Host]),
    host_constant(Text, Type, Value).

%!  limit_entity(+Name:atom, +Type, -Entity) is semidet.
%
%   A member of std::numeric_limits<Type>.
limit_entity(Name, Type, Entity) :-
    host_type(Type, Host),
    (   memberchk(Name, [min, max, lowest, epsilon, infinity, quiet_NaN, denorm_min])
    ->  format(atom(Text), '(::std::numeric_limits<~w>::~w)()', [Host, Name]),
        host_constant(Text, Type, Value),
        Entity = constant_function(Value)
    ;   memberchk(Name-Member, [ digits-int, digits10-int, max_exponent-int, min_exponent-int,
                                 max_exponent10-int, min_exponent10-int, max_digits10-int, radix-int,
                                 is_signed-bool, is_integer-bool, is_iec559-bool, has_infinity-bool, has_quiet_NaN-bool
                               ]),
        format(atom(Text), '::std::numeric_limits<~w>::~w', [Host, Name]),
        host_constant(Text, Member, Value),
        Entity = value(Value)
    ).

%!  number_entity(+Name:atom, -Entity) is det.
%
%   A member of std::numbers.
number_entity(Name, Entity) :-
    (   sub_atom(Name, _, _, 0, '_v')
    ->  Entity = number_template(Name)
    ;   atom_concat('::std::numbers::', Name, Text),
        host_constant(Text, double, Value),
        Entity = value(Value)
    ).
