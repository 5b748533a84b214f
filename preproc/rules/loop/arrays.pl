:- module(gpupp_arrays,
          [ shared_array//4             % +Scene, +Setting, +Part, -Array
          ]).
:- use_module(library(apply), [foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [member/2, select/3]).
:- use_module(library(pairs), [pairs_keys/2, pairs_keys_values/3]).
:- use_module('../code/code').
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../code/polynomial').
:- use_module('../code/problems').
:- use_module('../code/stated', [stated_member/4]).
:- use_module(closures).
:- use_module(bits, [stores_bits/2]).
:- use_module(parts).
:- use_module(tallies).
:- use_module(walks).
:- use_module(work_arrays, [is_work_array/1]).

/** <module> An array that the iterations share: what travels, and what is proved or checked
*/

%!  shared_array(+Scene:dict, +Setting:dict, +Part:dict, -Array:dict)// is det.
%
%   Setting has `levels`, their number; `steps_by_one`; `independent`; and `entries`. Array is Part with
%
%     - element: element(Shape, Bytes), where Shape is a scalar's or `blob`
%     - extent: listed, fixed(Bytes), sizeof, held(Extent of layout.pl), inferred, or missing(Use). open(Extent) is as
%       held, also for stated(Entry), where the memory may go on, so that accesses need a check.
%     - walks: see walks.pl; cover: a walk, or `none`
%     - own: none; rows(Level, Elements); or tested(Level) if only the host can tell
%     - meets: never, tested (by the host, in each call) or unknown
%     - apart: the reads that meet no write; updates: see tallies.pl, or []; grain
shared_array(Scene, Setting, Part, Array) -->
    { _{uses: Uses} :< Part,
      element(Scene, Part, Element),
      Element = element(_, Size),
      maplist(use_offset(Scene, Part), Uses, Offsets),
      pairs_keys_values(Placed, Uses, Offsets),
      period(Offsets, Size, Period),
      partition(is_read, Placed, Reads, Writes),
      findall(Id, ( member(Read, Reads), Read = use(Id, _, _, _, _)-_, \+ meets_one(Period, Read, Writes) ), Apart),
      part_walks(Scene, Part, Offsets, Apart, Walks),
      extent(Scene, Part, Walks, Known),
      captured_entry(Scene, Setting, Part, Known, Extent-Entry),
      own(Walks, Size, Own),
      cover(Scene, Part, Own, Cover),
      meetings(Scene, Setting, Part, Walks, Own, Apart, Meets),
      updates(Scene, Meets, Period, Placed, Apart, Updates),
      foldl(finer_grain, Placed, Size, Grain),
      Array = Part.put(_{element: Element, extent: Extent, walks: Walks, cover: Cover, own: Own, meets: Meets,
                         apart: Apart, updates: Updates, grain: Grain, entry: Entry})
    },
    ( { Meets \== never, Updates == [] } -> disproved(Scene, Setting, Part, Walks, Placed) ; [] ).

element(Scene, Part, element(Shape, Size)) :-
    root_type(Scene, Part.root, Type),
    leaf_at(Type, Part.begin, leaf(_, _, Leaf)),
    element_type(Leaf, Element),
    (   type_size(Element, Size),
        integer(Size),
        Size > 0,
        ( Part.end == unknown ; Part.shape == array ; Size =:= Part.end - Part.begin )
    ->  ( scalar_at(Element, 0, scalar(Found, Size)), type_shape(Element, Found), Size =< 8 -> Shape = Found ; Shape = blob )
    ;   Shape-Size = blob-1
    ).

extent(Scene, Part, Walks, Extent) :-
    (   Part.entry \== none
    ->  Extent = listed
    ;   integer(Part.end)
    ->  Bytes is Part.end - Part.begin,
        Extent = fixed(Bytes)
    ;   Part.root = capture(_)
    ->  Extent = sizeof
    ;   Part.root = behind(Holder, Offset),
        root_slot(Scene, Holder, Offset, leads(_, Held)),
        \+ memberchk(Held, [unknown, object])
    ->  (   memberchk(remark(view_pointer, _), Scene.remarks),
            root_type(Scene, Holder, Type),
            is_view_slot(Type, Offset)
        ->  Extent = open(Held)
        ;   Extent = held(Held)
        )
    ;   Part.root = behind(Holder, Offset),
        root_type(Scene, Holder, Type),
        stated_member(Scene.listed, Type, Offset, Entry)
    ->  Extent = open(stated(Entry))
    ;   Walks = walks(_, _, affine)
    ->  Extent = inferred
    ;   member(Use, Part.uses),
        use_offset(Scene, Part, Use, Offset),
        \+ part_walks(Scene, Part.put(uses, [Use]), [Offset], [], walks(_, _, affine))
    ->  arg(1, Use, Id),
        Extent = missing(Id)
    ).

captured_entry(Scene, Setting, Part, Known, Found) :-
    (   Known = missing(_),
        captured_name(Scene, Part, Name),
        member(Entry, Setting.entries),
        _{kind: global, label: Name} :< Entry
    ->  Found = listed-Entry
    ;   Found = Known-Part.entry
    ).

is_read(use(_, read, _, _, _)-_).

% Every offset is its constant plus a multiple of Period. Wrapping keeps only the multiples of an element.
period(Offsets, Size, Period) :-
    foldl(offset_period(Size), Offsets, 0, Period).

offset_period(_, unknown, _, 1).
offset_period(Size, offset(Polynomial, Conditions), Period0, Period) :-
    constant_term(Polynomial, _, Rest),
    ( Conditions == [] -> Start = Period0 ; Start is gcd(Period0, Size) ),
    foldl(term_period, Rest, Start, Period).

term_period(_-Coefficient, Period0, Period) :-
    Period is gcd(Period0, Coefficient).

meets_one(Period, Placed, Others) :-
    member(Other, Others),
    \+ are_apart(Period, Placed, Other),
    !.

are_apart(Period, use(_, _, _, int(_, Length1), _)-offset(First, _), use(_, _, _, int(_, Length2), _)-offset(Second, _)) :-
    constant_term(First, Start1, _),
    constant_term(Second, Start2, _),
    (   Period =:= 0
    ->  ( Start1 + Length1 =< Start2 -> true ; Start2 + Length2 =< Start1 )
    ;   Gap is (Start2 - Start1) mod Period,
        Gap >= Length1,
        Gap + Length2 =< Period
    ).

finer_grain(use(_, _, _, Length, _)-Offset, Grain0, Grain) :-
    ( Length = int(_, Bytes) -> Grain1 is gcd(Grain0, Bytes) ; Grain1 is gcd(Grain0, 8) ),
    ( Offset = offset(Polynomial, _) -> foldl(term_period, Polynomial, Grain1, Grain) ; Grain = Grain1 ).

% The outermost index that moves all walks alike gives each iteration a row.
own(Walks, Size, Own) :-
    (   Walks = walks([First|Others], Tests, _),
        arg(5, First, Strides),
        member(stride(Row, _, Level), Strides),
        Level >= 0,
        Row \== [],
        forall(member(walk(_, _, _, _, Same, _), Others), memberchk(stride(Row, _, Level), Same))
    ->  (   Tests == [],
            constant(Bytes, Row),
            Bytes mod Size =:= 0,
            forall(member(Walk, [First|Others]), stays_in_row(Walk, Level, Bytes))
        ->  Elements is Bytes // Size,
            Own = rows(Level, Elements)
        ;   Own = tested(Level)
        )
    ;   Own = none
    ).

stays_in_row(walk(_, _, point(Start), Length, Strides, _), Level, Row) :-
    select(stride(_, _, Level), Strides, Others),
    constant(First, Start),
    constant(Bytes, Length),
    End is First + Bytes,
    foldl(widened, Others, First-End, Lowest-Highest),
    Lowest >= 0,
    Highest =< Row.

widened(stride(Step, Range, _), Low0-High0, Low-High) :-
    constant(Bytes, Step),
    (   Bytes =:= 0
    ->  Low-High = Low0-High0
    ;   constant_range(Range, First, Last),
        Low is Low0 + min(Bytes * First, Bytes * Last),
        High is High0 + max(Bytes * First, Bytes * Last)
    ).

constant_range(between(point(Lower), point(Upper)), First, Last) :-
    constant(First, Lower),
    constant(Last, Upper).
constant_range(intersection(Range, Half), First, Last) :-
    constant_range(Range, First, Highest),
    ( Half = at_most(point(Upper)), constant(Limit, Upper) -> Last is min(Highest, Limit) ; Last = Highest ).

cover(Scene, Part, Own, Cover) :-
    (   is_written(Part),
        ( is_local(Part) -> Level = none ; Own \== none, arg(1, Own, Level) ),
        cover_walk(Scene, Part, Level, Walk)
    ->  Cover = Walk
    ;   Cover = none
    ).

is_local(Part) :-
    Part.entry \== none,
    Part.entry.kind == local.

meetings(Scene, Setting, Part, Walks, Own, Apart, Meets) :-
    findall(Use, ( member(Use, Part.uses), arg(1, Use, Id), \+ ( arg(2, Use, read), memberchk(Id, Apart) ) ), Uses),
    (   (   \+ memberchk(use(_, write, _, _, _), Uses),
            \+ memberchk(use(_, read, _, _, _), Uses)
        ;   Setting.independent == true, \+ stores_bits(Scene, Uses)
        ;   is_local(Part)
        ;   is_work_array(Part)
        ;   Setting.levels =:= 1, Own = rows(_, _)
        ;   maplist(stored_invariant(Scene), Uses, Values), sort(Values, [_])
        )
    ->  Meets = never
    ;   Walks == unknown
    ->  Meets = unknown
    ;   Meets = tested
    ).

stored_invariant(Scene, use(Id, write, _, _, _), Value) :-
    instruction(Scene, Id, _, store(Type, Stored, _, Align)),
    (   integer(Stored)
    ->  arg(Stored, Scene.inputs, Input),
        nonvar(Input),
        \+ memberchk(Input-_, Scene.symbols),
        Value = Input
    ;   Value = Stored
    ),
    memberchk(Type-Bytes, [i8-1, i16-2, i32-4, f32-4, i64-8, f64-8]),
    Align >= Bytes.

% Updates of one member must all have one operator.
updates(Scene, Meets, Period, Placed, Apart, Updates) :-
    (   Meets \== never,
        findall(Pair, ( member(Pair, Placed), Pair = use(Id, Kind, _, _, _)-_, \+ ( Kind == read, memberchk(Id, Apart) ) ),
                Involved),
        pairs_keys(Involved, Uses),
        tally_updates(Scene, Uses, Updates),
        \+ ( member(First-update(Operator, _), Updates),
             member(Second-update(Other, _), Updates),
             Operator \== Other,
             maplist(placed(Involved), [First, Second], [A, B]),
             \+ are_apart(Period, A, B)
           )
    ->  true
    ;   Updates = []
    ).

placed(Pairs, Id, Use-Offset) :-
    Use = use(Id, _, _, _, _),
    memberchk(Use-Offset, Pairs).

% Each iteration surely touches what the next one writes, or the other way round.
disproved(Scene, Setting, Part, Walks, Placed) -->
    (   { Setting.levels-Setting.steps_by_one == 1-true,
          Walks = walks(_, [], _),
          member(Write-offset(Written, []), Placed),
          arg(2, Write, write),
          linear_in(index(0), Written, [[]-Step], Start),
          member(Other-offset(Touched, []), Placed),
          linear_in(index(0), Touched, [[]-Step], Neighbour),
          difference(Start, Neighbour, [[]-Gap]),
          abs(Gap) =:= abs(Step),
          forall(member(Use-Polynomial, [Write-Written, Other-Touched]),
                 part_walks(Scene, Part.put(uses, [Use]), [offset(Polynomial, [])], [],
                            walks([walk(_, true, _, _, [stride(_, level(0), 0)], _)], _, _))),
          arg(2, Other, read),
          maplist(arg(1), [Write, Other], [Writer, Reader]),
          part_name(Scene, Part, Name),
          located(Scene, Writer, At, _)
        }
    ->  problem(Scene, Reader, "this reads an element of '~w' that the neighbouring iteration writes"-[Name],
                [ note(At, "it is written here"),
                  "if each iteration is to see the old values, write to a second array; if it needs the new ones, \c
                   the loop is serial, so remove the annotation" ])
    ;   []
    ).
