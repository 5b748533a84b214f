:- module(gpupp_device_conversions,
          [ converted/5,                % +Type, +Value, +Location, +Env, -Converted
            explicitly_converted/5,     % +Type, +Value, +Location, +Env, -Converted
            scalar_value/4,             % +Value, +Location, +Env, -Scalar
            truth/4,                    % +Value, +Location, +Env, -Truth
            conversion_rank/3           % +Type, +Value, -Rank
          ]).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [member/2]).
:- use_module(environment).
:- use_module(errors).
:- use_module(functions).
:- use_module(initialisers).
:- use_module(names).
:- use_module(records).
:- use_module(scopes).
:- use_module(types).
:- use_module(values).

/** <module> Conversions between types

Whether C++ allows a conversion is for the host compiler to say. These only
have to do the same as it does where it agrees.
*/

%!  converted(+Type, +Value, +Location:integer, +Env, -Converted) is det.
%
%   Converted initialises an object of Type, whose spaces it settles. For a
%   reference it is a pointer.
converted(Type, Value, At, Env, Converted) :-
    (   convert(Type, Value, At, Env, Found)
    ->  Converted = Found
    ;   mistake(At, "this value does not convert to the type that is needed")
    ).

convert(reference(Type, Const), Value, At, Env, Pointer) :-
    !,
    (   is_lvalue(Value),
        Value = v(_, Actual, _),
        ( Const == mutable ; same_type(Type, Actual) ; Type = array(_, _) ),
        address(Value, At, Pointer)
    ->  link_types(Type, Actual, At)
    ;   Type = array(_, _)
    ->  refuse(At, "the device cannot bind a reference to an array that has no name", "declare the array first")
    ;   converted(Type, Value, At, Env, Copy),
        address(Copy, At, Pointer)
    ).
convert(Type, v(Items, list, _), At, Env, Converted) :-
    !,
    list_value(Type, Items, At, Env, Converted).
convert(array(Element, Size), v(string(Bytes), _, _), At, Env, Converted) :-
    !,
    findall(Item, ( ( member(Byte, Bytes) ; Byte = 0 ), integer_value(char, Byte, Item) ), Items),
    list_value(array(Element, Size), Items, At, Env, Converted).
convert(Type, Value, At, Env, Converted) :-
    load(Value, Loaded),
    Loaded = v(Code, From, Category),
    (   same_type(From, Type)
    ->  link_types(From, Type, At),
        Converted = v(Code, Type, Category)
    ;   From = record(_, _),
        conversion_function(From, Type, Function)
    ->  call_member(Function, Value, At, Env, Result),
        converted(Type, Result, At, Env, Converted)
    ;   Type = record(Id, _), From \= host(_)
    ->  constructors(Id, [_|_]),
        constructed(Type, [Value], At, Env, Converted)
    ;   ( Type = record(_, _) ; From = record(_, _) )
    ->  ( Type = host(_) ; From = host(_) ),
        ( Type = host(_) -> Host = Type ; Host = From ),
        operand(15, Loaded, Same),
        Converted = v([is_common_struct(Host), Same], Type, rvalue)
    ;   scalar_conversion(Type, Loaded, At, Converted)
    ).

scalar_conversion(Type, Loaded, At, Converted) :-
    Loaded = v(_, From, Category),
    (   Type = pointer(_, _)
    ->  (   From = pointer(_, _)
        ->  link_types(From, Type, At),
            cast_value(Type, Loaded, Converted)
        ;   ( From == null ; Category == constant(0) )
        ->  Converted = v(op(14, ['(', type(Type), ')0']), Type, rvalue)
        ;   From = callable(_)
        ->  storable(function, At)
        )
    ;   is_arithmetic(Type),
        ( is_arithmetic(From) ; Type == bool, From = pointer(_, _) )
    ->  cast_value(Type, Loaded, Converted)
    ).

% The operator that converts a record to Type, or else its only one.
conversion_function(record(Id, _), Type, Function) :-
    scope_environment(Id, Env),
    findall(Result-Found,
            ( declared(conversion(Written), Id, function(Found)),
              attempt(resolve_type(Written, Env, Result))
            ),
            Functions),
    (   member(Result-Function, Functions),
        same_type(Result, Type)
    ->  true
    ;   Type \= record(_, _),
        exclude(is_explicit, Functions, [_-Function])
    ).

is_explicit(_-Function) :-
    syntax(Function, generic(_, _, function(_, _, _, _, Specifiers, _))),
    memberchk(explicit, Specifiers).

