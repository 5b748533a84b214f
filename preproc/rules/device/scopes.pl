:- module(gpupp_device_scopes,
          [ new_scope/3,                % +Parent, +Kind, -Scope
            scope/3,                    % ?Scope, ?Parent, ?Kind
            enter/3,                    % +Level, +Scope0, -Scope
            declare/2,                  % +Scope, +Declaration
            declare/3,                  % +Scope, +Name, +Entry
            declared/3,                 % ?Name, ?Scope, ?Entry
            nominates/3,                % ?Scope, ?Name, ?Location
            declare_record/4,           % +Scope, +Record, +HostName, -Id
            syntax/2,                   % ?Id, ?Syntax
            host_name/3,                % +Scope, +Name, -Text
            in_library/1,               % +Scope
            new_id/1,                   % -Id
            remembered/4                % +Key, +Location, :Goal, -Value
          ]).
:- use_module(library(apply), [foldl/6, maplist/2]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module(errors).

/** <module> The declarations of the common blocks, by scope and name

They are filed once, as syntax, and serve every loop of the input. Nothing is
understood until a loop needs it, so a block may hold what only the host can
compile. An Entry is one of

  - namespace(Scope), record(Id), enum(Id), enumerator(Id), function(Id)
  - alias(Type), variable(Declaration), field, template(Id), using(Name, Location)
  - unparsed(Error)
  - known(Entity), such as a template's argument
*/

%!  scope(?Scope, ?Parent, ?Kind) is nondet.
%
%   Kind is namespace(Prefix) or record(HostName), with the C++ spelling or
%   `none`; enum; or block. A record or an enum is its own scope.

%!  declared(?Name, ?Scope, ?Entry) is nondet.
%!  nominates(?Scope, ?Name, ?Location) is nondet.
%
%   Scope declares Name, or says `using namespace Name`.

%!  syntax(?Id:integer, ?Syntax) is nondet.
%
%   The declaration of a record or an enum; for a function or a template,
%   generic(Scope, TemplateParameters, Declaration).
:- dynamic scope/3, declared/3, nominates/3, syntax/2.

:- dynamic memo/3, in_progress/1.

:- meta_predicate remembered(+, +, 1, -).

scope(std, none, namespace('::std::')).
scope(gpupp, none, namespace('::gpupp::')).

%!  new_id(-Id:integer) is det.
new_id(Id) :-
    flag(gpupp_device_id, Id, Id + 1).

%!  new_scope(+Parent, +Kind, -Scope) is det.
new_scope(Parent, Kind, Scope) :-
    new_id(Scope),
    assertz(scope(Scope, Parent, Kind)).

%!  in_library(+Scope) is semidet.
in_library(std) :- !.
in_library(Scope) :-
    scope(Scope, Parent, _),
    !,
    in_library(Parent).

%!  remembered(+Key, +Location:integer, :Goal, -Value) is semidet.
%
%   Value is a fresh copy of what call(Goal, Value) gave the first time. A
%   Goal that needs its own Value is refused at Location.
remembered(Key, At, Goal, Value) :-
    term_hash(Key, Hash),
    (   memo(Hash, Key, Found)
    ->  true
    ;   in_progress(Key)
    ->  refuse(At, "a declaration that refers to itself cannot be used on the device",
               "link objects by their indexes in an array, not by pointers")
    ;   setup_call_cleanup(asserta(in_progress(Key)),
                           once(call(Goal, Found)),
                           retractall(in_progress(Key))),
        assertz(memo(Hash, Key, Found))
    ),
    Value = Found.

%!  host_name(+Scope, +Name:atom, -Text) is det.
%
%   Text names the member Name of Scope anywhere in C++, or is `none`.
host_name(Scope, Name, Text) :-
    (   atom(Name),
        scope(Scope, _, Kind),
        (   Kind = namespace(Prefix)
        ;   Kind = record(Record), Record \== none, atom_concat(Record, ::, Prefix)
        )
    ->  atom_concat(Prefix, Name, Text)
    ;   Text = none
    ).

%!  enter(+Level, +Scope0, -Scope) is det.
%
%   Step into a level of surroundings/2.
enter(namespace(Name), Parent, Scope) :-
    !,
    (   declared(Name, Parent, namespace(Scope))
    ->  true
    ;   host_name(Parent, Name, Text),
        atom_concat(Text, ::, Prefix),
        new_scope(Parent, namespace(Prefix), Scope),
        declare(Parent, Name, namespace(Scope))
    ).
enter(class(Name), Parent, Scope) :-    % Of its members, only the static ones can be common.
    !,
    enter(namespace(Name), Parent, Scope).
enter(block(At), Parent, Scope) :-
    !,
    (   declared(block(At), Parent, namespace(Scope))
    ->  true
    ;   new_scope(Parent, namespace(''), Scope),
        declare(Parent, block(At), namespace(Scope))
    ).
enter(Using, Scope, Scope) :-
    declare(Scope, Using).

%!  declare(+Scope, +Name, +Entry) is det.
declare(Scope, Name, Entry) :-
    (   \+ \+ declared(Name, Scope, Entry)
    ->  true
    ;   assertz(declared(Name, Scope, Entry))
    ).

%!  declare(+Scope, +Declaration) is det.
declare(Scope, Declaration) :-
    once(file(Declaration, Scope)).

file(namespace(Name, Declarations, _), Parent) :-
    enter(namespace(Name), Parent, Scope),
    maplist(declare(Scope), Declarations).
file(namespace_alias(Name, Target, At), Scope) :-
    declare(Scope, Name, using(Target, At)).
file(using_namespace(Name, At), Scope) :-
    (   nominates(Scope, Name, At)
    ->  true
    ;   assertz(nominates(Scope, Name, At))
    ).
file(using(Name, At), Scope) :-
    (   Name = scoped(_, Last)
    ->  declare(Scope, Last, using(Name, At))
    ;   true
    ).
file(alias(Name, Type, _), Scope) :-
    (   Type = named(Name, _)                   % typedef struct S S;
    ->  true
    ;   declare(Scope, Name, alias(Type)),
        name_unnamed_record(Type, Name, Scope)
    ).
file(record(Name, Members, Specifiers, At), Scope) :-
    host_name(Scope, Name, Text),
    declare_record(Scope, record(Name, Members, Specifiers, At), Text, Id),
    declare(Scope, Name, record(Id)).
file(enum(Name, Scoped, Underlying, Enumerators, At), Scope) :-
    new_scope(Scope, enum, Id),
    assertz(syntax(Id, enum(Name, Scoped, Underlying, Enumerators, At))),
    declare(Scope, Name, enum(Id)),
    forall(( member(enumerator(Enumerator, _, _), Enumerators),
             ( Owner = Id ; Scoped == false, Owner = Scope )
           ),
           declare(Owner, Enumerator, enumerator(Id))).
file(variable(Name, Type, Initialiser, Specifiers, At), Scope) :-
    (   scope(Scope, _, record(_)),
        \+ memberchk(static, Specifiers)
    ->  declare(Scope, Name, field)
    ;   declare(Scope, Name, variable(variable(Name, Type, Initialiser, Specifiers, At)))
    ).
file(function(Name, Result, Parameters, Body, Specifiers, At), Scope) :-
    file_function([], function(Name, Result, Parameters, Body, Specifiers, At), Scope).
file(template(Parameters, Declaration, At), Scope) :-
    arg(1, Declaration, Name),
    (   specialised(Name, Primary)
    ->  Error = syntax(At, "a specialised template cannot run on the device",
                       ["use 'if constexpr' or an overload instead"]),
        declare(Scope, Primary, unparsed(Error))
    ;   Declaration = function(_, _, _, _, _, _)
    ->  (   Parameters == []
        ->  declare(Scope, template([], function(instance(Name, [])), At))
        ;   file_function(Parameters, Declaration, Scope)
        )
    ;   new_id(Id),
        assertz(syntax(Id, generic(Scope, Parameters, Declaration))),
        declare(Scope, Name, template(Id))
    ).
file(unparsed(Names, Error, _), Scope) :-
    forall(member(Name, Names), declare(Scope, Name, unparsed(Error))).
file(access(_, _), _).

specialised(instance(Primary, _), Primary).

name_unnamed_record(Type, Name, Scope) :-
    (   Type = named(anonymous(At), _),
        declared(anonymous(At), Scope, record(Id)),
        retract(scope(Id, Parent, record(none)))
    ->  host_name(Scope, Name, Text),
        assertz(scope(Id, Parent, record(Text)))
    ;   true
    ).

file_function(Generic0, function(Written, Result, Parameters0, Body, Specifiers, At), Scope0) :-
    (   owner(Written, Scope0, Scope, Name)
    ->  findall(Position, nth0(Position, Parameters0, _), Positions),
        foldl(name_auto, Positions, Parameters0, Parameters, Invented, []),
        append(Generic0, Invented, Generic),
        new_id(Id),
        assertz(syntax(Id, generic(Scope, Generic, function(Name, Result, Parameters, Body, Specifiers, At)))),
        declare(Scope, Name, function(Id))
    ;   true                                    % It belongs to a class that is not common.
    ).

owner(scoped(Outer, Name), Scope0, Scope, Name) :-
    !,
    owner(Outer, Scope0, Parent, Last),
    ( declared(Last, Parent, record(Scope)) ; declared(Last, Parent, namespace(Scope)) ).
owner(Name, Scope, Scope, Name).

% A parameter of type `auto` is one of a template. So is a pointer to a function,
% since the device has to know which one it calls.
name_auto(Position, variable(Name, Type0, Default, Specifiers, At), variable(Name, Type, Default, Specifiers, At)) -->
    (   { replace_auto(Type0, named(invented(Position), At), Type) }
    ->  [typename(invented(Position), none)]
    ;   { Type = Type0 }
    ).

replace_auto(builtin(auto), Named, Named).
replace_auto(pointer(function(_, _)), Named, Named).
replace_auto(reference(function(_, _)), Named, Named).
replace_auto(Type0, Named, Type) :-
    Type0 =.. [Wrapper, Inner0],
    memberchk(Wrapper, [const, volatile, global, pointer, reference]),
    replace_auto(Inner0, Named, Inner),
    Type =.. [Wrapper, Inner].

%!  declare_record(+Scope, +Record, +HostName, -Id) is det.
declare_record(Scope, Record, HostName, Id) :-
    Record = record(Name, Members, _, _),
    new_scope(Scope, record(HostName), Id),
    assertz(syntax(Id, Record)),
    declare(Id, Name, record(Id)),
    maplist(declare(Id), Members).
