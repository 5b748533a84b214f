:- module(gpupp_layout,
          [ type_shape/2,               % +Type, -Shape
            type_size/2,                % +Type, -Size
            type_spelling/2,            % +Type, -Text
            leaf_at/3,                  % +Type, +Offset, -Leaf
            element_type/2,             % +Type, -Element
            scalar_at/3,                % +Type, +Offset, -Scalar
            scalar_sign/4,              % +Type, +Offset, +Width, -Sign
            slot_at/3,                  % +Type, +Offset, -Slot
            slots_within/4,             % +Type, +Begin, +End, -Offsets
            pointer_word/3,             % +Type, ?Offset, -Repeats
            pointer_alignment/2,        % +Type, -Bytes
            is_view_slot/2,             % +Type, +Offset
            holds_pointers/1,           % +Type
            member_at/3,                % +Type, +Offset, -Member
            member_path/3,              % +Type, +Offset, -Names
            type_within/2,              % +Type, -Inner
            trail/3,                    % +Type, +Offset, -Trail
            is_in_derived/2,            % +Type, +Offset
            whole_around/3,             % +Type, -Whole, -Offset
            is_sized/1,                 % +Type
            is_empty/1                  % +Type
          ]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(gpupp), [reading/1]).

/** <module> What lies at an offset in an object

A type is the reader's number for it, or many(Type) for what a pointer leads to:
elements without a known count.
*/

%!  type_shape(+Type, -Shape) is det.
%!  type_size(+Type, -Size) is det.
%!  type_spelling(+Type:integer, -Text:atom) is det.
type_shape(Type, Shape) :-
    (   Type = many(Element)
    ->  Shape = array(Element, unknown)
    ;   once(reading(type(Type, _, _, Found))),
        Shape = Found
    ).

type_size(Type, Size) :-
    (   Type = many(_)
    ->  Size = unknown
    ;   once(reading(type(Type, _, Size, _)))
    ).

type_spelling(Type, Text) :-
    once(reading(type(Type, Text, _, _))).

%!  is_sized(+Type) is semidet.
%
%   Some source defines Type, and its objects take room.
is_sized(Type) :-
    type_size(Type, Size),
    integer(Size),
    Size > 0.

%!  trail(+Type, +Offset:integer, -Trail:list) is det.
%
%   Trail has step(Type, Begin, Name) from the object down to what holds the byte.
%   Name is a field's, `element`, or `whole` for the object itself.
trail(Type, Offset, Trail) :-
    trail(Type, 0, whole, Offset, Trail).

trail(Type, Begin, Name, Offset, [step(Type, Begin, Name)|Steps]) :-
    (   type_shape(Type, Shape),
        inner(Shape, Begin, Offset, Inner, InnerBegin, InnerName)
    ->  trail(Inner, InnerBegin, InnerName, Offset, Steps)
    ;   Steps = []
    ).

inner(array(Element, _), Begin, Offset, Element, InnerBegin, element) :-
    type_size(Element, Size),
    integer(Size),
    Size > 0,
    InnerBegin is Begin + (Offset - Begin) div Size * Size.
inner(record(_, _, Fields, _), Begin, Offset, Inner, InnerBegin, Name) :-
    findall(Field, ( member(Field, Fields), holds_byte(Field, Begin, Offset) ), Found),
    last(Found, field(Name, Start, Inner)),     % A field may lie in the padding of a base.
    InnerBegin is Begin + Start.

holds_byte(field(_, Start, Type), Begin, Offset) :-
    Offset >= Begin + Start,
    type_size(Type, Size),
    ( integer(Size) -> Offset < Begin + Start + Size ; true ),
    \+ is_empty(Type).

%!  is_empty(+Type) is semidet.
is_empty(Type) :-
    type_shape(Type, record(_, _, Fields, _)),
    forall(member(field(_, _, Inner), Fields), is_empty(Inner)).

%!  is_in_derived(+Type, +Offset) is semidet.
%
%   The code casts a Type down, and Offset, which may be `whole`, lies in no member that Type has itself.
is_in_derived(Type, Offset) :-
    type_shape(Type, record(_, _, _, Traits)),
    memberchk(cast_down, Traits),
    (   integer(Offset)
    ->  trail(Type, Offset, Trail),
        last(Trail, step(Last, _, _)),
        type_shape(Last, record(_, _, _, _))
    ;   true
    ).

%!  whole_around(+Type, -Whole:integer, -Offset:integer) is semidet.
%
%   Type is a `Base<Whole>` that the code casts to Whole, in which it lies at Offset.
whole_around(Type, Whole, Offset) :-
    type_shape(Type, record(_, _, _, Traits)),
    memberchk(within(Whole, Offset), Traits).