%!  explicitly_converted(+Type, +Value, +Location:integer, +Env, -Converted) is det.
explicitly_converted(Type, Value, At, Env, Converted) :-
    storable(Type, At),
    load(Value, Loaded),
    Loaded = v(_, From, Category),
    (   Type == void
    ->  operand(14, Value, Code),
        Converted = v(op(14, ['(void)', Code]), void, rvalue)
    ;   Type = reference(Referent, Const)
    ->  (   is_lvalue(Value),
            ( Const == mutable ; \+ is_arithmetic(Referent) )
        ->  address(Value, At, Address),
            converted(pointer(Referent, _), Address, At, Env, Pointer)
        ;   converted(Type, Value, At, Env, Pointer)
        ),
        dereferenced(Pointer, Converted)
    ;   ( Type = pointer(_, _), is_arithmetic(From), Category \== constant(0)
        ; From = pointer(_, _), is_arithmetic(Type), Type \== bool
        )
    ->  refuse(At, "an address as a number means something else on the device",
               "use an index, or the difference of two pointers")
    ;   converted(Type, Value, At, Env, Converted)
    ).

%!  scalar_value(+Value, +Location:integer, +Env, -Scalar) is semidet.
%
%   Scalar is Value as the operand of a built-in operator.
scalar_value(Value, At, Env, Scalar) :-
    load(Value, Loaded),
    Loaded = v(Code, Type, Category),
    (   Type = record(_, _)
    ->  conversion_function(Type, none, Function),
        call_member(Function, Value, At, Env, Result),
        load(Result, Scalar)
    ;   Type = host(name(_)), Category == rvalue
    ->  (   Code = op(Precedence, Inner)
        ->  Scalar = v(op(Precedence, [is_number(Type), Inner]), Type, rvalue)
        ;   Scalar = v([is_number(Type), Code], Type, rvalue)
        )
    ;   ( is_arithmetic(Type) ; Type = pointer(_, _) ; Type == null )
    ->  Scalar = Loaded
    ).

%!  truth(+Value, +Location:integer, +Env, -Truth) is det.
%
%   OpenCL C does not take a floating-point number for a condition.
truth(Value, At, Env, Truth) :-
    Value = v(_, Type, _),
    (   is_integer(Type)
    ->  load(Value, Truth)
    ;   converted(bool, Value, At, Env, Truth)
    ).

%!  conversion_rank(+Type, +Value, -Rank) is semidet.
%
%   How well Value suits a parameter of Type: 0 exactly, 1 by promotion, 2 by
%   another standard conversion, 3 by the user's; `unsure` if the host decides.
conversion_rank(reference(Type, Const), Value, Rank) :-
    !,
    Value = v(_, From, _),
    (   likeness(Type, From, Found)
    ->  once(( Const == const ; is_lvalue(Value) )),
        Rank = Found
    ;   Const == const,
        conversion_rank(Type, Value, Rank)
    ).
conversion_rank(Type, v(Items, list, _), Rank) :-
    !,
    (   is_aggregate(Type) -> Rank = 3
    ;   Items = [Item] -> conversion_rank(Type, Item, Rank)
    ;   Items == [], Rank = 0
    ).
conversion_rank(Type, v(_, Actual, Category), Rank) :-
    ( Actual = array(Element, _) -> From = pointer(Element, _) ; From = Actual ),
    once(rank(Type, From, Category, Rank)).

rank(Type, From, _, Rank) :- likeness(Type, From, Rank).
rank(Type, From, _, Rank) :-
    scalar(Type, _, _, _),
    is_arithmetic(From),
    \+ ( From = enum(Id, _), syntax(Id, enum(_, true, _, _, _)) ),
    (   ( promoted(From, Type) ; From = enum(_, Type) ; From-Type == float-double )
    ->  Rank = 1
    ;   Rank = 2
    ).
rank(pointer(void, _), pointer(_, _), _, 2).
rank(pointer(_, _), From, Category, 2) :- ( From == null ; Category == constant(0) ).
rank(pointer(function, _), callable(_), _, 0).
rank(bool, pointer(_, _), _, 2).
rank(record(Id, _), From, _, 3) :-
    constructors(Id, Functions),
    member(Function, Functions),
    \+ is_explicit(_-Function),
    syntax(Function, generic(_, _, function(_, _, [variable(_, Written, _, _, _)|Others], _, _, _))),
    \+ memberchk(variable(_, _, none, _, _), Others),
    scope_environment(Id, Env),
    (   attempt(resolve_type(Written, Env, Declared))
    ->  ( Declared = reference(Parameter, _) -> true ; Parameter = Declared ),
        ( same_type(Parameter, From) ; is_arithmetic(Parameter), is_arithmetic(From) )
    ;   true
    ).
rank(Type, record(Id, Spaces), _, 3) :-
    conversion_function(record(Id, Spaces), Type, Function),
    \+ is_explicit(_-Function).

likeness(Type, From, Rank) :-
    (   same_type(Type, From)
    ->  Rank = 0
    ;   may_be_same(Type, From)
    ->  Rank = unsure
    ).

may_be_same(host(_), Type) :- Type \= pointer(_, _), Type \= array(_, _), Type \== list.
may_be_same(Type, host(_)) :- Type \= pointer(_, _).
may_be_same(pointer(First, _), pointer(Second, _)) :- may_be_same(First, Second).
may_be_same(array(First, Size), array(Second, Other)) :-
    \+ ( integer(Size), integer(Other), Size =\= Other ),
    likeness(First, Second, _).
