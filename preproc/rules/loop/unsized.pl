:- module(gpupp_unsized,
          [ with_unsized_pointers/3     % +Scene, +Found0, -Found
          ]).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../code/code').
:- use_module('../code/layout').
:- use_module('../code/nodes').
:- use_module('../code/places').
:- use_module('../code/stated', [entry_for/3, member_entry/3, row_pointer/2]).
:- use_module('../syntax/words', [text_tokens/3]).
:- use_module(objects, [entry_name/3]).

/** <module> Which raw pointers in objects lack a size

Once a pointer has left its one object, all that it leads to is lost too. The fault lies at that first step.
*/

%!  with_unsized_pointers(+Scene:dict, +Found0:list(pair), -Found:list(pair)) is det.
%
%   Each has Id-Kind for the obstacles. Those of the kind lost(unsized) give way to unsized(Entries, ElementBytes) at their causes.
with_unsized_pointers(Scene, Found0, Found) :-
    (   memberchk(_-lost(unsized), Found0),
        findall(Id-Type, first_step(Scene, Id, Type), Steps),
        setof(Entry, Id^Type^( member(Id-Type, Steps), entry_to(Scene, Type, Entry) ), Entries)
    ->  atomic_list_concat(Entries, ', ', List),
        exclude(is_unsized, Found0, Others),
        findall(Id-unsized(List, Bytes), ( member(Id-Type, Steps), type_size(Type, Bytes) ), Causes),
        append(Others, Causes, Found)
    ;   Found = Found0
    ).

is_unsized(_-lost(unsized)).

first_step(Scene, Id, Type) :-
    instruction(Scene, Id, _, Operation),
    From = part_of(node(Type, _, _), _),
    (   Operation = element(Pointer, _, Bytes),
        real_targets(Scene, Pointer, Targets),
        member(From, Targets),
        stepped_in_node(From, Bytes, Target)
    ;   Operation = member(Pointer, Bytes),
        real_targets(Scene, Pointer, Targets),
        member(From, Targets),
        \+ ( type_shape(Type, record(_, _, _, Traits)), memberchk(cast_down, Traits) ),
        moved_in_node(From, Bytes, Target)
    ),
    Target == lost(unsized).

% Each raw pointer to a Type that the code loads.
entry_to(Scene, Type, Entry) :-
    (   member(Root-[part_of(node(Type, _, one), _)], Scene.entries),
        Root = behind(_, _),
        entry_name(Scene, Root, Name)
    ;   instruction(Scene, _, ptr, load(Pointer, _)),
        real_targets(Scene, Pointer, Targets),
        member(part_of(Node, Offset), Targets),
        integer(Offset),
        Node = node(Holder, _, _),
        slot_at(Holder, Offset, leads(many(Type), unknown)),
        holder_name(Scene, Node, Offset, Name)
    ),
    entry_for(Name, Type, Entry).

holder_name(Scene, Node, Offset, Name) :-
    Node = node(Holder, _, Extent),
    (   member_entry(Holder, Offset, Member)
    ->  Name = Member
    ;   Extent == many,
        row_pointer(Holder, _),
        member(Root-[part_of(Node, _)], Scene.entries),
        root_type(Scene, Root, Array),
        type_shape(Array, array(Holder, _)),
        rows_name(Scene, Root, Name)
    ).

% The list can name a range only if that is a variable or a member.
rows_name(Scene, Root, Name) :-
    (   Root = behind(capture(Number), _),
        arg(Number, Scene.captures, capture(gpupp_sequence, _, _))
    ->  member(Entry, Scene.listed),
        _{name: gpupp_sequence, label: Label, at: At} :< Entry,
        text_tokens(Label, At, Tokens),
        forall(member(t(Kind, Text, _, _), Tokens), ( Kind == name ; memberchk(Text, ['.', ->]) )),
        atom_concat(Label, '[]', Name)
    ;   entry_name(Scene, Root, Array),
        atom_concat(Array, '[n]', Name)
    ).
