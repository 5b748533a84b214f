:- module(gpupp_device_unit,
          [ common_unit/2,              % +Blocks, -Unit
            unit_names/2,               % +Unit, -Known
            unit_declarations/3,        % +Unit, +View, -Declarations
            state_after/3,              % +Unit, +View, -State
            unit_assumptions/3,         % +Unit, +Names, -Assumptions
            is_common/1,                % +Location
            is_on_host/2,               % +Unit, +HostName
            loop_scope/3,               % +Unit, +Location, -Scope
            plain_record/3              % +Unit, +Location, -Type
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, partition/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(ordsets), [ord_subtract/3]).
:- use_module(library(gpupp), [source_text/2]).
:- use_module('../c/parser').
:- use_module('../c/preprocess').
:- use_module('../c/tree', [location/2]).
:- use_module(errors).
:- use_module(macro_reach).
:- use_module(names).
:- use_module(scopes).
:- use_module(surroundings).
:- use_module(types).

/** <module> The common blocks of the input, read once for all its loops

A Unit is the number of their outermost scope.
*/

:- dynamic
    unit_spans/2,                       % Unit, Spans
    known_name/3,                       % Unit, Name, type(Name) | template(Name)
    unit_condition/2.                   % Unit, decided/4

%!  common_unit(+Blocks:list, -Unit) is det.
%
%   Unit holds the common ones of Blocks, as plan_blocks/1 gives them. The
%   same Blocks give the same Unit, at no further cost.
common_unit(Blocks, Unit) :-
    findall(Span, member(block(common, Span), Blocks), Spans),
    remembered(unit(Spans), 0, read_unit(Spans), Unit).

read_unit(Spans, Unit) :-
    new_scope(none, namespace(::), Unit),
    assertz(unit_spans(Unit, Spans)),
    view(Unit, device, Blocks-_),
    maplist(file_block(Unit), Blocks).

% Blocks are block(Tokens, Declarations, Assumptions).
view(Unit, View, Blocks-State) :-
    unit_spans(Unit, Spans),
    first_state(View, State0),
    remembered(view(Unit, View), 0, read_blocks(Unit, Spans, State0), Blocks-State).

read_blocks(Unit, Spans, State0, Blocks-State) :-
    foldl(read_block(Unit), Spans, Blocks, State0, State).

read_block(Unit, Span, block(Tokens, Declarations, Assumptions), State0, State) :-
    preprocess(Span, State0, State, Tokens, Assumptions),
    unit_names(Unit, Known),
    parse_declarations(Tokens, Known, Declarations),
    declared_names(Tokens, New),
    forall(( member(Kind, New), arg(1, Kind, Name), \+ known_name(Unit, Name, Kind) ),
           assertz(known_name(Unit, Name, Kind))).

file_block(Unit, block(Tokens, Declarations, Assumptions)) :-
    maplist(file_declaration(Unit), Declarations),
    note_macro_uses(Unit, Tokens, Declarations, Assumptions),
    forall(( member(Condition, Assumptions), Condition = decided(_, _, _, _) ),
           assertz(unit_condition(Unit, Condition))).

% A namespace may begin or end inside a block, so each declaration has its own.
file_declaration(Unit, Declaration) :-
    location(Declaration, At),
    surroundings(At, Levels),
    foldl(enter, Levels, Unit, Scope),
    declare(Scope, Declaration).

%!  unit_names(+Unit, -Known:list) is det.
%
%   Known tells the parser the type and template names of Unit.
unit_names(Unit, [ask(gpupp_device_unit:known_name(Unit))]).

%!  unit_declarations(+Unit, +View:oneof([host,device]), -Declarations:list) is det.
unit_declarations(Unit, View, Declarations) :-
    view(Unit, View, Blocks-_),
    findall(Declaration, ( member(block(_, Own, _), Blocks), member(Declaration, Own) ), Declarations).

%!  state_after(+Unit, +View:oneof([host,device]), -State) is det.
%
%   State is the one to preprocess a loop's body with.
state_after(Unit, View, State) :-
    remembered(last_state(Unit, View), 0, last_state(Unit, View), State).

last_state(Unit, View, State) :-
    view(Unit, View, _-State).

%!  unit_assumptions(+Unit, +Names:list, -Assumptions:list) is det.
%
%   Assumptions are those of preprocess/5 that a loop that reaches Names
%   may depend on. Any condition may hide a declaration, so all are among them.
unit_assumptions(Unit, Names, Assumptions) :-
    macro_uses(Unit, Names, Uses),
    findall(Condition, unit_condition(Unit, Condition), Assumptions, Uses).

%!  is_common(+Location:integer) is semidet.
is_common(At) :-
    unit_spans(_, Spans),
    member([Begin, End], Spans),
    between(Begin, End, At),
    !.

%!  is_on_host(+Unit, +HostName:atom) is semidet.
%
%   HostName has no part that is declared only under `#ifdef __GPU__`.
is_on_host(Unit, HostName) :-
    HostName \== none,
    remembered(device_names(Unit), 0, device_names(Unit), Names),
    split_string(HostName, ":<>, ", "", Parts),
    \+ ( member(Part, Parts), atom_string(Name, Part), memberchk(Name, Names) ).

device_names(Unit, Names) :-
    (   unit_spans(Unit, Spans),
        member(Span, Spans),
        source_text(Span, Text),
        sub_string(Text, _, _, _, "__GPU__")
    ->  view_names(Unit, device, Device),
        view_names(Unit, host, Host),
        ord_subtract(Device, Host, Names)
    ;   Names = []
    ).

view_names(Unit, View, Names) :-
    view(Unit, View, Blocks-_),
    findall(Name, ( member(block(Tokens, _, _), Blocks), member(t(name, Name, _, _), Tokens) ), Repeated),
    sort(Repeated, Names).

%!  loop_scope(+Unit, +Location:integer, -Scope) is det.
%
%   Scope is that of a loop at Location. What is `using` there stays its own.
loop_scope(Unit, At, Scope) :-
    surroundings(At, Levels),
    partition(is_enclosure, Levels, Enclosures, Usings),
    foldl(enter_for_loop, Enclosures, Unit, Namespace),
    new_scope(Namespace, block, Scope),
    maplist(declare(Scope), Usings).

is_enclosure(namespace(_)).
is_enclosure(class(_)).
is_enclosure(block(_)).

enter_for_loop(Level, Scope0, Scope) :-
    (   Level = class(Name),
        \+ declared(Name, Scope0, namespace(_))
    ->  Scope = Scope0
    ;   enter(Level, Scope0, Scope)
    ).

%!  plain_record(+Unit, +Location:integer, -Type) is nondet.
%
%   Type is a struct that a parameter of the loop at Location can have.
plain_record(Unit, At, Type) :-
    record_within(Unit, Id),
    syntax(Id, record(_, _, _, Where)),
    surely_visible(Where, At),
    attempt(entity_type(record(Id), At, Type)),
    \+ holds_pointer(Type),
    host_type(Type, _).

record_within(Scope, Id) :-
    scope(Inner, Scope, Kind),
    (   Kind = record(_)
    ->  Id = Inner
    ;   Kind = namespace(_),
        record_within(Inner, Id)
    ).
