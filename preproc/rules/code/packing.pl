:- module(gpupp_packing,
          [ read_body_scene/5,          % +Facts, +Captures, +Sized, +Listed, -Scene
            node_uses/2,                % +Scene, -Uses
            followed_pointer/3          % +Operation, +Type, -Pointer
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [last/2, member/2, selectchk/3]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(code).
:- use_module(identity).
:- use_module(layout).
:- use_module(nodes).
:- use_module(places).
:- use_module(stated).

/** <module> Which roots are packed

A root travels as it lies on the host while the host can pass each of its pointers that the
code follows. Otherwise it is an _entry_: it is packed along with what it leads to, and the code
sees nodes (nodes.pl) in its place. A listed array is also an entry, a _pool_, if raw pointers
to its type of element are subscripted. Each round makes more entries of a finite number of roots.
*/

%!  read_body_scene(+Facts:compound, +Captures:list, +Sized:list, +Listed:list(dict), -Scene:dict) is det.
%
%   As read_scene/3, with entries where they are needed. The annotation or the header gives a size to the
%   roots Sized. It also has walked(Root) if the header moves the pointer to Root, and rows(Root, Sizes).
%   Scene has the annotation's entries as `listed`, and `is_mapped` (identity.pl).
read_body_scene(Facts0, Captures, Sized, Listed, Scene) :-
    read_scene(Facts0, Captures, First),
    findall(Symbol, compared_table(First, _, Symbol, _), Symbols),
    foldl(as_variable, Symbols, Facts0, Facts),
    ( Facts == Facts0 -> Plain = First ; read_scene(Facts, Captures, Plain) ),
    with_entries(Plain.put(_{listed: Listed, is_mapped: false}), Facts-Captures, Sized, [], Scene).

as_variable(Symbol, code(Functions, Globals0, Positions, Remarks, Count), code(Functions, Globals, Positions, Remarks, Count)) :-
    (   Variable = variable(Symbol, _, _, Access),
        memberchk(constant(Variable), Globals0),
        Access \= hidden(_),
        selectchk(table(Symbol, _, _, _, _), Globals0, Others)
    ->  Globals = [Variable|Others]
    ;   Globals = Globals0
    ).

with_entries(Scene0, Facts-Captures, Sized, Known, Scene) :-
    findall(Root, must_be_packed(Scene0, Sized, Root), Found),
    sort(Found, New),
    ord_union(Known, New, All),
    (   All == Known
    ->  Scene = Scene0
    ;   partition(is_outside, All, Packed, Others),
        findall(Pool,
                ( member(pool(Pool), Others) ; member(Entry, Scene0.listed), member_levels(Entry, Pool) ),
                Pools),
        exclude(lies_behind_one_of(Packed), Packed, Roots),
        maplist(entry(Scene0, Sized, Pools), Roots, Entries),
        read_scene(Facts, Captures, Entries, Pools, Scene1),
        ( needs_map(Scene1) -> IsMapped = true ; IsMapped = false ),
        with_entries(Scene1.put(_{listed: Scene0.listed, is_mapped: IsMapped}), Facts-Captures, Sized, All, Scene)
    ).

member_levels(Entry, member(Name, Levels)) :-
    _{kind: member, member: Name, rows: Rows} :< Entry,
    length(Rows, Levels).

has_rows(Scene, Sized, Root, Pointer, Levels) :-
    member(rows(Root, Sizes), Sized),
    root_type(Scene, Root, Array),
    type_shape(Array, array(Pointer, _)),
    row_types(Pointer, Sizes, Pairs),
    length(Pairs, Levels),
    Levels > 0.

lies_behind_one_of(Roots, Root) :-
    holder_of(Root, Holder),
    memberchk(Holder, Roots),
    !.

holder_of(behind(Root, _), Holder) :-
    ( Holder = Root ; holder_of(Root, Holder) ).

entry(Scene, Sized, Pools, Root, Root-Targets) :-
    root_type(Scene, Root, Type),
    (   has_rows(Scene, Sized, Root, Pointer, Levels)
    ->  element_targets(Pointer, stated(Root, Levels), Targets)
    ;   memberchk(Root, Sized),
        type_shape(Type, array(Element, _)),
        ( memberchk(Element, Pools) ; Root = behind(Holder, Offset), root_slot(Scene, Holder, Offset, leads(_, unknown)) )
    ->  element_targets(Element, listed, Targets)
    ;   Type = many(Element)
    ->  Root = behind(Holder, Offset),
        root_slot(Scene, Holder, Offset, leads(_, Extent)),
        (   Extent == unknown
        ->  pointee_targets(Element, Targets)
        ;   ( Extent = up_to(_) -> Owner = Root ; Owner = any ),
            element_targets(Element, Owner, Targets)
        )
    ;   type_shape(Type, array(_, _)),
        \+ type_size(Type, unknown)
    ->  element_type(Type, Element),
        element_targets(Element, any, Targets)
    ;   ( Root = behind(_, _) ; is_reference_capture(Scene, Root) )
    ->  pointee_targets(Type, Targets)
    ;   object_targets(Type, Targets)
    ).

must_be_packed(Scene, _, Root) :-
    findall(Load,
            (   instruction(Scene, _, Type, Operation),
                followed_pointer(Operation, Type, Pointer),
                lost_by(Scene, Pointer, Load)
            ;   compared_pointers(Scene, Pointer, Other),
                lost_by(Scene, Pointer, Load),
                once(has_device_address(Scene, Other))
            ),
            Found),
    sort(Found, Loads),
    member(Load, Loads),
    loaded_root(Scene, Load, Root).
must_be_packed(Scene, Sized, Root) :-
    has_rows(Scene, Sized, Root, _, _).
% A member that holds pointers has its size only as a link.
must_be_packed(Scene, _, Holder) :-
    member(behind(Holder, Offset)-_, Scene.entries),
    root_type(Scene, Holder, Type),
    stated_member(Scene.listed, Type, Offset, _).
% Nothing tells a device's address from one of the host's.
must_be_packed(Scene, _, Root) :-
    Scene.is_mapped == true,
    instruction(Scene, Id, ptr, _),
    targets(Scene, Id, Targets),
    memberchk(part_of(_, _), Targets),
    outside_root(Scene, Id, Root).
must_be_packed(Scene, _, Root) :-
    Scene.entries \== [],
    numbered_pointer(Scene, 64, Pointer),
    targets(Scene, Pointer, [_, _|_]),
    outside_root(Scene, Pointer, Root).
must_be_packed(Scene, Sized, Root) :-
    memberchk(walked(Root), Sized),
    outside_uses(Scene, Uses),
    once(( member(use(_, read, _, int(_, Bytes), at(Root, Begin, _)), Uses),
           root_type(Scene, Root, Type),
           End is Begin + Bytes,
           slots_within(Type, Begin, End, [_|_])
         )).
% Only packing looks for an object's own class.
must_be_packed(Scene, _, Root) :-
    outside_uses(Scene, Uses),
    member(use(_, _, _, _, Target), Uses),
    ( Target = at(Root, _, Anchor) ; Target = in(Root, Anchor) ),
    root_type(Scene, Root, Type),
    is_in_derived(Type, Anchor).
% The host can stand in for a load only if it knows every place that the load may read.
must_be_packed(Scene, _, Root) :-
    instruction(Scene, _, ptr, load(Pointer, _)),
    real_targets(Scene, Pointer, Targets),
    Targets = [_, _|_],
    \+ forall(member(Target, Targets), is_slot(Scene, Target, _)),
    member(Target, Targets),
    is_slot(Scene, Target, Root).
must_be_packed(Scene, _, Root) :-
    Scene.entries \== [],
    compared_pointers(Scene, A, B),
    targets(Scene, A, Targets),
    member(part_of(node(Type, _, _), _), Targets),
    outside_root(Scene, B, Root),
    root_type(Scene, Root, Whole),
    element_type(Whole, Element),
    once(( type_within(Element, Type) ; type_within(Type, Element) )).
% Only in packed objects can the host turn a device's pointer back into its own.
must_be_packed(Scene, _, Root) :-
    Scene.entries \== [],
    outside_uses(Scene, Uses),
    node_uses(Scene, NodeUses),
    member(use(Id, write, _, _, Target), Uses),
    target_root(Target, Root),
    root_type(Scene, Root, Type),
    type_shape(Type, array(_, _)),
    holds_pointers(Type),
    once(( written_pointer(Scene, Id, _, part_of(Node, _)),
           ( instruction(Scene, Id, _, store(_, _, _, _)) ; memberchk(use(_, _, _, _, part_of(Node, _)), NodeUses) )
         )).
must_be_packed(Scene, Sized, Root) :-
    Scene.entries \== [],
    node_uses(Scene, Uses),
    member(use(Id, write, _, Length, Target), Uses),
    once(covered_word(Target, Length, _, _)),
    (   instruction(Scene, Id, _, call(intrinsic(_), [_, ptr-From|_])),
        outside_root(Scene, From, Root)
    ;   written_pointer(Scene, Id, _, Stored),
        (   Stored = lost(Load)
        ->  integer(Load),
            loaded_root(Scene, Load, Root)
        ;   Stored = at(Root, 0, _),
            is_outside(Root),
            \+ memberchk(Root, Sized)
        )
    ).
% Pointers to structs mostly lead into an array of them, and there must be one copy of what is written.
must_be_packed(Scene, Sized, Root) :-
    Scene.entries \== [],
    node_uses(Scene, NodeUses),
    outside_uses(Scene, Uses),
    setof(Type-Kind, shared_struct(NodeUses, Type, Kind), Structs),
    setof(Used-Kind, root_use(Uses, Used, Kind), Roots),
    member(Root-Own, Roots),
    Root = behind(Holder, Offset),
    root_slot(Scene, Holder, Offset, leads(many(Element), Extent)),
    ( Extent == unknown -> memberchk(Root, Sized) ; true ),
    once(( member(Type-Other, Structs), Own-Other \== read-read, type_within(Element, Type) )).
must_be_packed(Scene, Sized, What) :-
    Scene.entries \== [],
    setof(Type, has_arithmetic(Scene, Type), Types),
    member(Root, Sized),
    is_outside(Root),
    root_type(Scene, Root, Array),
    type_shape(Array, array(Type, _)),
    memberchk(Type, Types),
    member(What, [Root, pool(Type)]).

loaded_root(Scene, Load, Root) :-
    instruction(Scene, Load, Type, Operation),
    memory_use(Operation, Type, read, From-_),
    outside_root(Scene, From, Holder),
    first_of_its_type(Scene, Holder, Root).

has_arithmetic(Scene, Type) :-
    Single = part_of(node(Type, any, one), _),
    (   instruction(Scene, Id, _, element(Pointer, _, _)),
        targets(Scene, Id, Results),
        memberchk(lost(unsized), Results),
        targets(Scene, Pointer, Targets),
        member(Single, Targets)
    ;   node_uses(Scene, Uses),
        member(use(_, _, _, Length, Single), Uses),
        \+ touched_range(Single, Length, _, _)
    ;   subtracted_singles(Scene, node(Type, _, one))
    ).

lost_by(Scene, Pointer, Load) :-
    targets(Scene, Pointer, Targets),
    member(lost(Load), Targets),
    integer(Load).

% A pointer that is loaded as it is on the host cannot be compared with such a one.
has_device_address(Scene, Pointer) :-
    targets(Scene, Pointer, Targets),
    (   memberchk(part_of(_, _), Targets)
    ;   outside_root(Scene, Pointer, Root),
        outside_uses(Scene, Uses),
        root_use(Uses, Root, _)
    ).

shared_struct(Uses, Type, Kind) :-
    member(use(_, Kind, _, _, part_of(Node, _)), Uses),
    is_view(Node),
    arg(1, Node, Type),
    type_shape(Type, record(_, _, _, _)).

root_use(Uses, Root, Kind) :-
    member(use(_, Kind, _, _, Target), Uses),
    target_root(Target, Root).

is_slot(Scene, at(Root, Offset, _), Root) :-
    is_outside(Root),
    slot_target(Scene, Root, Offset, _).

outside_root(Scene, Pointer, Root) :-
    targets(Scene, Pointer, Targets),
    member(Target, Targets),
    target_root(Target, Root),
    is_outside(Root).

% A list or a tree is packed from its first node on.
first_of_its_type(Scene, Root, First) :-
    findall(Own-Element, ( ( Own = Root ; holder_of(Root, Own) ), root_type(Scene, Own, Type), element_type(Type, Element) ), Chain),
    Chain = [_-Wanted|_],
    findall(Own, member(Own-Wanted, Chain), Same),
    last(Same, First).

%!  followed_pointer(+Operation, +Type, -Pointer) is nondet.
%
%   The device must know what lies behind Pointer.
followed_pointer(Operation, Type, Pointer) :-
    ( memory_use(Operation, Type, _, Pointer-_) ; Operation = call(external('gpupp.class', _), [_-Pointer]) ).

%!  node_uses(+Scene:dict, -Uses:list) is det.
%
%   As outside_uses/2, for nodes.
node_uses(Scene, Uses) :-
    findall(use(Id, Kind, Pointer, Length, Target),
            ( instruction(Scene, Id, Type, Operation),
              memory_use(Operation, Type, Kind, Pointer-Length),
              targets(Scene, Pointer, Targets),
              Target = part_of(_, _),
              member(Target, Targets)
            ),
            Uses).
