:- module(gpupp_device_values,
          [ integer_value/3,            % +Type, +Integer, -Value
            operand/3,                  % +Floor, +Value, -Code
            load/2,                     % +Value, -Loaded
            lvalue/3,                   % +Value, +Location, -Lvalue
            is_lvalue/1,                % +Value
            address/3,                  % +Value, +Location, -Pointer
            temporary/2,                % +Value, -Lvalue
            dereferenced/2,             % +Pointer, -Lvalue
            cast_value/3,               % +Type, +Loaded, -Value
            link_types/3,               % +Type1, +Type2, +Location
            parameter_space/3,          % +Kind, +Number, -Space
            space_roots/2,              % +Space, -Numbers
            space_kind/2,               % +Space, -Kind
            derived_category/2,         % +Values, -Category
            commas/2                    % +Codes, -Code
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(errors).
:- use_module(tagged).
:- use_module(types).

/** <module> Translated expressions

A value is v(Code, Type, Category). Category is

  - rvalue
  - constant(Integer), or constant(unknown) for another constant of OpenCL C
  - lvalue(Space), whose Code names the object without reading it
  - either(Goal): an lvalue in C++ that is none in C, such as `c ? a : b`. Code
    reads it, and call(Goal, Lvalue) gives the other form.

Code is described in emit.pl. It binds like a postfix expression, unless it is
op(Precedence, Code).
*/

%!  parameter_space(+Kind:atom, +Number:integer, -Space) is det.
%
%   Space is that of one mention of the loop's parameter Number. When two
%   spaces unify, each may be part of the other's parameters.
parameter_space(Kind, Number, space(Kind, Roots)) :-
    put_attr(Roots, gpupp_device_values, [Number]).

attr_unify_hook(Numbers, Other) :-
    (   get_attr(Other, gpupp_device_values, More)
    ->  ord_union(Numbers, More, All),
        put_attr(Other, gpupp_device_values, All)
    ;   var(Other)
    ).

%!  space_roots(+Space, -Numbers:list) is det.
%!  space_kind(+Space, -Kind:atom) is det.
%
%   What is known of Space in the end. A pointer that is only ever null is private.
space_roots(Space, Numbers) :-
    (   nonvar(Space),
        arg(2, Space, Roots),
        ( get_attr(Roots, gpupp_device_values, Found) ; nonvar(Roots), Found = Roots )
    ->  Numbers = Found
    ;   Numbers = []
    ).

space_kind(Space, Kind) :-
    (   nonvar(Space)
    ->  arg(1, Space, Kind)
    ;   Kind = private
    ).

%!  link_types(+Type1, +Type2, +Location:integer) is det.
%
%   Values pass between the two types, so their pointers share spaces.
%
%   @throws mixed_memories if they cannot; see tagged.pl.
link_types(pointer(First, Space), pointer(Second, Other), At) :-
    !,
    link_spaces(Space, Other),
    link_types(First, Second, At).
link_types(array(First, _), array(Second, _), At) :-
    !,
    link_types(First, Second, At).
link_types(record(Id, Spaces), record(Id, Others), _) :-
    !,
    maplist(link_spaces, Spaces, Others).
link_types(First, Second, At) :-
    (   ( holds_pointer(First) ; holds_pointer(Second) )
    ->  refuse(At, "an object that holds a pointer cannot change its type on the device",
               "use the object as the type that it has")
    ;   true
    ).

link_spaces(Space, Other) :-
    ( Space = Other -> true ; throw(mixed_memories) ).

%!  integer_value(+Type, +Integer:integer, -Value) is det.
%
%   Value is the constant Integer, converted to the arithmetic Type.
integer_value(Type, Integer, Value) :-
    (   wrapped(Type, Integer, Wrapped)
    ->  promoted(Type, Promoted),
        integer_code(Promoted, Wrapped, Code),
        Value = v(Code, Type, constant(Wrapped))
    ;   once(( member(Wide, [int, long, ulong]), wrapped(Wide, Integer, Integer) )),
        integer_code(Wide, Integer, Code),
        Value = v(op(14, ['(', type(Type), ')', Code]), Type, constant(unknown))
    ).

integer_code(Type, Integer, Code) :-
    scalar(Type, _, Bytes, Name),
    memberchk(Name-Suffix, [int-'', uint-'U', long-'L', ulong-'UL']),
    (   Integer >= 0
    ->  Code = [Integer, Suffix]
    ;   Integer =:= -(1 << (8 * Bytes - 1))
    ->  Above is Integer + 1,
        Code = ['(', Above, Suffix, ' - 1)']
    ;   Code = ['(', Integer, Suffix, ')']
    ).

%!  operand(+Floor:integer, +Value, -Code) is det.
%
%   Code is that of Value, in parentheses if it binds less than Floor.
operand(Floor, v(Code0, _, _), Code) :-
    (   Code0 = op(Precedence, _),
        Precedence < Floor
    ->  Code = ['(', Code0, ')']
    ;   Code = Code0
    ).

%!  commas(+Codes:list, -Code) is det.
commas([], []).
commas([Code|Codes], [Code|Rest]) :-
    (   Codes == []
    ->  Rest = []
    ;   Rest = [', '|More],
        commas(Codes, More)
    ).

%!  derived_category(+Values:list, -Category) is det.
%
%   That of arithmetic on Values, if its result is not worked out here.
derived_category(Values, Category) :-
    (   member(v(_, _, Other), Values),
        Other \= constant(_)
    ->  Category = rvalue
    ;   Category = constant(unknown)
    ).

%!  load(+Value, -Loaded) is det.
%
%   Read an lvalue, or let an array decay.
load(v(Code, Type, Category), Loaded) :-
    load(Category, Type, Code, Loaded).

load(lvalue(Space), Type, Code, Loaded) :-
    !,
    (   Type = array(Element, _)
    ->  pointer_value(Code, Element, Space, Loaded)
    ;   accessed(read, v(Code, Type, lvalue(Space)), [], [], Read),
        (   Type = enum(_, int)         % The frame may have declared it unsigned.
        ->  Loaded = v(op(14, ['(int)', Read]), Type, rvalue)
        ;   Loaded = v(Read, Type, rvalue)
        )
    ).
load(either(Goal), Type, Code, Loaded) :-
    !,
    (   Type = array(_, _)
    ->  call(Goal, Lvalue),
        load(Lvalue, Loaded)
    ;   Loaded = v(Code, Type, rvalue)
    ).
load(Category, Type, Code, v(Code, Type, Category)).

%!  is_lvalue(+Value) is semidet.
is_lvalue(v(_, _, lvalue(_))).
is_lvalue(v(_, _, either(_))).

%!  lvalue(+Value, +Location:integer, -Lvalue) is det.
lvalue(Value, At, Lvalue) :-
    (   Value = v(_, _, lvalue(_))
    ->  Lvalue = Value
    ;   Value = v(_, _, either(Goal))
    ->  call(Goal, Lvalue)
    ;   mistake(At, "this is not a variable that can be changed")
    ).

%!  address(+Value, +Location:integer, -Pointer) is det.
%
%   A value that is no lvalue is put in a temporary first.
address(Value, At, Result) :-
    (   is_lvalue(Value)
    ->  lvalue(Value, At, v(Code, Type, lvalue(Space)))
    ;   temporary(Value, v(Code, Type, lvalue(Space)))
    ),
    (   Code = at_pointer(Pointer)
    ->  Address = Pointer
    ;   Address = op(14, [&, Code])
    ),
    pointer_value(Address, Type, Space, Result).

%!  temporary(+Value, -Lvalue) is det.
temporary(Value, v(at_pointer(Pointer), Type, lvalue(space(private, _)))) :-
    Value = v(_, Type, _),
    operand(2, Value, Code),
    Name = temporary(_, Type),
    Pointer = ['(', Name, ' = ', Code, ', &', Name, ')'].

%!  dereferenced(+Pointer, -Lvalue) is semidet.
dereferenced(Given, v(at_pointer(Code), Type, lvalue(Space))) :-
    untagged(Given, Pointer),
    Pointer = v(_, pointer(Type, Space), _),
    operand(15, Pointer, Code).

%!  cast_value(+Type, +Loaded, -Value) is det.
%
%   Convert as a cast of C does.
cast_value(Type, Loaded, Value) :-
    Loaded = v(Code0, From, Category0),
    (   same_type(From, Type)
    ->  Value = v(Code0, Type, Category0)
    ;   Category0 = constant(Integer),
        integer(Integer),
        is_arithmetic(Type)
    ->  integer_value(Type, Integer, Value)
    ;   operand(14, Loaded, Code1),
        derived_category([Loaded], Category),
        (   Type == float, Category \== rvalue
        ->  Code = folded(Code1)
        ;   Code = Code1
        ),
        Value = v(op(14, ['(', type(Type), ')', Code]), Type, Category)
    ).
