:- module(gpupp_host_objects,
          [ object_glue/2,              % +Plan, -Glue
            identity_text/3             % +Identity, +Kind, -Text
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(library(gpupp), [reading/1]).
:- use_module('../code/layout').
:- use_module('../code/nodes').
:- use_module('../code/places').
:- use_module('../device/names').
:- use_module('../loop/objects', [entry_name/3]).
:- use_module('../syntax/words', [quoted/2]).
:- use_module(addresses).
:- use_module(aliases, [used_bytes/2]).
:- use_module(arrays, [held_bytes/4]).
:- use_module(output).
:- use_module(stated).

/** <module> The host's side of packed objects and unpacked bits (gpupp/loop_objects.h)
*/

%!  object_glue(+Plan:dict, -Glue:list) is det.
%
%   As variable_glue/3, and with array(Declaration, Argument) for the parameter that follows the arrays.
object_glue(Plan, Glue) :-
    findall(Item, ( Plan.scene.objects \== none, packed_item(Plan, Plan.scene, Item) ; bits_item(Plan, Item) ), Glue).

bits_item(Plan, Item) :-
    member(Part, Plan.parts),
    get_dict(bits, Part, true),
    part_variable(Plan.scene, Part, bits, Bits),
    part_variable(Plan.scene, Part, extent, Extent),
    (   Item = before("const gpupp_glue::UnpackedBits ~w(gpupp_placement.chosen_placement(), ~w);"-[Bits, Extent])
    ;   Item = after("~w.write_back();"-[Bits])
    ).

packed_item(_, Scene, before(Format-Lists)) :-
    Format = "~wconst gpupp_glue::PackedObjects gpupp_objects(gpupp_site, gpupp_placement.chosen_placement(), \c
              {{~w}, {~w}, {~w}, {~w}, ~w, ~w}, {~w}~w);",
    maplist(list_text(Scene), [kind_text, use_text, class_text, link_text, entry_text], [Kinds, Uses, Classes, Links, Entries]),
    ( may_dangle(Scene) -> MayDangle = true ; MayDangle = false ),
    (   stated_sizes(Scene, Lambda)
    ->  Before-Sizes = ("const auto gpupp_sizes = ~w; "-[Lambda])-", gpupp_glue::StatedSizes(gpupp_sizes)"
    ;   Before-Sizes = ''-''
    ),
    Lists = [Before, Kinds, Uses, Classes, Links, MayDangle, Scene.is_mapped, Entries, Sizes].
packed_item(Plan, _, before("gpupp_objects.check_apart_from({~w});"-[List])) :-
    used_bytes(Plan, Texts),
    Texts \== [],
    joined(', ', Texts, List).
packed_item(_, Scene, parameter(Declaration, "gpupp_objects.packed_units<const unsigned long>(false)")) :-
    array_name(Scene, "the objects behind ", Name),
    Declaration = "_named(~w) _global(gpupp_objects.packed_bytes(false) / 8) const unsigned long* gpupp_packed_data"-[Name].
packed_item(_, Scene, Item) :-
    Objects = Scene.objects,
    Objects.written \== [],
    (   array_name(Scene, "the written objects behind ", Name),
        scalar_name(int(unsigned), Objects.grain, Unit),
        joined(' ', ['_in _out'|Objects.words], Access),
        Item = array("_named(~w) _global(gpupp_objects.packed_bytes(true) / ~w) ~w ~w* gpupp_written_data"-
                     [Name, Objects.grain, Access, Unit],
                     "gpupp_objects.packed_units<~w>(true)"-[Unit])
    ;   Item = after("gpupp_objects.write_back();")
    ).

array_name(Scene, Start, Literal) :-
    findall(Name, ( member(Root-_, Scene.entries), entry_name(Scene, Root, Name) ), Names),
    atomic_list_concat(Names, ', ', List),
    string_concat(Start, List, Text),
    quoted(Text, Literal).

may_dangle(Scene) :-
    (   member(link(Node, Offset, leads(_, _)), Scene.objects.links)
    ;   member(behind(Holder, Offset)-_, Scene.entries),
        root_type(Scene, Holder, Type),
        Node = node(Type, any, one)
    ),
    link_may_dangle(Node, Offset),
    !.

list_text(Scene, Goal, Text) :-
    findall(Item, call(Goal, Scene, Item), Items),
    joined(', ', Items, Text).

kind_number(Scene, Node, Number) :-
    once(nth0(Number, Scene.objects.nodes, Node)).

kind_text(Scene, "{~w, ~w, ~w}"-[Size, IsWritten, Literal]) :-
    member(Node, Scene.objects.nodes),
    Node = node(Type, _, _),
    type_size(Type, Size),
    ( memberchk(Node, Scene.objects.written) -> IsWritten = true ; IsWritten = false ),
    (   member(Root-Targets, Scene.entries),
        memberchk(part_of(Node, _), Targets)
    ->  entry_name(Scene, Root, Name)
    ;   Node = node(_, stated(Key, _), _)
    ->  ( atom(Key) -> Name = Key ; entry_name(Scene, Key, Name) )
    ;   Node = node(_, Owner, _),
        is_outside(Owner)
    ->  entry_name(Scene, Owner, Name)
    ;   type_spelling(Type, Spelling),
        format(atom(Name), "a linked ~w", [Spelling])
    ),
    quoted(Name, Literal).

use_text(Scene, "{~w, ~w, ~w, ~w}"-[Number, Begin, End, IsWritten]) :-
    member(touch(Node, Begin, End, IsWritten), Scene.objects.touches),
    kind_number(Scene, Node, Number).

class_text(Scene, Text) :-
    nth0(Number, Scene.objects.nodes, node(Class, _, class)),
    once(reading(class(_, Class, Identity))),
    identity_text(Identity, Number, Text).

%!  identity_text(+Identity, +Kind:integer, -Text) is semidet.
identity_text(Identity, Number, "{~w, ~w, ~w, ~w}"-[Literal, Number, IsOwn, Info]) :-
    Identity \== unknown,
    arg(1, Identity, Name),
    quoted(Name, Literal),
    ( Identity = shared(_) -> IsOwn-Info = false-nullptr ; IsOwn = true, type_info_text(Identity, Info) ).

link_text(Scene, "{~w, ~w, ~w, ~w, gpupp_glue::Leads::~w, ~w, ~w, ~w, ~w}"-
                 [Holder, At, Count, Stride, Leads, Kind, Distance, Number, MayChange]) :-
    nth0(Position, Scene.objects.links, link(Node, Offset, Link)),
    ( memberchk(Node-Offset, Scene.objects.changed) -> MayChange = true ; MayChange = false ),
    kind_number(Scene, Node, Holder),
    link_form(Link, Scene, Offset, Plain, Kind, Other, Own),
    Node = node(Type, _, _),
    once(pointer_word(Type, Offset, Repeats)),
    (   Link = leads(_, stated)
    ->  Leads-Number-Count-Stride = stated-Position-1-0,
        repeated(Repeats, Offset, At),
        ( member_at(Type, At, member(_, _, _, Begin)) -> Distance is Begin - At ; Distance = 0 )
    ;   Leads-Number = Plain-Own,
        Distance is Other - Offset,
        ( Repeats = [Count-Stride|Inner] -> true ; Count-Stride-Inner = 1-0-[] ),
        repeated(Inner, Offset, At)
    ).

repeated([], Offset, Offset).
repeated([Count-Stride|Repeats], Offset0, Offset) :-
    between(1, Count, Number),
    Offset1 is Offset0 + (Number - 1) * Stride,
    repeated(Repeats, Offset1, Offset).

link_form(number(Number), _, Offset, nowhere, 0, Offset, Number).
link_form(within(First), _, _, beside, 0, First, 0).
link_form(leads(Targets, Extent), Scene, Offset, Leads, Kind, Other, Number) :-
    pointee(Scene, Targets, Own, Kind),
    ( Targets = [part_of(node(_, listed, _), _)] -> Single = listed ; Single = Own ),
    (   memberchk(Extent-(Held-At-Count), [up_to(At)-(up_to-At-0), counted(At, Count)-(counted-At-Count),
                                         fixed(Count)-(fixed-Offset-Count), ring_start-(ring_start-Offset-1),
                                         ring-(ring-Offset-1)])
    ->  Leads-Other-Number = Held-At-Count
    ;   Single == inside
    ->  Targets = [part_of(_, Number)],
        Leads-Other = inside-Offset
    ;   Leads-Other-Number = Single-Offset-1
    ).

pointee(Scene, Targets, Leads, Kind) :-
    (   Node = node(_, _, base),
        memberchk(part_of(Node, _), Targets)
    ->  ( memberchk(Node, Scene.objects.beyond) -> Leads = known_class ; Leads = any_class )
    ;   Targets = [part_of(Node, Offset)],
        ( Offset =:= 0 -> Leads = fixed ; Leads = inside )
    ),
    kind_number(Scene, Node, Kind).

entry_text(Scene, "{~w, gpupp_glue::Leads::~w, ~w, ~w}"-[Address, Leads, Kind, Bytes]) :-
    member(Root-Targets, Scene.entries),
    pointee(Scene, Targets, Leads, Kind),
    address_text(Scene, Root, 0, Start),
    (   Root = behind(Holder, Slot),
        memberchk(slot(Holder, Slot)-walks(Step), Scene.symbols)
    ->  Targets = [part_of(node(Element, _, _), _)],
        type_size(Element, Size),
        Length is abs(Step),
        Back is min(Step, 0),
        Address = "gpupp_glue::moved(~w, (gpupp_items - 1) * ~w)"-[Start, Back],
        Bytes = "(gpupp_items - 1) * ~w + ~w"-[Length, Size]
    ;   Address = Start,
        entry_bytes(Scene, Root, Targets, Bytes)
    ).

entry_bytes(Scene, Root, Targets, Bytes) :-
    root_type(Scene, Root, Type),
    (   Targets = [part_of(node(Element, _, many), _)],
        Type = many(_)
    ->  Root = behind(Holder, Offset),
        root_slot(Scene, Holder, Offset, leads(_, Held)),
        (   Held == unknown
        ->  once(( member(Entry-Target, Scene.objects.listed), target_root(Target, Root) )),
            type_size(Element, Size),
            Bytes = "(gpupp_array_~w.from + gpupp_array_~w.stated) * ~w"-[Entry.number, Entry.number, Size]
        ;   held_bytes(Scene, Root, Held, Bytes)
        )
    ;   Targets = [part_of(node(Whole, _, one), Offset)]
    ->  ( Offset =:= 0 -> type_size(Whole, Bytes) ; Bytes = Offset )
    ;   ( Type = many(Whole) -> true ; Whole = Type ),
        type_size(Whole, Bytes)
    ).
