:- module(gpupp_device_initialisers,
          [ initial_value/5,            % +Declared, +Initialiser, +Location, +Env, -Value
            default_value/4,            % +Type, +Location, +Env, -Value
            deduced_type/3,             % +Declared, +Value, -Type
            list_value/5,               % +Type, +Items, +Location, +Env, -Value
            constructed/5,              % +Type, +Arguments, +Location, +Env, -Value
            filled/5,                   % +Type, +Items, +Location, +Env, -Value
            aggregate_value/3,          % +Type, +Parts, -Value
            initialiser_code/2          % +Value, -Code
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(conversions).
:- use_module(environment).
:- use_module(errors).
:- use_module(expressions).
:- use_module(order).
:- use_module(overloads).
:- use_module(records).
:- use_module(types).
:- use_module(values).

/** <module> The first value of an object

The braces of C++ are spelled out in full for C: no brace is left out, and the
default initialisers and constructors of members are called.
*/

%!  initial_value(+Declared, +Initialiser, +Location:integer, +Env, -Value) is det.
%
%   Initialiser is syntax, and not `none`. The type of Value has `auto` and a
%   missing size filled in; for a reference it is a pointer.
initial_value(Declared, Initialiser, At, Env, Value) :-
    (   Initialiser = parens(Written, _)
    ->  with_arguments(Written, At, Env, deduced_and_constructed(Declared), Value)
    ;   expression(Initialiser, Env, Given),
        (   Declared == auto, Given = v([Item], list, _)
        ->  Source = Item
        ;   Source = Given
        ),
        deduced_type(Declared, Source, Type),
        converted(Type, Source, At, Env, Value)
    ).

deduced_and_constructed(Declared, Arguments, At, Env, Value) :-
    ( Arguments = [First] -> deduced_type(Declared, First, Type) ; Type = Declared ),
    constructed(Type, Arguments, At, Env, Value).

%!  deduced_type(+Declared, +Value, -Type) is det.
deduced_type(Declared, Value, Type) :-
    (   \+ has_auto(Declared)
    ->  Type = Declared
    ;   Declared = reference(_, Const)
    ->  Value = v(_, Referent, _),
        Type = reference(Referent, Const)
    ;   load(Value, v(_, Type, _))
    ).

%!  constructed(+Type, +Arguments:list, +Location:integer, +Env, -Value) is det.
%
%   The object `Type(Arguments)`.
constructed(Type, Arguments, At, Env, Value) :-
    (   Arguments = [Only],
        ( Type \= record(_, _) ; Only = v(_, From, _), same_type(From, Type) )
    ->  (   Type = reference(_, _)
        ->  converted(Type, Only, At, Env, Value)
        ;   explicitly_converted(Type, Only, At, Env, Value)
        )
    ;   Type = record(Id, _),
        constructors(Id, Functions),
        Functions \== [],
        construction(Functions, Type, Arguments, At, Env, Found)
    ->  Value = Found
    ;   ( Arguments == [] ; is_plain_aggregate(Type) )
    ->  filled(Type, Arguments, At, Env, Value)
    ;   mistake(At, "no constructor takes these arguments")
    ).

is_plain_aggregate(array(_, _)).
is_plain_aggregate(record(Id, _)) :- constructors(Id, []).

%!  list_value(+Type, +Items:list, +Location:integer, +Env, -Value) is det.
%
%   The object `Type{Items}`.
list_value(Type, Items, At, Env, Value) :-
    (   Type = array(Element, _), is_integer(Element), Items = [String], String = v(string(_), _, _)
    ->  converted(Type, String, At, Env, Value)
    ;   Type = array(_, _)
    ->  filled(Type, Items, At, Env, Value)
    ;   is_plain_aggregate(Type), \+ ( Items = [v(_, From, _)], same_type(From, Type) )
    ->  filled(Type, Items, At, Env, Value)
    ;   constructed(Type, Items, At, Env, Value)
    ).

%!  filled(+Type, +Items:list, +Location:integer, +Env, -Value) is det.
%
%   Items give the members of Type in order, whatever constructors it has.
filled(Type, Items, At, Env, Value) :-
    (   fill(Type, At-Env, Found, Items, [])
    ->  Value = Found
    ;   mistake(At, "these initialisers do not fit the type")
    ).

% Takes as many items as Type has room for.
fill(array(Element, Size), Place, Value) -->
    !,
    elements(Element, Size, 0, Count, Place, Parts),
    { Size == none -> Type = array(Element, Count) ; Type = array(Element, Size) },
    { aggregate_value(Type, Parts, Value) }.
fill(record(Id, Spaces), Place, Value) -->
    !,
    { Place = At-_, record_fields(Id, At, Spaces, Fields) },
    (   { is_union(Id) }
    ->  alternative(Fields, Id, Place, Parts)
    ;   fields(Fields, Id, Place, Parts)
    ),
    { aggregate_value(record(Id, Spaces), Parts, Value) }.
fill(Type, At-Env, Value) -->
    { integer_value(int, 0, Zero),
      (   Type = host(name(_))
      ->  Value = v(literal(Type, ['{0}']), Type, rvalue)
      ;   converted(Type, Zero, At, Env, Value)
      )
    }.

elements(Element, Size, Count0, Count, Place, Parts) -->
    (   { Count0 \== Size },
        part(Element, Place, Part)
    ->  { Parts = [Part|Rest], Count1 is Count0 + 1 },
        elements(Element, Size, Count1, Count, Place, Rest)
    ;   { Count = Count0, missing_elements(Element, Size, Count0, Place, Parts) }
    ).

missing_elements(Element, Size, Given, At-Env, Parts) :-
    (   ( Size == none ; Size == Given ; \+ has_defaults(Element) )
    ->  Parts = []
    ;   integer(Size)
    ->  Missing is Size - Given,
        length(Parts, Missing),
        list_value(Element, [], At, Env, Default),
        maplist(=(Default), Parts)
    ;   refuse(At, "the size of an array of objects with initialisers must be known to gpupp",
               "use a literal, a macro or a constexpr variable of a common block")
    ).

fields([], _, _, []) --> [].
fields([Field|Fields], Id, Place, [Part|Parts]) -->
    (   given_field(Field, Place, Given)
    ->  { Part = Given }
    ;   { missing_field(Field, Id, Place, Part) }
    ),
    fields(Fields, Id, Place, Parts).

given_field(field(Name, Stored, _), Place, Part) -->
    { declared_type(Stored, Type) },
    (   [designated(Name, Item)]
    ->  { Place = At-Env, converted(Type, Item, At, Env, Part) }
    ;   part(Type, Place, Part)
    ),
    { Stored = referent(Pointer) -> Place = At-_, arg(2, Part, Actual), link_types(Pointer, Actual, At) ; true }.

declared_type(referent(pointer(Type, _)), reference(Type, const)) :- !.
declared_type(Type, Type).

missing_field(field(_, Type, Default), Id, At-Env, Part) :-
    (   Default == none
    ->  list_value(Type, [], At, Env, Part)
    ;   elsewhere(Id, Env, Inside),
        initial_value(Type, Default, At, Inside, Part)
    ).

alternative(Fields, Id, Place, [v(['.', Member, ' = ', Code], Type, Category)]) -->
    (   [designated(Name, Item)]
    ->  { memberchk(field(Name, Type, _), Fields), Place = At-Env, converted(Type, Item, At, Env, Part) }
    ;   { Fields = [field(Name, Type, _)|_] },
        part(Type, Place, Part)
    ->  []
    ;   { Field = field(Name, Type, Default),
          ( member(Field, Fields), Default \== none -> true ; Fields = [Field|_] ),
          missing_field(Field, Id, Place, Part)
        }
    ),
    { device_name(Name, Member), initialiser_code(Part, Code), arg(3, Part, Category) }.

% An aggregate whose braces are left out takes several items.
part(Type, Place, Part, [Item|Items0], Items) :-
    Item = v(Code, From, _),
    (   is_plain_aggregate(Type),
        From \== list,
        \+ ( Type = record(_, _), same_type(From, Type) ),
        \+ ( Code = string(_), Type = array(Element, _), is_integer(Element) )
    ->  fill(Type, Place, Part, [Item|Items0], Items)
    ;   Place = At-Env,
        converted(Type, Item, At, Env, Part),
        Items = Items0
    ).

%!  aggregate_value(+Type, +Parts:list, -Value) is det.
aggregate_value(Type, Parts, v(literal(Type, ['{', List, '}']), Type, Category)) :-
    maplist(initialiser_code, Parts, Codes),
    ( Codes == [] -> List = '0' ; commas(Codes, List) ),
    derived_category(Parts, Category).

%!  initialiser_code(+Value, -Code) is det.
%
%   Code can follow the `=` of a declaration, or stand between braces.
initialiser_code(Value, Code) :-
    (   Value = v(literal(_, Braces), _, _)
    ->  Code = Braces
    ;   operand(2, Value, Code)
    ).

%!  default_value(+Type, +Location:integer, +Env, -Value) is semidet.
%
%   What `Type x;` holds. Fails if it is left uninitialised.
default_value(Type, At, Env, Value) :-
    has_defaults(Type),
    list_value(Type, [], At, Env, Value).

has_defaults(array(Type, _)) :-
    has_defaults(Type).
has_defaults(record(Id, _)) :-
    (   constructors(Id, [_|_])
    ->  true
    ;   record_fields(Id, 0, _, Fields),
        member(field(_, Type, Default), Fields),
        ( Default \== none ; has_defaults(Type) )
    ->  true
    ).