%!  leaf_at(+Type, +Offset:integer, -Leaf:compound) is det.
%
%   Leaf is leaf(Begin, End, LeafType): the outermost array or union around
%   Offset, or else the scalar there. End may be `unknown`.
leaf_at(Type, Offset, leaf(Begin, End, Leaf)) :-
    trail(Type, Offset, Trail),
    (   member(step(Leaf, Begin, _), Trail),
        type_shape(Leaf, Shape),
        ( Shape = array(_, _) ; Shape = record(_, _, _, Traits), memberchk(union, Traits) )
    ->  true
    ;   last(Trail, step(Leaf, Begin, _))
    ),
    type_size(Leaf, Size),
    ( integer(Size) -> End is Begin + Size ; End = unknown ).

%!  element_type(+Type, -Element:integer) is det.
%
%   Element is Type without all its extents.
element_type(Type, Element) :-
    (   type_shape(Type, array(Inner, _))
    ->  element_type(Inner, Element)
    ;   Element = Type
    ).

%!  scalar_at(+Type, +Offset:integer, -Scalar:compound) is semidet.
%
%   A number starts at Offset. Scalar is scalar(Shape, Size).
scalar_at(Type, Offset, scalar(Shape, Size)) :-
    trail(Type, Offset, Trail),
    last(Trail, step(Leaf, Offset, _)),
    type_shape(Leaf, Shape),
    memberchk(Shape, [bool, int(_), real]),
    type_size(Leaf, Size).

%!  scalar_sign(+Type, +Offset:integer, +Width:atom, -Sign:oneof([signed,unsigned])) is det.
%
%   How to read the integer of the reader's type Width at Offset.
scalar_sign(Type, Offset, Width, Sign) :-
    (   scalar_at(Type, Offset, scalar(Shape, Size)),
        memberchk(Width-Size, [i8-1, i16-2, i32-4, i64-8]),
        memberchk(Shape, [bool, int(unsigned)])
    ->  Sign = unsigned
    ;   Sign = signed
    ).

%!  slot_at(+Type, +Offset:integer, -Slot:compound) is semidet.
%
%   A pointer or a reference lies at Offset. Slot is
%
%     - leads(Target, Extent): it leads to the type Target. Extent is `object`,
%       `unknown`, fixed(Count), up_to(OffsetOfEnd) or counted(OffsetOfCount, Extra)
%     - within(First): it points into what the slot at First leads to
%     - count: it leads to the count of a std::shared_ptr, and is null on a device
slot_at(Type, Offset, Slot) :-
    trail(Type, Offset, Trail),
    last(Trail, step(Leaf, Offset, _)),
    type_shape(Leaf, Shape),
    (   Shape = reference(Target)
    ->  Slot = leads(Target, object)
    ;   Shape = pointer(Element),
        (   append(_, [step(Owner, Begin, _)|Below], Trail),
            \+ memberchk(step(_, _, element), Below),
            type_shape(Owner, record(Template, Arguments, _, _)),
            container_slot(Template, Arguments, Owner, Begin, Offset, Element, Found)
        ->  Slot = Found
        ;   Slot = leads(many(Element), unknown)
        )
    ).

container_slot(Template, _, _, _, _, _, count) :-
    memberchk(Template, ['std::__shared_count', 'std::__weak_count']).
container_slot('std::_Hashtable', _, _, _, Offset, Bucket, leads(many(Bucket), counted(At, 0))) :-
    type_shape(Bucket, pointer(_)),
    At is Offset + 8.
container_slot('std::vector', Arguments, Owner, Begin, Offset, Element, Slot) :-
    findall(At, ( own_scalar(Owner, Start, pointer(_)), At is Begin + Start ), [First, Second, Third]),
    (   Offset =\= First
    ->  Slot = within(First)
    ;   Arguments = [type(Bit)|_],
        type_shape(Bit, bool)
    ->  Slot = leads(many(Element), up_to(Third))
    ;   Slot = leads(many(Element), up_to(Second))
    ).
container_slot(Template, Arguments, Owner, Begin, _, Element, leads(many(Element), Extent)) :-
    memberchk(Template-Extra, [ 'std::basic_string'-1, 'std::basic_string_view'-0, 'std::span'-0, 'std::valarray'-0,
                                'std::initializer_list'-0 ]),
    \+ type_size(Element, unknown),
    (   own_scalar(Owner, Start, int(_))
    ->  At is Begin + Start,
        Extent = counted(At, Extra)
    ;   Arguments = [_, Count],
        Extent = fixed(Count)
    ).

own_scalar(Type, Offset, Shape) :-
    type_shape(Type, Found),
    (   Found = record(_, _, Fields, _)
    ->  member(field(_, Start, Inner), Fields),
        own_scalar(Inner, Within, Shape),
        Offset is Start + Within
    ;   Offset-Shape = 0-Found
    ).

