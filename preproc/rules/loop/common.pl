:- module(gpupp_loop_common,
          [ common_index/2,             % +Declarations, -Common
            declarations_of/3,          % +Name, +Common, -Declarations
            type_class/3,               % +Type, +Common, -Class
            unqualified/2,              % +Type, -Plain
            with_alias/3,               % +Alias, +Common0, -Common
            spelled_reference/3         % +Common, +Type, -Reference
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2, put_assoc/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(effects, [map_nodes/3]).

/** <module> What the analyses know of the common blocks

Declarations are found by the last part of their name. Where that gives more
than one, an analysis assumes nothing that does not hold for them all.

The _class_ of a type is integer(Bits, signed or unsigned), boolean,
floating(Type), array, pointer, auto, record(Name), or other(Name) for a type
that only the compiler knows.
*/

%!  common_index(+Declarations:list, -Common) is det.
common_index(Declarations, Common) :-
    foldl(entries, Declarations, Entries, []),
    keysort(Entries, Sorted),
    group_pairs_by_key(Sorted, Groups),
    list_to_assoc(Groups, Written),
    (   memberchk(_-alias(_, reference(_), _), Entries)
    ->  map_nodes(spelled_reference(Written), Written, Common)
    ;   Common = Written
    ).

%!  with_alias(+Alias, +Common0, -Common) is det.
%
%   Common also knows a `typedef` or `using` in a function.
with_alias(alias(Name, Type, At), Common0, Common) :-
    put_assoc(Name, Common0, [alias(Name, Type, At)], Common).

%!  spelled_reference(+Common, +Type, -Reference) is semidet.
%
%   Type is a name for the type Reference.
spelled_reference(Common, named(Name, _), reference(Target)) :-
    declarations_of(Name, Common, Declarations),
    memberchk(alias(_, reference(Target), _), Declarations).

entries(namespace(_, Declarations, _)) -->
    !,
    foldl(entries, Declarations).
entries(template(Parameters, Declaration, _)) -->
    !,
    foldl(template_entry, Parameters),
    entries(Declaration).
entries(record(Name, Members, Specifiers, At)) -->
    !,
    entry(Name, record(Name, Members, Specifiers, At)),
    aggregate_constructor(Members, At),
    foldl(member_entry, Members).
entries(enum(Name, _, _, Enumerators, _)) -->
    !,
    entry(Name, enum),
    foldl(entries, Enumerators).
entries(Declaration) -->
    { memberchk(Declaration, [function(_, _, _, none, _, _), using(_, _), using_namespace(_, _)]) },
    !.
entries(Declaration) -->
    { arg(1, Declaration, Name) },
    entry(Name, Declaration).

% Braces bind a member that is a reference, as a constructor would.
aggregate_constructor(Members, At) -->
    (   { memberchk(variable(_, reference(_), _, _, _), Members) }
    ->  { findall(Field, ( member(Field, Members), Field = variable(_, _, _, _, _) ), Fields) },
        entry(constructor, member(function(constructor, none, Fields, none, [], At)))
    ;   []
    ).

% It may hide a constant or a type of the same name.
template_entry(Parameter) -->
    { arg(1, Parameter, Name) },
    entry(Name, template_parameter).

member_entry(Member) -->
    (   { Member = template(_, Inner, _) }
    ->  member_entry(Inner)
    ;   { arg(1, Member, Name) },
        entry(Name, member(Member))
    ).

entry(Name, Declaration) -->
    { last_part(Name, Key) },
    [Key-Declaration].

last_part(scoped(_, Name), Key) :- !, last_part(Name, Key).
last_part(instance(Name, _), Key) :- !, last_part(Name, Key).
last_part(Key, Key).

%!  declarations_of(+Name, +Common, -Declarations:list) is det.
%
%   A member of a struct comes inside member/1.
declarations_of(Name, Common, Declarations) :-
    (   \+ is_library_name(Name),
        last_part(Name, Key),
        get_assoc(Key, Common, Found)
    ->  Declarations = Found
    ;   Declarations = []
    ).

is_library_name(instance(Name, _)) :- is_library_name(Name).
is_library_name(scoped(Scope, _)) :-
    (   memberchk(Scope, [std, scoped('', std), gpupp])
    ->  true
    ;   is_library_name(Scope)
    ).

%!  unqualified(+Type, -Plain) is det.
unqualified(Type, Plain) :-
    (   ( Type = const(Inner) ; Type = volatile(Inner) ; Type = global(Inner) )
    ->  unqualified(Inner, Plain)
    ;   Plain = Type
    ).

%!  type_class(+Type, +Common, -Class) is det.
type_class(Type, Common, Class) :-
    type_class(Type, Common, [], Class).

type_class(Type, Common, Seen, Class) :-
    unqualified(Type, Plain),
    (   plain_class(Plain, Common, Seen, Found)
    ->  Class = Found
    ;   Class = other(Plain)
    ).

plain_class(builtin(Name), _, _, Class) :- builtin_class(Name, Class).
plain_class(array(_, _), _, _, array).
plain_class(pointer(_), _, _, pointer).
plain_class(reference(Type), Common, Seen, Class) :- type_class(Type, Common, Seen, Class).
plain_class(named(Name, _), Common, Seen, Class) :-
    declarations_of(Name, Common, Declarations),
    last_part(Name, Key),
    (   Declarations == [],
        standard_class(Key, Standard)
    ->  Class = Standard
    ;   memberchk(record(_, _, _, _), Declarations)
    ->  Class = record(Key)
    ;   Declarations = [alias(_, Type, _)],
        \+ memberchk(Key, Seen)
    ->  type_class(Type, Common, [Key|Seen], Class)
    ;   Class = other(Name)
    ).

builtin_class(bool, boolean).
builtin_class(auto, auto).
builtin_class(float, floating(float)).
builtin_class(double, floating(double)).
builtin_class(ldouble, floating(ldouble)).
builtin_class(char, integer(8, signed)).
builtin_class(schar, integer(8, signed)).
builtin_class(uchar, integer(8, unsigned)).
builtin_class(short, integer(16, signed)).
builtin_class(ushort, integer(16, unsigned)).
builtin_class(int, integer(32, signed)).
builtin_class(uint, integer(32, unsigned)).
builtin_class(long, integer(64, signed)).
builtin_class(llong, integer(64, signed)).
builtin_class(ulong, integer(64, unsigned)).
builtin_class(ullong, integer(64, unsigned)).

standard_class(Name, integer(Bits, Sign)) :-
    atom(Name),
    (   memberchk(Name-Sign, [size_t-unsigned, ssize_t-signed, ptrdiff_t-signed])
    ->  Bits = 64
    ;   (   atom_concat(uint, Rest, Name)
        ->  Sign = unsigned
        ;   atom_concat(int, Rest, Name),
            Sign = signed
        ),
        memberchk(Rest-Bits, ['8_t'-8, '16_t'-16, '32_t'-32, '64_t'-64, ptr_t-64, max_t-64])
    ).
