:- module(gpupp_device_names,
          [ lookup/4,                   % +Name, +Location, +Env, -Entity
            entity/4,                   % +Name, +Location, +Env, -Entity
            members/4,                  % +Scope, +Name, +Location, -Entity
            owner_of/3,                 % +Name, +Scope, -Owner
            root/2,                     % +Scope, -Root
            sees_std/2,                 % +Env, +Location
            resolve_type/3,             % +Syntax, +Env, -Type
            entity_type/3,              % +Entity, +Location, -Type
            is_const/1,                 % +Syntax
            unknown_name/2              % +Name, +Location
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../c/tree', [descendant/2, location/2, node_text/2]).
:- use_module(constants).
:- use_module(environment).
:- use_module(errors).
:- use_module(expressions).
:- use_module(records).
:- use_module(scopes).
:- use_module(standard).
:- use_module(surroundings).
:- use_module(templates).
:- use_module(types).
:- use_module(values).

/** <module> What names and written types stand for

An Entity is one of

  - value(Value), type(Type), record(Id), namespace(Scope), template(Id)
  - functions(Functions, TemplateArguments): each an Id or builtin(Name, How),
    where How is `std` if the name is surely std's and `plain` if not
  - field(Record, Name)
  - parameter(Number, Shape, Type, DeviceName), of the loop
  - limits(Type) for std::numeric_limits, `numbers` for std::numbers, and
    answer(Value) for a trait such as std::is_same<A, B>
*/

%!  entity(+Name, +Location:integer, +Env, -Entity) is det.
%!  lookup(+Name, +Location:integer, +Env, -Entity) is semidet.
%
%   For an unknown name, entity/4 reports the error and lookup/4 fails.
entity(Name, At, Env, Entity) :-
    (   lookup(Name, At, Env, Found)
    ->  Entity = Found
    ;   unknown_name(Name, At)
    ).

lookup(Name, _, Env, Entity) :-
    local_key(Name, Key),
    local(Env, Key, Found),
    !,
    Entity = Found.
lookup(scoped(Outer, Name), At, Env, Entity) :-
    !,
    (   Outer == ''
    ->  env_scope(Env, Scope),
        root(Scope, Root),
        ( members(Root, Name, At, Found) -> Entity = Found ; library_entity(Name, At, Entity) )
    ;   qualifier(Outer, At, Env, Owner),
        inside(Owner, Name, At, Entity)
    ).
lookup(instance(Name, Written), At, Env, Entity) :-
    !,
    lookup(Name, At, Env, Generic),
    maplist(template_argument(Env), Written, Arguments),
    instance(Generic, Arguments, At, Entity).
lookup(Name, At, Env, Entity) :-
    env_scope(Env, Scope),
    outward(Scope, Name, At, Entity).

% The types of the loop's parameters are bound under their text.
local_key(Name, Key) :-
    (   ( Name = scoped(_, _) ; Name = instance(_, _) )
    ->  node_text(name(Name), Key)
    ;   Key = Name
    ).

% A variable does not hide a namespace or a class before `::`.
qualifier(Name, At, Env, Owner) :-
    lookup(Name, At, Env, Found),
    (   ( Found = value(_) ; Found = parameter(_, _, _, _) )
    ->  env_scope(Env, Scope),
        outward(Scope, Name, At, Owner)
    ;   Owner = Found
    ).

%!  root(+Scope, -Root) is det.
root(Scope, Root) :-
    once(scope(Scope, Parent, _)),
    ( Parent == none -> Root = Scope ; root(Parent, Root) ).

outward(none, Name, At, Entity) :-
    !,
    \+ is_hidden(At, Name),
    library_entity(Name, At, Entity).
outward(Scope, Name, At, Entity) :-
    (   members(Scope, Name, At, Found)
    ->  Entity = Found
    ;   once(scope(Scope, Parent, _)),
        outward(Parent, Name, At, Entity)
    ).

library_entity(Name, At, Entity) :-
    (   memberchk(Name, [std, gpupp])
    ->  Entity = namespace(Name)
    ;   standard_entity(Name, plain, At, Entity)
    ).

%!  owner_of(+Name:atom, +Scope, -Owner) is semidet.
%
%   Owner is the nearest scope that declares Name, seen from Scope.
owner_of(Name, Scope, Owner) :-
    nominated([Scope], [], Scopes),
    (   member(Found, Scopes),
        declared(Name, Found, _)
    ->  Owner = Found
    ;   once(scope(Scope, Parent, _)),
        Parent \== none,
        owner_of(Name, Parent, Owner)
    ).

inside(namespace(Scope), Name, At, Entity) :- members(Scope, Name, At, Entity).
inside(record(Id), Name, At, Entity) :- members(Id, Name, At, Entity).
inside(type(record(Id, _)), Name, At, Entity) :- members(Id, Name, At, Entity).
inside(type(enum(Id, _)), Name, At, Entity) :- members(Id, Name, At, Entity).
inside(answer(Value), value, _, value(Value)).
inside(limits(Type), Name, _, Entity) :- limit_entity(Name, Type, Entity).
inside(numbers, Name, _, Entity) :- number_entity(Name, Entity).

%!  members(+Scope, +Name, +Location:integer, -Entity) is semidet.
%
%   Look in Scope and in the namespaces that it nominates.
members(std, Name, At, Entity) :-
    !,
    standard_entity(Name, std, At, Entity).
members(gpupp, Name, _, Entity) :-
    !,
    gpupp_entity(Name, Entity).
members(Scope, Name, At, Entity) :-
    nominated([Scope], [], Scopes),
    findall(Owner-Entry, ( member(Owner, Scopes), declared(Name, Owner, Entry) ), Entries),
    (   Entries \== []
    ->  (   memberchk(_-unparsed(Error), Entries)
        ->  rethrow(Error)
        ;   foldl(add_entry(Name, At), Entries, none, Entity),
            Entity \== none
        )
    ;   memberchk(gpupp, Scopes),
        gpupp_entity(Name, Entity)
    ).

nominated([], Scopes, Scopes).
nominated([Scope|Queue], Seen, Scopes) :-
    (   memberchk(Scope, Seen)
    ->  nominated(Queue, Seen, Scopes)
    ;   findall(Other, ( nominates(Scope, Name, _), namespace_named(Name, Scope, Other) ), Others),
        append(Queue, Others, Longer),
        nominated(Longer, [Scope|Seen], Scopes)
    ).

namespace_named(gpupp, _, gpupp) :- !.
namespace_named(scoped(Outer, Name), Scope, Namespace) :-
    !,
    ( Outer == '' -> root(Scope, Parent) ; namespace_named(Outer, Scope, Parent) ),
    declared(Name, Parent, namespace(Namespace)).
namespace_named(Name, Scope, Namespace) :-
    (   declared(Name, Scope, namespace(Found))
    ->  Namespace = Found
    ;   once(scope(Scope, Parent, _)),
        namespace_named(Name, Parent, Namespace)
    ).

% Functions add up. Otherwise the later entry wins: it may define an earlier one.
add_entry(Name, At, Scope-Entry, Entity0, Entity) :-
    (   Entry = variable(variable(_, _, none, _, _)),
        findall(x, declared(Name, Scope, variable(_)), [_, _|_])
    ->  Entity = Entity0
    ;   entry_entity(Entry, Scope, Name, At, Found)
    ->  (   Entity0 = functions(Earlier, _), Found = functions(Later, Arguments)
        ->  append(Earlier, Later, All),
            sort(All, Functions),
            Entity = functions(Functions, Arguments)
        ;   Entity = Found
        )
    ;   Entity = Entity0
    ).

entry_entity(known(Entity), _, _, _, Entity).
entry_entity(namespace(Scope), _, _, _, namespace(Scope)).
entry_entity(record(Id), _, _, _, record(Id)).
entry_entity(template(Id), _, _, _, template(Id)).
entry_entity(function(Id), _, _, _, functions([Id], [])).
entry_entity(field, Record, Name, _, field(Record, Name)).
entry_entity(enum(Id), _, _, At, type(Type)) :-
    enumeration(Id, At, Type, _).
entry_entity(enumerator(Id), _, Name, At, value(Value)) :-
    enumeration(Id, At, _, Enumerators),
    memberchk(Name-Value, Enumerators).
entry_entity(alias(Syntax), Scope, Name, At, type(Type)) :-
    scope_environment(Scope, Env),
    remembered(alias(Scope, Name), At, resolve_type(Syntax, Env), Type).
entry_entity(variable(Declaration), Scope, _, At, value(Value)) :-
    common_constant(Declaration, Scope, At, Value).
entry_entity(using(Name, At), Scope, _, _, Entity) :-
    scope_environment(Scope, Env),
    remembered(using(Scope, Name), At, lookup(Name, At, Env), Entity).

%!  sees_std(+Env, +Location:integer) is semidet.
%
%   `using namespace std` surely holds at Location.
sees_std(Env, At) :-
    env_scope(Env, Scope),
    nominates_std(Scope, At).

nominates_std(Scope, At) :-
    (   ( Scope == std ; nominates(Scope, std, Where), comes_before(Where, At) )
    ->  true
    ;   once(scope(Scope, Parent, _)),
        nominates_std(Parent, At)
    ).

%!  unknown_name(+Name, +Location:integer) is det.
unknown_name(Name, At) :-
    node_text(name(Name), Text),
    (   Name == this
    ->  refuse(At, "'this' is neither a parameter nor common",
               "copy the members that the loop needs to local variables, and list those in gpu<...>")
    ;   ( Name = scoped(std, Last) -> true ; Last = Name ),
        substitute(Last, WayOut)
    ->  refuse(At, "'~w' cannot be used on the device"-[Text], WayOut)
    ;   sub_string(Text, 0, _, _, "std::")
    ->  refuse(At, "'~w' cannot be used on the device"-[Text],
               "write what it does in a common block, or do it before or after the loop")
    ;   refuse(At, "'~w' is neither a parameter of the gpu loop nor declared in a common block"-[Text],
               "list a variable in gpu<...>; put a function, a type or a constant between \c
                '#pragma plan common begin' and '#pragma plan common end'")
    ).

substitute(Name, "use gpupp::random_uniform(seed, i, draw), which does not depend on the order of iterations") :-
    memberchk(Name, [rand, drand48, mt19937, mt19937_64]).
substitute(Name, "use assert, or record the failure in an array or a reduction and act on it after the loop") :-
    memberchk(Name, [exit, abort]).
substitute(Name, "use an array of fixed size, or a _local parameter") :-
    memberchk(Name, [malloc, calloc, alloca]).

%!  entity_type(+Entity, +Location:integer, -Type) is semidet.
entity_type(type(Type), _, Type).
entity_type(record(Id), At, record(Id, Spaces)) :-
    record_fields(Id, At, Spaces, _).

%!  is_const(+Syntax) is semidet.
%
%   An object of this written type cannot change.
is_const(const(_)).
is_const(volatile(Type)) :- is_const(Type).
is_const(global(Type)) :- is_const(Type).
is_const(array(Type, _)) :- is_const(Type).

%!  resolve_type(+Syntax, +Env, -Type) is det.
%
%   Syntax is a type of the syntax tree, or resolved(Type).
resolve_type(resolved(Type), _, Type).
resolve_type(builtin(Builtin), _, Builtin).
resolve_type(const(Syntax), Env, Type) :- resolve_type(Syntax, Env, Type).
resolve_type(volatile(Syntax), Env, Type) :- resolve_type(Syntax, Env, Type).
resolve_type(global(Syntax), Env, Type) :- resolve_type(Syntax, Env, Type).
resolve_type(function(_, _), _, function).
resolve_type(pointer(Syntax), Env, pointer(Type, _)) :-
    resolve_type(Syntax, Env, Type).
resolve_type(reference(Syntax), Env, Reference) :-
    resolve_type(Syntax, Env, Type),
    (   Type = reference(_, _)
    ->  Reference = Type
    ;   is_const(Syntax)
    ->  Reference = reference(Type, const)
    ;   Reference = reference(Type, mutable)
    ).
resolve_type(array(Syntax, Extent), Env, array(Type, Size)) :-
    resolve_type(Syntax, Env, Type),
    array_size(Extent, Env, Size).
resolve_type(decltype(Expression), Env, Type) :-
    expression(Expression, Env, v(Code, Found, Category)),
    fresh_type(Found, Fresh),
    (   Category = lvalue(_),
        ( Code = at_pointer(_) ; Expression = index(_, _, _) )
    ->  Type = reference(Fresh, mutable)
    ;   Type = Fresh
    ).
resolve_type(named(Name, At), Env, Type) :-
    entity(Name, At, Env, Entity),
    (   entity_type(Entity, At, Found)
    ->  fresh_type(Found, Type)
    ;   Entity = template(_)
    ->  refuse(At, "the arguments of a class template are not deduced on the device", "write them out")
    ;   node_text(name(Name), Text),
        mistake(At, "'~w' is not a type"-[Text])
    ).

array_size(none, _, none) :- !.
array_size(Extent, Env0, Size) :-
    findall(Name, ( descendant(Extent, id(Name, _)), is_constant_parameter(Env0, Name) ), Names),
    foldl(bind_constant, Names, Env0, Env),
    rvalue(Extent, Env, Value),
    (   constant_size(Value, Found)
    ->  Size = Found
    ;   location(Extent, At),
        refuse(At, "the size of an array on the device must be a constant",
               "use a literal, a macro or a constexpr variable of a common block, or a _local parameter")
    ).

% A constant of the host's that is listed as a parameter. The compiler confirms that it is one.
is_constant_parameter(Env, Name) :-
    local(Env, Name, parameter(_, value, _, _)),
    looks_constant(Name).

bind_constant(Name, Env0, Env) :-
    format(atom(Text), '::gpupp::detail::array_size<(~w)>', [Name]),
    host_constant(Text, long, Value),
    bind(Name, value(Value), Env0, Env).