%!  slots_within(+Type, +Begin:integer, +End:integer, -Offsets:list(integer)) is det.
slots_within(Type, Begin, End, Offsets) :-
    (   holds_pointers(Type)
    ->  pointer_alignment(Type, Unit),
        First is (Begin + Unit - 1) div Unit,
        Last is (End - 8) div Unit,
        findall(Offset, ( between(First, Last, Word), Offset is Unit * Word, slot_at(Type, Offset, _) ), Offsets)
    ;   Offsets = []
    ).

%!  pointer_word(+Type:integer, ?Offset:integer, -Repeats:list(pair)) is nondet.
%
%   A pointer lies at Offset, and again by each Count-Stride of the arrays around it, outermost first.
pointer_word(Type, Offset, Repeats) :-
    type_shape(Type, Shape),
    (   Shape = array(Element, Count)
    ->  integer(Count),
        Count > 0,
        type_size(Element, Stride),
        Repeats = [Count-Stride|Inner],
        pointer_word(Element, Offset, Inner)
    ;   Shape = record(_, _, Fields, _)
    ->  member(field(Name, Start, Part), Fields),
        ( Name == vptr -> Within-Repeats = 0-[] ; pointer_word(Part, Within, Repeats) ),
        Offset is Start + Within
    ;   memberchk(Shape, [pointer(_), reference(_)]),
        Offset-Repeats = 0-[]
    ).

%!  pointer_alignment(+Type, -Bytes:oneof([1,8])) is det.
%
%   Under `#pragma pack`, a pointer may start at any byte.
pointer_alignment(Type, Bytes) :-
    element_type(Type, Element),
    (   pointer_word(Element, Offset, Repeats),
        ( Number = Offset ; member(_-Number, Repeats) ; type_size(Element, Number) ),
        Number mod 8 =\= 0
    ->  Bytes = 1
    ;   Bytes = 8
    ).

%!  is_view_slot(+Type, +Offset:integer) is semidet.
is_view_slot(Type, Offset) :-
    trail(Type, Offset, Trail),
    member(step(View, _, _), Trail),
    type_shape(View, record(Template, _, _, _)),
    memberchk(Template, ['std::span', 'std::basic_string_view']),
    !.

%!  holds_pointers(+Type) is semidet.
holds_pointers(Type) :-
    type_within(Type, Inner),
    type_shape(Inner, Shape),
    memberchk(Shape, [pointer(_), reference(_)]),
    !.

%!  type_within(+Type, -Inner) is multi.
%
%   Inner is Type, or that of a field or an element at any depth.
type_within(Type, Type).
type_within(Type, Inner) :-
    type_shape(Type, Shape),
    ( Shape = array(Part, _) ; Shape = record(_, _, Fields, _), member(field(_, _, Part), Fields) ),
    type_within(Part, Inner).

%!  member_at(+Type, +Offset:integer, -Member:compound) is semidet.
%
%   Member is member(Name, Counts, Holder, Begin): the byte lies in the last member of a user's class Holder, which starts
%   at Begin. Counts are the extents of that member, if it is an array.
member_at(Type, Offset, member(Name, Counts, Holder, Begin)) :-
    trail(Type, Offset, Trail),
    findall(Above-Step-Below, ( append(Above, [Step|Below], Trail), last(Above, step(Own, _, _)), is_users_class(Own) ), Found),
    last(Found, Outer-step(Field, _, Name)-Inner),
    once(( append(_, [step(Holder, Begin, _)|Bases], Outer), forall(member(Base, Bases), Base = step(_, _, base)) )),
    findall(Count, ( member(step(Array, _, _), [step(Field, _, _)|Inner]), type_shape(Array, array(_, Count)) ), Counts).

is_users_class(Type) :-
    type_shape(Type, record(Template, _, _, _)),
    \+ is_library_class(Template).

is_library_class(Template) :-
    member(Library, ['std::', '__gnu_cxx::', 'Eigen::']),
    sub_atom(Template, 0, _, _, Library).

%!  member_path(+Type, +Offset:integer, -Names:list) is det.
%
%   Names are the members, and index(N) for elements, that a user would write to
%   get to Offset. They end at a library's class, and at the last array.
member_path(Type, Offset, Names) :-
    trail(Type, Offset, Trail),
    path_names(Trail, Names).

path_names([step(Outer, Begin, _), step(Inner, InnerBegin, Name)|Steps], Names) :-
    \+ ( type_shape(Outer, record(Template, _, _, _)), is_library_class(Template) ),
    path_names([step(Inner, InnerBegin, Name)|Steps], Rest),
    (   Name == element
    ->  Rest \== [],
        type_size(Inner, Size),
        Index is (InnerBegin - Begin) // Size,
        Names = [index(Index)|Rest]
    ;   memberchk(Name, [base, ''])
    ->  Names = Rest
    ;   Names = [Name|Rest]
    ),
    !.
path_names(_, []).
