:- module(gpupp_nodes,
          [ pointee_targets/2,          % +Type, -Targets
            object_targets/2,           % +Type, -Targets
            element_targets/3,          % +Type, +Owner, -Targets
            cast_node/3,                % +From, +Type, -Target
            is_view/1,                  % +Node
            moved_in_node/3,            % +From, +Bytes, -Target
            stepped_in_node/3,          % +From, +Bytes, -Target
            node_link/4,                % +Pools, +Node, +Offset, -Link
            loaded_from_node/4,         % +Pools, +From, +Type, -Target
            covered_word/4,             % +Target, +Length, -Within, -Offset
            touched_range/4,            % +Target, +Length, -Begin, -End
            class_code/3,               % +Node, +Offset, -Code
            plain_pointer/4,            % +Pools, +Node, +Offset, -Targets
            link_may_dangle/2           % +Node, +Offset
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(gpupp), [reading/1]).
:- use_module(containers).
:- use_module(layout).
:- use_module(stated, [row_pointer/2]).

/** <module> Objects that only the host can count

A _node_ stands for any number of objects that pointers in elements or in linked
structures lead to. It is node(Type, Owner, Extent). The Extent is

  - one: a single object
  - many: an element of a container or a view
  - class: a whole object of a class with virtual functions
  - base: such a Type within an object of a class that gpupp has not seen

The Owner is `any` where a pointer or a view may lead into anything that has a Type in it.
It is `listed` for such elements of an array whose size the annotation states, and stated(Key, Levels) for the rows
of a listed array or what a listed member leads to (stated.pl). So many Levels of sizes are left for pointers in them.
Otherwise a vector owns the elements. It lies at some depth in the root Owner, or else Owner is `owned`.

The target part_of(Node, Offset) counts every subscript within the object as 0, so there
are only so many. Offset may be `any`, or `beyond` for a base.
*/

% The reader gives a subobject's offset above these bits of a class's code.
subobject_shift(20).

%!  pointee_targets(+Type:integer, -Targets:list) is det.
%!  object_targets(+Type:integer, -Targets:list) is det.
%
%   Where a pointer to one Type may point. The first takes a `Base<Derived>` for part of a Derived.
pointee_targets(Type, Targets) :-
    object_targets(Type, Own),
    (   Own = [part_of(node(_, _, one), _)],
        whole_around(Type, Whole, Offset)
    ->  Targets = [part_of(node(Whole, any, one), Offset)]
    ;   Targets = Own
    ).

object_targets(Type, Targets) :-
    (   \+ is_sized(Type)
    ->  Targets = [lost(opaque)]
    ;   type_spelling(Type, Name),
        findall(part_of(node(Class, any, class), Offset), ( reading(class(_, Class, _)), base_at(Class, Name, Offset) ), Found),
        Found \== [],
        once(( pointer_word(Type, 0, _), class_at(Type, 0, _, _) ))
    ->  sort([part_of(node(Type, any, base), 0)|Found], Targets)
    ;   Targets = [part_of(node(Type, any, one), 0)]
    ).

%!  element_targets(+Type:integer, +Owner, -Targets:list) is det.
%
%   The same for elements. With the one above it makes all nodes, so the type of each has a size.
element_targets(Type, Owner, [Target]) :-
    ( is_sized(Type) -> Target = part_of(node(Type, Owner, many), 0) ; Target = lost(opaque) ).

%!  cast_node(+From:compound, +Type:integer, -Target) is semidet.
%
%   Target is From, cast down to Type. Fails where no object of that type lies.
cast_node(From, Type, Target) :-
    From = part_of(node(Own, _, Extent), Offset),
    (   is_linked_type(Type)
    ->  Offset == 0,                            % Not the container's own base, which is its end.
        is_linked_type(Own),
        Target = part_of(node(Type, any, one), 0)
    ;   (   Extent == class, integer(Offset), class_at(Own, Offset, Own, _)
        ->  type_spelling(Type, Name),
            once(base_at(Own, Name, _))
        ;   true
        ),
        Target = From
    ).

% A raw pointer to one of the types in Pools leads into a listed array.
pooled(Pools, Target0, Target) :-
    (   Target0 = part_of(node(Type, any, one), 0),
        memberchk(Type, Pools)
    ->  Target = part_of(node(Type, listed, many), 0)
    ;   Target = Target0
    ).

%!  is_view(+Node:compound) is semidet.
is_view(node(_, Owner, _)) :-
    memberchk(Owner, [any, listed]).

% By name, as each source file has types of its own.
base_at(Class, Name, Offset) :-
    (   type_spelling(Class, Name)
    ->  Offset = 0
    ;   type_shape(Class, record(_, _, Fields, _)),
        member(field(base, Start, Base), Fields),
        base_at(Base, Name, Within),
        Offset is Start + Within
    ).

%!  moved_in_node(+From:compound, +Bytes:integer, -Target) is semidet.
%
%   Target lies a constant number of bytes on. Fails for a member that only another class has.
moved_in_node(part_of(Node, Offset0), Bytes, Target) :-
    (   integer(Offset0)
    ->  Node = node(Type, _, Extent),
        type_size(Type, Size),
        Moved is Offset0 + Bytes,
        (   ( Extent == many ; Moved >= 0, Moved < Size, ( Extent == class ; \+ is_in_derived(Type, Moved) ) )
        ->  Within is Moved mod Size,
            without_subscripts(Type, Within, Offset),
            Target = part_of(Node, Offset)
        ;   type_shape(Type, record(Template, _, _, _)),
            wildcard_match('std::*_node_base', Template)
        ->  Target = lost(container)
        ;   memberchk(Extent-Target, [one-lost(unsized), base-part_of(Node, beyond)])
        )
    ;   Target = part_of(Node, Offset0)
    ).

without_subscripts(Type, Offset0, Offset) :-
    trail(Type, Offset0, Trail),
    findall(Skipped, ( append(_, [step(_, Array, _), step(_, Element, element)|_], Trail), Skipped is Element - Array ), All),
    foldl(minus, All, Offset0, Offset).

minus(Amount, Number0, Number) :-
    Number is Number0 - Amount.

%!  stepped_in_node(+From:compound, +Bytes:integer, -Target) is det.
%
%   Target lies some number of steps of Bytes on.
stepped_in_node(part_of(Node, Offset), Bytes, Target) :-
    Node = node(Type, _, Extent),
    type_size(Type, Size),
    (   (   Extent == many, Bytes mod Size =:= 0
        ;   Offset == beyond
        ;   inner_array(Type, Offset, Element, _, _), type_size(Element, Bytes)
        )
    ->  Target = part_of(Node, Offset)
    ;   ( Extent == many ; Bytes < Size, type_shape(Type, record(_, _, _, _)), \+ ends_open(Type, Offset) )
    ->  Target = part_of(Node, any)
    ;   Target = lost(unsized)
    ).

% From the outermost inwards.
inner_array(Type, Offset, Element, Begin, End) :-
    integer(Offset),
    trail(Type, Offset, Trail),
    member(step(Array, Begin, _), Trail),
    type_shape(Array, array(Element, Count)),
    integer(Count),
    Count > 1,
    type_size(Array, Size),
    End is Begin + Size.

% As in `struct { int count; float values[1]; }`, which is allocated larger.
ends_open(Type, Offset) :-
    integer(Offset),
    leaf_at(Type, Offset, leaf(_, _, Leaf)),
    type_shape(Leaf, array(_, Count)),
    memberchk(Count, [unknown, 0, 1]).

%!  node_link(+Pools:list, +Node:compound, +Offset:integer, -Link:compound) is semidet.
%
%   A pointer lies at Offset. Pools has types, and member(Name, Levels) for each listed member. Link is
%
%     - number(N): a device has N in its place, for a vtable pointer or the count of a std::shared_ptr
%     - leads(Targets, Extent), with an Extent of slot_at/3, or `stated`
%     - within(First), as there
node_link(Pools, Node, Offset, Link) :-
    Node = node(Type, Owner, _),
    (   class_code(Node, Offset, Code)
    ->  Link = number(Code)
    ;   slot_at(Type, Offset, Slot),
        (   Slot == count
        ->  Link = number(0)
        ;   is_in_union(Type, Offset)
        ->  Link = leads([lost(union)], unknown)
        ;   is_stray_link(Type, Offset)
        ->  Link = leads([lost(container)], unknown)
        ;   Slot = leads(many(Element), unknown),
            stated_owner(Pools, Node, Offset, Own)
        ->  element_targets(Element, Own, Targets),
            Link = leads(Targets, stated)
        ;   Slot = leads(Pointee, Extent)
        ->  ( Pointee = many(Element) -> true ; Element = Pointee ),
            (   memberchk(Extent, [object, unknown])
            ->  pointee_targets(Element, Singles),
                maplist(pooled(Pools), Singles, Targets)
            ;   ( Extent \= up_to(_) -> Own = any ; is_view(Node) -> Own = owned ; Own = Owner ),
                element_targets(Element, Own, Targets)
            ),
            Link = leads(Targets, Extent)
        ;   Link = Slot
        )
    ).

stated_owner(Pools, node(Type, Owner, _), Offset, stated(Key, Levels)) :-
    (   row_pointer(Type, _)
    ->  Owner = stated(Key, More),
        succ(Levels, More)
    ;   memberchk(member(_, _), Pools),
        member_at(Type, Offset, member(Key, Counts, _, _)),
        memberchk(member(Key, All), Pools),
        length(Counts, Extents),
        Levels is All - Extents,
        Levels >= 0
    ).

is_in_union(Type, Offset) :-
    trail(Type, Offset, Trail),
    member(step(Union, _, _), Trail),
    type_shape(Union, record(_, _, Fields, Traits)),
    memberchk(union, Traits),
    findall(Inner, ( member(field(_, _, Inner), Fields), \+ is_empty(Inner) ), [_, _|_]),
    !.

%!  plain_pointer(+Pools:list, +Node:compound, +Offset:integer, -Targets:list) is semidet.
%
%   The pointer at Offset owns and counts nothing, so an iteration may change it.
plain_pointer(Pools, Node, Offset, Targets) :-
    node_link(Pools, Node, Offset, Link),
    Link = leads(Targets, unknown),
    \+ memberchk(part_of(node(_, listed, _), _), Targets),
    Node = node(Type, _, _),
    trail(Type, Offset, Trail),
    \+ is_in_union(Type, Offset),
    \+ ( member(step(Record, _, _), Trail),
         type_shape(Record, record(Template, _, _, _)),
         ( memberchk(Template, ['std::unique_ptr', 'std::__shared_ptr', 'std::__weak_ptr'])
         ; slot_at(Type, Offset, Slot), is_node_slot(Slot)
         )
       ).

%!  link_may_dangle(+Node:compound, +Offset:integer) is semidet.
link_may_dangle(node(Type, _, _), Offset) :-
    trail(Type, Offset, Trail),
    findall(Template-Traits, ( member(step(Record, _, _), Trail), type_shape(Record, record(Template, _, _, Traits)) ), Records),
    (   member(_-Traits, Records), memberchk(union, Traits)
    ;   \+ ( member(Owner-_, Records),
             memberchk(Owner, ['std::vector', 'std::basic_string', 'std::valarray', 'std::unique_ptr', 'std::shared_ptr']) )
    ),
    !.

%!  class_code(+Node:compound, +Offset:integer, -Code:integer) is semidet.
%
%   A vtable pointer lies at Offset, and virtual calls know it as Code. That is 0 for a class that they do not know.
class_code(node(Type, _, Extent), Offset, Code) :-
    class_at(Type, Offset, Class, Begin),
    (   \+ Extent-Class == base-Type,
        type_spelling(Class, Name),
        reading(class(Number, Same, Identity)),
        ( Same == Class ; Identity = shared(_), \+ reading(class(_, Class, _)), type_spelling(Same, Name) )
    ->  subobject_shift(Shift),
        Code is Number + ((Offset - Begin) << Shift)
    ;   Code = 0
    ).

class_at(Type, Offset, Class, Begin) :-
    trail(Type, Offset, Trail),
    last(Trail, step(_, Offset, vptr)),
    findall(Whole-Start, ( member(step(Whole, Start, Name), Trail), \+ memberchk(Name, [base, vptr]) ), Objects),
    last(Objects, Class-Begin).

%!  loaded_from_node(+Pools:list, +From:compound, +Type:atom, -Target) is nondet.
loaded_from_node(Pools, part_of(Node, Offset), Type, Target) :-
    (   integer(Offset),
        node_link(Pools, Node, Offset, Link)
    ->  (   Link = within(First)
        ->  loaded_from_node(Pools, part_of(Node, First), Type, Target)
        ;   Link = leads(Targets, _)
        ->  member(Target, Targets)
        ;   class_code(Node, Offset, _)
        ->  Target = lost(vtable)
        ;   Target = null
        )
    ;   Type == ptr,
        Offset \== beyond,
        Node = node(Holder, _, Extent),
        (   integer(Offset), is_in_union(Holder, Offset)
        ->  Target = lost(union)
        ;   ( Offset == any ; memberchk(Extent, [one, many]) )
        ->  Target = lost(opaque)
        )
    ).

%!  covered_word(+Target:compound, +Length, -Within, -Offset:integer) is nondet.
%
%   An access of the operand Length at Target touches the pointer at Offset, after Within bytes or `any`.
covered_word(part_of(Node, Start), Length, Within, Offset) :-
    Node = node(Type, _, _),
    Start \== beyond,
    \+ \+ pointer_word(Type, _, _),
    (   integer(Start),
        Length = int(_, Bytes)
    ->  pointer_alignment(Type, Unit),
        First is (Start - 8 + Unit) div Unit,
        Last is (Start + Bytes - 1) div Unit,
        between(First, Last, Word),
        Within is Unit * Word - Start,
        moved_in_node(part_of(Node, Start), Within, part_of(_, Offset)),
        integer(Offset),
        once(pointer_word(Type, Offset, _))
    ;   touched_range(part_of(Node, Start), Length, Begin, End),
        pointer_word(Type, Offset, _),
        Offset >= Begin,
        Offset < End,
        Within = any
    ).

%!  touched_range(+Target:compound, +Length, -Begin:integer, -End:integer) is semidet.
%
%   An access touches only these bytes of each object. Fails if it may go beyond a single object.
touched_range(part_of(node(Type, _, Extent), Offset), Length, Begin, End) :-
    type_size(Type, Size),
    (   inner_array(Type, Offset, _, First, Last)
    ->  Begin = First,
        ( Length = int(_, Bytes) -> End is min(Size, max(Last, Offset + Bytes)) ; Offset > 0 -> End = Last ; End = Size )
    ;   integer(Offset),
        Length = int(_, Bytes),
        Offset + Bytes =< Size
    ->  Begin = Offset,
        End is Offset + Bytes
    ;   ( Extent \== one ; Offset == any )
    ->  Begin-End = 0-Size
    ).
