:- module(gpupp_thread_tallies,
          [ with_thread_tallies/3,      % +Scene, +Parts0, -Parts
            tally_cell/3                % +Scene, +Parts, -Cell
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../device/names').
:- use_module('../loop/sum_tallies').
:- use_module(addresses).
:- use_module(shadows, [can_hide/4, part_within/3]).

/** <module> A copy of a tally for each host thread

The runtime points the array's parameter at the thread's copy. A shadow (shadows.pl) then hides the name through
which the body gets there: of the array itself, or of what holds a pointer to it.
*/

%!  with_thread_tallies(+Scene:dict, +Parts0:list(dict), -Parts:list(dict)) is det.
%
%   Such a tally gets `per_thread`: `in_place`, or pointers(Root, Offsets) for those that lead into it.
with_thread_tallies(Scene, Parts0, Parts) :-
    maplist(with_thread_tally(Scene, Parts0), Parts0, Parts).

with_thread_tally(Scene, Parts, Part0, Part) :-
    (   _{role: shared, own: none, apart: []} :< Part0,
        has_only_sums(Scene, Part0),
        hiding(Scene, Parts, Part0, How),
        hides_its_address(Scene, Part0)
    ->  Part = Part0.put(per_thread, How)
    ;   Part = Part0
    ).

hiding(Scene, Parts, Array, How) :-
    (   Array.root = behind(Root, Slot)
    ->  root_type(Scene, Array.root, many(Row)),
        element_type(Row, Element),
        type_shape(Element, Number),
        memberchk(Number, [int(_), real]),
        \+ ( member(Other, Parts), Other.root == Array.root, Other.begin \== Array.begin ),
        \+ has_input(Scene, Array.root, 0, inf),
        \+ memberchk(Root, Scene.scoped),
        \+ memberchk(slot(Root, _)-_, Scene.symbols),
        can_hide(Scene, Parts, Root, Slot),
        holder(Scene, Root, Slot, Holder),
        \+ ( part_within(Parts, Holder, Other), ( Other.role == shared ; Other.begin =< Slot, Slot < Other.end ) ),
        \+ ( Holder = holder(_, _, _, Held), type_shape(Held, reference(_)) ),
        holder_bytes(Holder, Begin, End),
        root_type(Scene, Root, Type),
        slots_within(Type, Begin, End, Slots),
        findall(Offset, ( member(Offset, Slots), ( Offset == Slot ; root_slot(Scene, Root, Offset, within(Slot)) ) ), Offsets),
        How = pointers(Root, Offsets)
    ;   \+ memberchk(Array.root, Scene.scoped),
        holder(Scene, Array.root, Array.begin, Holder),
        \+ ( part_within(Parts, Holder, Other), Other.begin \== Array.begin ),
        holder_bytes(Holder, Begin, End),
        integer(Array.end),
        Array.end =< End,
        \+ has_input(Scene, Array.root, Begin, End),
        Holder = holder(_, _, _, Type),
        \+ holds_pointers(Type),
        type_shape(Type, Shape),
        memberchk(Shape, [record(_, _, _, _), array(_, _)]),
        How = in_place
    ).

holder_bytes(holder(_, _, Begin, Type), Begin, End) :-
    type_size(Type, Size),
    End is Begin + Size.

has_input(Scene, Root, Begin, End) :-
    member(value(Root, Offset, _), Scene.input_keys),
    Offset >= Begin,
    Offset < End.

%!  tally_cell(+Scene:dict, +Parts:list(dict), -Cell:compound) is nondet.
%
%   For host_item//4.
tally_cell(Scene, Parts, Cell) :-
    member(Array, Parts),
    get_dict(per_thread, Array, How),
    part_variable(Scene, Array, data, Data),
    part_variable(Scene, Array, extent, Extent),
    Distance = "gpupp_glue::distance_to(~w, gpupp_glue::elements_of<char>(~w))"-[Data, Extent],
    (   How = pointers(Root, Offsets)
    ->  member(Offset, Offsets),
        address_text(Scene, Root, Offset, Address),
        Cell = cell(Root, Offset, [put("gpupp_glue::moved(gpupp_glue::peek<gpupp_glue::Address>(~w), ~w)"-[Address, Distance])])
    ;   Cell = cell(Array.root, Array.begin, [moved(Distance)])
    ).
