:- module(gpupp_device_types,
          [ scalar/4,                   % ?Type, ?Class, ?Bytes, ?DeviceName
            is_arithmetic/1,            % +Type
            is_integer/1,               % +Type
            is_floating/1,              % +Type
            is_aggregate/1,             % +Type
            promoted/2,                 % +Type, -Promoted
            common_type/3,              % +Left, +Right, -Type
            wrapped/3,                  % +Type, +Integer, -Value
            fresh_type/2,               % +Type, -Fresh
            type_key/2,                 % +Type, -Key
            same_type/2,                % +Type1, +Type2
            has_auto/1,                 % +Type
            holds_pointer/1,            % +Type
            host_part/2,                % +Type, -HostType
            host_type/2                 % +Type, -Text
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module('../c/tree', [builtin_words/2]).
:- use_module(scopes).

/** <module> The types of C++ as the translation knows them

  - void, null, and the scalars of scalar/4
  - enum(Id, Underlying), record(Id, Spaces), callable(Functions)
  - pointer(Type, Space), array(Type, Size)
  - host(How): a type that only the C++ compiler knows. How is name(Text),
    spelled(Format, Types), or sum(Types) for the result of arithmetic.

A Size is an integer or computed(Code, HostText). A Space is space(Kind, Roots),
where Kind is private, global or constant and Roots tells which parameters of
the loop it may be part of. Spaces are variables until unification settles
them, and a record lists those of its pointers. `const` is the host's to check.

A declaration may also have reference(Type, Const) and `auto`.
*/

%!  scalar(?Type:atom, ?Class:atom, ?Bytes:integer, ?DeviceName:atom) is nondet.
scalar(bool, unsigned, 1, bool).
scalar(char, either, 1, char).
scalar(schar, signed, 1, char).
scalar(uchar, unsigned, 1, uchar).
scalar(short, signed, 2, short).
scalar(ushort, unsigned, 2, ushort).
scalar(int, signed, 4, int).
scalar(uint, unsigned, 4, uint).
scalar(long, signed, 8, long).
scalar(ulong, unsigned, 8, ulong).
scalar(llong, signed, 8, long).
scalar(ullong, unsigned, 8, ulong).
scalar(float, floating, 4, float).
scalar(double, floating, 8, double).

%!  is_arithmetic(+Type) is semidet.
%!  is_integer(+Type) is semidet.
%!  is_floating(+Type) is semidet.
%!  is_aggregate(+Type) is semidet.
%
%   A host type counts as arithmetic, but not as an integer or as floating.
is_arithmetic(host(_)) :- !.
is_arithmetic(enum(_, _)) :- !.
is_arithmetic(Type) :- scalar(Type, _, _, _).

is_integer(enum(_, _)) :- !.
is_integer(Type) :- scalar(Type, Class, _, _), Class \== floating.

is_floating(Type) :- scalar(Type, floating, _, _).

is_aggregate(array(_, _)).
is_aggregate(record(_, _)).

%!  promoted(+Type, -Promoted) is det.
promoted(enum(_, Underlying), Promoted) :-
    !,
    promoted(Underlying, Promoted).
promoted(host(How), host(sum(Types))) :-
    !,
    terms(host(How), Types).
promoted(Type, Promoted) :-
    (   scalar(Type, _, Bytes, _), Bytes < 4
    ->  Promoted = int
    ;   Promoted = Type
    ).

terms(host(sum(Types)), Types) :- !.
terms(Type, [Type]).

%!  common_type(+Left, +Right, -Type) is det.
%
%   The usual arithmetic conversions.
common_type(Left0, Right0, Type) :-
    promoted(Left0, Left),
    promoted(Right0, Right),
    (   ( Left == double ; Right == double )
    ->  Type = double
    ;   ( Left = host(_) ; Right = host(_) )
    ->  maplist(terms, [Left, Right], [First, Second]),
        append(First, Second, Both),
        findall(Term, ( member(Term, Both), Term \== int ), Terms),
        sort(Terms, Types),
        Type = host(sum(Types))
    ;   msort([Left, Right], [llong, ulong])
    ->  Type = ullong
    ;   Order = [int, uint, long, ulong, llong, ullong, float],
        once(nth0(LeftRank, Order, Left)),
        once(nth0(RightRank, Order, Right)),
        ( LeftRank > RightRank -> Type = Left ; Type = Right )
    ).

%!  wrapped(+Type, +Integer:integer, -Value:integer) is semidet.
%
%   Value is Integer converted to an integer Type, if the host has no say in it.
wrapped(enum(_, Underlying), Integer, Value) :-
    !,
    wrapped(Underlying, Integer, Value).
wrapped(bool, Integer, Value) :-
    !,
    Value is abs(sign(Integer)).
wrapped(Type, Integer, Value) :-
    scalar(Type, Class, Bytes, _),
    Modulus is 1 << (8 * Bytes),
    Low is Integer mod Modulus,
    (   ( Class == unsigned ; Low < Modulus // 2 )
    ->  Class \== floating,
        Value = Low
    ;   Class == signed,
        Value is Low - Modulus
    ).

%!  fresh_type(+Type, -Fresh) is det.
%
%   Fresh is Type with nothing known of its spaces.
fresh_type(pointer(Type, _), pointer(Fresh, _)) :- !, fresh_type(Type, Fresh).
fresh_type(array(Type, Size), array(Fresh, Size)) :- !, fresh_type(Type, Fresh).
fresh_type(reference(Type, Const), reference(Fresh, Const)) :- !, fresh_type(Type, Fresh).
fresh_type(record(Id, Spaces), record(Id, Fresh)) :- !, maplist(anything, Spaces, Fresh).
fresh_type(Type, Type).

anything(_, _).

%!  type_key(+Type, -Key) is det.
%
%   Key is ground, and equal for types that are one type in C++.
type_key(Type, Key) :-
    fresh_type(Type, Key),
    numbervars(Key, 0, _).

%!  same_type(+Type1, +Type2) is semidet.
same_type(First, Second) :-
    (   First == Second
    ->  true
    ;   compound(First),
        type_key(First, Key),
        type_key(Second, Other),
        Key == Other
    ).

%!  has_auto(+Type) is semidet.
has_auto(auto).
has_auto(pointer(Type, _)) :- has_auto(Type).
has_auto(reference(Type, _)) :- has_auto(Type).

%!  holds_pointer(+Type) is semidet.
holds_pointer(pointer(_, _)).
holds_pointer(record(_, [_|_])).
holds_pointer(array(Type, _)) :- holds_pointer(Type).

%!  host_part(+Type, -HostType) is semidet.
%
%   Type is a host type, or points to one.
host_part(host(How), host(How)).
host_part(pointer(Type, _), Host) :- host_part(Type, Host).
host_part(array(Type, _), Host) :- host_part(Type, Host).
host_part(reference(Type, _), Host) :- host_part(Type, Host).

%!  host_type(+Type, -Text:atom) is semidet.
%
%   Text spells Type in C++, or a type with the same layout. Fails for a
%   record that has no name there.
host_type(host(name(Text)), Text) :- !.
host_type(host(spelled(Format, Types)), Text) :-
    !,
    maplist(host_type, Types, Texts),
    format(atom(Text), Format, Texts).
host_type(host(sum(Types)), Text) :-
    !,
    maplist(host_type, Types, Texts),
    atomic_list_concat(Texts, ', ', List),
    format(atom(Text), '::gpupp::detail::Sum<~w>', [List]).
host_type(enum(_, Underlying), Text) :- !, host_type(Underlying, Text).
host_type(record(Id, _), Text) :- !, once(scope(Id, _, record(Text))), Text \== none.
host_type(pointer(_, _), 'void*') :- !.
host_type(array(Type, Size), Text) :-
    !,
    host_type(Type, Element),
    ( Size = computed(_, Count) -> Count \== none ; Count = Size ),
    format(atom(Text), '::gpupp::detail::ArrayOf<~w, ~w>', [Element, Count]).
host_type(Type, Text) :-
    scalar(Type, _, _, _),
    builtin_words(Type, Text).
