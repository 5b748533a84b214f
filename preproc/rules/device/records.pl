:- module(gpupp_device_records,
          [ record_fields/4,            % +Id, +Location, -Spaces, -Fields
            record_alignment/2,         % +Id, -Bytes
            is_union/1,                 % +Id
            has_private_fields/1,       % +Id
            constructors/2,             % +Id, -Functions
            field_value/4,              % +Object, +Name, +Location, -Value
            storable/2,                 % +Type, +Location
            stored_type/2               % +Type, -Stored
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(environment).
:- use_module(errors).
:- use_module(expressions).
:- use_module(names).
:- use_module(scopes).
:- use_module(types).
:- use_module(values).

/** <module> Structs, classes and unions
*/

%!  record_fields(+Id:integer, +Location:integer, -Spaces:list, -Fields:list) is det.
%
%   Fields are field(Name, Type, DefaultInitialiser), and Spaces the variables
%   in their types. A reference's Type is referent(Pointer).
record_fields(Id, At, Spaces, Fields) :-
    remembered(record(Id), At, fields(Id), Spaces-Fields).

fields(Id, Spaces-Fields) :-
    syntax(Id, record(Name, Members, Specifiers, At)),
    plain_layout(Specifiers, At),
    scope_environment(Id, Env),
    foldl(field(Name, Env), Members, Fields, []),
    term_variables(Fields, Spaces).

field(_, Env, variable(Name, Syntax, Default, Specifiers, At), [field(Name, Type, Default)|Tail], Tail) :-
    \+ memberchk(static, Specifiers),
    !,
    plain_layout(Specifiers, At),
    (   memberchk(alignas(_), Specifiers)
    ->  refuse(At, "a member with alignas cannot be used on the device", "put alignas on the struct")
    ;   true
    ),
    resolve_type(Syntax, Env, Declared),
    storable(Declared, At),
    (   Declared = reference(Referent, _)
    ->  Type = referent(pointer(Referent, _))
    ;   Type = Declared
    ).
field(Record, _, function(Name, _, Parameters, Body, Specifiers, At), Tail, Tail) :-
    \+ memberchk(Body, [defaulted, deleted]),
    special(Name, Parameters, Specifiers, Record, What),
    !,
    refuse(At, "a class with ~w cannot be used on the device"-[What],
           "the device copies objects as plain bytes: use a struct without it").
field(_, _, unparsed([], Error, _), _, _) :-
    !,
    rethrow(Error).
field(_, _, _, Tail, Tail).

special(destructor, _, _, _, "a destructor").
special(_, _, Specifiers, _, "a virtual function") :-
    memberchk(virtual, Specifiers).
special(Name, [variable(_, reference(Type), _, _, _)], _, Record, "its own way of copying") :-
    memberchk(Name, [constructor, operator(=)]),
    memberchk(Type, [named(Record, _), const(named(Record, _))]).

plain_layout(Specifiers, At) :-
    (   memberchk(bit_field, Specifiers)
    ->  refuse(At, "a bit-field cannot be used on the device", "use a whole integer, with shifts and masks")
    ;   member(attribute(Attribute), Specifiers),
        memberchk(Attribute, [packed, '__packed__', aligned, '__aligned__', no_unique_address])
    ->  refuse(At, "the attribute '~w' gives a layout that the device does not share"-[Attribute],
               "leave it out; alignas on a struct is understood")
    ;   true
    ).

%!  storable(+Type, +Location:integer) is det.
%
%   Refuse a type of which the device can have no object.
storable(ldouble, At) :-
    !,
    refuse(At, "the device has no 'long double'", "use 'double'").
storable(function, At) :-
    !,
    refuse(At, "the device has no pointers to functions",
           "make the function's type a template parameter, or choose with a switch").
storable(Type, At) :-
    (   ( Type = pointer(Inner, _) ; Type = array(Inner, _) ; Type = reference(Inner, _) )
    ->  storable(Inner, At)
    ;   true
    ).

%!  stored_type(+Type, -Stored) is det.
%
%   Stored is the type that the device gives a field of Type.
stored_type(Type, Stored) :-
    (   Type = referent(Pointer)
    ->  Stored = Pointer
    ;   Stored = Type
    ).

%!  record_alignment(+Id:integer, -Bytes:integer) is det.
%
%   Bytes is what alignas asks for, or 1.
record_alignment(Id, Bytes) :-
    syntax(Id, record(_, _, Specifiers, At)),
    scope_environment(Id, Env),
    (   \+ memberchk(alignas(_), Specifiers)
    ->  Bytes = 1
    ;   memberchk(alignas(Operand), Specifiers),
        Operand \= type(_),
        rvalue(Operand, Env, v(_, _, constant(Bytes))),
        integer(Bytes)
    ->  true
    ;   refuse(At, "this alignment cannot be worked out for the device", "write it as a number")
    ).

%!  is_union(+Id:integer) is semidet.
is_union(Id) :-
    syntax(Id, record(_, _, Specifiers, _)),
    memberchk(union, Specifiers).

%!  has_private_fields(+Id:integer) is semidet.
has_private_fields(Id) :-
    syntax(Id, record(_, Members, Specifiers, _)),
    (   memberchk(class, Specifiers)
    ->  true
    ;   append(_, [access(Access, _)|_], Members),
        Access \== (public)
    ->  true
    ).

%!  constructors(+Id:integer, -Functions:list) is det.
%
%   Functions are the constructors that the user wrote a body for.
constructors(Id, Functions) :-
    findall(Function,
            ( declared(constructor, Id, function(Function)),
              syntax(Function, generic(_, _, function(_, _, _, Body, _, _))),
              \+ memberchk(Body, [defaulted, deleted])
            ),
            Functions).

%!  field_value(+Object, +Name:atom, +Location:integer, -Value) is det.
field_value(Object, Name, At, Value) :-
    Object = v(_, Record, Category),
    field_type(Record, Name, At, Type, Needs),
    stored_type(Type, Stored),
    device_name(Name, Member),
    operand(15, Object, Code0),
    (   Code0 = at_pointer(Pointer)
    ->  Code = [Needs, Pointer, ->, Member]
    ;   Code = [Needs, Code0, '.', Member]
    ),
    (   Category = lvalue(_)
    ->  field_or_referent(Type, v(Code, Stored, Category), Value)
    ;   Category = either(Goal)
    ->  field_or_referent(Type, v(Code, Stored, either(gpupp_device_records:field_of(Goal, Name, At))), Value)
    ;   Type = array(_, _)
    ->  temporary(Object, Copy),
        field_value(Copy, Name, At, Value)
    ;   field_or_referent(Type, v(Code, Stored, rvalue), Value)
    ).

field_of(Goal, Name, At, Lvalue) :-
    call(Goal, Object),
    field_value(Object, Name, At, Lvalue).

field_or_referent(Type, Field, Value) :-
    (   Type = referent(_)
    ->  load(Field, Pointer),
        dereferenced(Pointer, Value)
    ;   Value = Field
    ).

field_type(record(Id, Spaces), Name, At, Type, []) :-
    record_fields(Id, At, Spaces, Fields),
    memberchk(field(Name, Type, _), Fields),
    !.
field_type(host(How), Name, _, host(spelled(Format, [host(How)])), is_common_struct(host(How))) :-
    !,
    atomic_list_concat(['::std::remove_cv_t<decltype(::std::declval<~w>().', Name, ')>'], Format).
field_type(_, Name, At, _, _) :-
    mistake(At, "there is no member '~w' here"-[Name]).
