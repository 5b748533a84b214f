:- module(gpupp_sharing,
          [ may_have_second_name/2,     % +Scene, +Root
            may_be_known_elsewhere/2,   % +Scene, +Root
            is_borrowed/2,              % +Scene, +Root
            is_library_pointer/2,       % +Scene, +Load
            touched_place/4,            % +Scene, ?Id, ?Kind, -Place
            may_share/2                 % +Place1, +Place2
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module(streams, [is_stream/2]).
:- use_module(unseen).

/** <module> Whether two roots may be the same memory, for code that no check at the call covers

A _place_ is place(Root, Begin, End, Numbers, Owner), or anywhere(Numbers) behind a pointer that was lost.
Numbers is `any`, or has what lies there: `pointer`, int(Bytes) and real(Bytes). Owner is

  - `nobody`, if no other root can lead there
  - itself(Type), for a variable; container(Type, Place), for the elements of the vector or string there
  - unknown(Type): Root lies in some other object, and is a class Type or `any`
*/

%!  may_have_second_name(+Scene:dict, +Root) is semidet.
%!  may_be_known_elsewhere(+Scene:dict, +Root) is semidet.
%
%   The second also holds of a vector's elements if they were another's before.
may_have_second_name(Scene, Root) :-
    \+ ( own_variable(Scene, Root, Traits), ( memberchk(confined, Traits) ; memberchk(unshared, Traits) ) ).

may_be_known_elsewhere(Scene, Root) :-
    (   may_have_second_name(Scene, Root)
    ->  true
    ;   Root = behind(_, _),
        own_variable(Scene, Root, Traits),
        memberchk(adopts, Traits)
    ).

own_variable(Scene, Root, Traits) :-
    (   Root = behind(capture(Number), Offset)
    ->  root_slot(Scene, capture(Number), Offset, leads(_, up_to(_)))
    ;   Root = capture(Number)
    ),
    arg(Number, Scene.captures, capture(_, _, Traits)).

%!  is_borrowed(+Scene:dict, +Root) is semidet.
%
%   Root may be a part of something larger.
is_borrowed(Scene, Root) :-
    (   Root = behind(Holder, Offset)
    ->  root_type(Scene, Holder, Type),
        once(( slot_at(Type, Offset, leads(_, Held)), memberchk(Held, [unknown, object]) ; is_view_slot(Type, Offset) ))
    ;   is_reference_capture(Scene, Root)
    ).

%!  touched_place(+Scene:dict, ?Id:integer, ?Kind:oneof([read,write]), -Place:compound) is nondet.
%
%   The instruction may touch Place, which lies outside. Of an unseen call, only what it is given counts.
touched_place(Scene, Id, Kind, Place) :-
    instruction(Scene, Id, Type, Operation),
    (   memory_use(Operation, Type, Use, Pointer-Length),
        ( Use == atomic -> member(Kind, [read, write]) ; Kind = Use ),
        real_targets(Scene, Pointer, Targets),
        member(Target, Targets)
    ;   \+ ( Operation = call(external(Name, _), _), sub_atom(Name, 0, _, _, '__cxa_') ),
        unseen_call(Scene, Id, _),
        given_target(Scene, Id, Kind, Target),
        Length = unknown
    ),
    \+ is_class_table(Target),
    (   Target = lost(Load)
    ->  \+ is_library_pointer(Scene, Load),
        ( owned_numbers(Scene, Load, Owned) -> Numbers = Owned ; moved_numbers(Operation, Type, Numbers) ),
        Place = anywhere(Numbers)
    ;   target_place(Scene, Target, Length, Place)
    ).

%!  is_library_pointer(+Scene:dict, +Load) is semidet.
%
%   It comes from a stream or a table of virtual functions, and so leads to nothing that a body uses.
is_library_pointer(Scene, Load) :-
    definition(Scene, Load, _, load(Pointer, _)),
    real_targets(Scene, Pointer, Sources),
    forall(member(Source, Sources),
           (   Source = lost(Earlier)
           ->  ( Earlier == Load -> true ; Earlier @< Load, is_library_pointer(Scene, Earlier) )
           ;   is_class_table(Source)
           ->  true
           ;   target_root(Source, Root), is_outside(Root), is_stream(Scene, Root)
           )).

is_class_table(Target) :-
    target_root(Target, global(Symbol)),
    sub_atom(Symbol, 0, _, _, '_ZT').

% What lies behind the pointer, if it comes from an object whose only pointers are those of vectors and strings.
owned_numbers(Scene, Load, Numbers) :-
    (   Load = held_by(Root)
    ->  true
    ;   definition(Scene, Load, ptr, load(Pointer, _)),
        real_targets(Scene, Pointer, [Source]),
        target_root(Source, Root),
        is_outside(Root)
    ),
    root_type(Scene, Root, Type),
    findall(Number, owned_number(Type, [], Number), Found),
    \+ memberchk(any, Found),
    sort(Found, Numbers),
    Numbers \== [].

owned_number(Type, Seen, Number) :-
    \+ memberchk(Type, Seen),
    type_shape(Type, Shape),
    (   Shape = record(Template, [type(Element)|_], _, _), memberchk(Template, ['std::vector', 'std::basic_string'])
    ->  (   type_shape(Element, bool) -> Number = any
        ;   number_within(Element, Number)
        ;   owned_number(Element, [Type|Seen], Number)
        )
    ;   memberchk(Shape, [pointer(_), reference(_)])
    ->  Number = any
    ;   ( Shape = array(Part, _) ; Shape = record(_, _, Fields, _), member(field(_, _, Part), Fields) ),
        owned_number(Part, Seen, Number)
    ).

% Integers also stand for other numbers, and for small structs, that are only copied. A container's
% own functions only move its links.
moved_numbers(Operation, Loaded, Numbers) :-
    (   ( Operation = store(Type, _, _, _) ; Operation = load(_, _), Type = Loaded ),
        memberchk(Type-Known, [ptr-[pointer], f32-[real(4)], f64-[real(8)], i32-[int(4), real(4)]])
    ->  Numbers = Known
    ;   Operation = call(external(Name, _), _),
        wildcard_match('{operator delete*,free,std::__detail::_List*,std::_Rb_tree*}', Name)
    ->  Numbers = [pointer]
    ;   Numbers = any
    ).

target_place(Scene, Target, Length, place(Root, Begin, End, Numbers, Owner)) :-
    target_root(Target, Root),
    is_outside(Root),
    root_type(Scene, Root, Type),
    (   Target = at(_, Begin, _), Length = int(_, Bytes)
    ->  End is Begin + Bytes,
        smallest_around(Type, Begin, End, Inner)
    ;   arg(2, Target, Start), integer(Start), type_size(Type, Size), integer(Size), Start < Size
    ->  leaf_at(Type, Start, leaf(Begin, _, _)),
        largest_at(Type, Begin, Inner, End)
    ;   Begin-End-Inner = 0-unknown-Type
    ),
    owner(Scene, Root, Type, Owner),
    findall(Number, number_within(Inner, Number), Found),
    (   Owner = unknown(any), Type = many(_), element_type(Type, Element), \+ ( type_size(Element, Width), integer(Width), Width > 1 )
    ->  Numbers = any
    ;   sort(Found, Numbers)
    ).

smallest_around(Type, Begin, End, Inner) :-
    trail(Type, Begin, Trail),
    findall(Last-Part, ( member(step(Part, First, _), Trail), end_of(Part, First, Last), integer(Last), Last >= End ), Found),
    ( sort(1, @=<, Found, [_-Inner|_]) -> true ; Inner = Type ).

% An address is also that of each object that starts there.
largest_at(Type, Begin, Inner, End) :-
    trail(Type, Begin, Trail),
    ( memberchk(step(Inner, Begin, _), Trail) -> end_of(Inner, Begin, End) ; Inner-End = Type-unknown ).

end_of(Type, Begin, End) :-
    type_size(Type, Size),
    ( integer(Size) -> End is Begin + Size ; End = unknown ).

number_within(Type, Number) :-
    type_within(Type, Inner),
    type_shape(Inner, Shape),
    type_size(Inner, Size),
    memberchk(Shape-Number, [bool-int(1), int(_)-int(Size), real-real(Size), pointer(_)-pointer, reference(_)-pointer]).

owner(Scene, Root, Type, Owner) :-
    (   ( \+ may_be_known_elsewhere(Scene, Root) ; is_stream(Scene, Root) ; Type = many(File), is_file(File) )
    ->  Owner = nobody
    ;   is_borrowed(Scene, Root)
    ->  ( type_shape(Type, record(Template, _, _, _)), Template \== 'std::complex' -> Owner = unknown(Type) ; Owner = unknown(any) )
    ;   Root = behind(Holder, Offset)
    ->  target_place(Scene, at(Holder, Offset, Offset), int(i64, 8), Place),
        Owner = container(Type, Place)
    ;   Owner = itself(Type)
    ).

is_file(Type) :-
    type_shape(Type, record('_IO_FILE', _, _, _)).

%!  may_share(+Place1:compound, +Place2:compound) is semidet.
%
%   The places may be of different scenes of one loop.
may_share(place(Root, Begin1, End1, _, _), place(Root, Begin2, End2, _, _)) :-
    !,
    ( End1 == unknown -> true ; Begin2 < End1 ),
    ( End2 == unknown -> true ; Begin1 < End2 ).
may_share(First, Second) :-
    numbers_and_owner(First, Numbers1, Owner1),
    numbers_and_owner(Second, Numbers2, Owner2),
    once(( memberchk(any, [Numbers1, Numbers2]) ; member(Number, Numbers1), memberchk(Number, Numbers2) )),
    \+ memberchk(nobody, [Owner1, Owner2]),
    (   Owner1-Owner2 = container(_, Holder1)-container(_, Holder2)
    ->  may_share(Holder1, Holder2)
    ;   once(( may_lie_in(Owner1, Owner2) ; may_lie_in(Owner2, Owner1) ))
    ).

% Each source file has types of its own, so they are compared by their spelling.
may_lie_in(unknown(Inner), Owner) :-
    arg(1, Owner, Outer),
    (   ( Inner == any ; Owner = unknown(_) )
    ->  true
    ;   type_spelling(Inner, Spelling),
        type_within(Outer, Part),
        integer(Part),
        type_spelling(Part, Spelling)
    ).

numbers_and_owner(place(_, _, _, Numbers, Owner), Numbers, Owner).
numbers_and_owner(anywhere(Numbers), Numbers, unknown(any)).
