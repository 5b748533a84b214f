:- module(gpupp_parts,
          [ outside_parts//4,           % +Scene0, +Arrays, -Scene, -Parts
            use_extent/5,               % +Scene, +Use, -Root, -Begin, -End
            overlap/4,                  % +Begin1, +End1, +Begin2, +End2
            is_written/1,               % +Part
            part_name/3,                % +Scene, +Part, -Text
            scalar_uses/5               % +Scene, +Part, -Type, -Loads, -Stores
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module('../code/code').
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../code/problems').

/** <module> What an iteration touches outside itself

A number or a pointer that is only read, at a fixed place, is an _input_:
value(Root, Offset, Type) or slot(Root, Offset). The host reads it and passes it on.
A load of one of several slots is one_of(Slots).

The rest falls into _parts_, stretches of an object that no two share. A part is
a dict with

  - root, begin, and end, which is `unknown` behind a pointer
  - uses: those of places.pl
  - shape: `fixed` if each use has its own fixed place, `array`, or `object` for all of a struct
  - entry: the array entry of the list that names it, or `none`
*/

%!  outside_parts(+Scene0:dict, +Arrays:list(pair), -Scene:dict, -Parts:list(dict))// is det.
%
%   Arrays has Entry-Target for each listed array. Scene has the new keys `inputs`,
%   a table of values, and `input_keys`, the set of them. The list is of problems.
outside_parts(Scene0, Arrays, Scene, Parts) -->
    { outside_uses(Scene0, All),
      new_table(Scene0, values, Inputs),
      partition(is_slot_load(Scene0), All, SlotLoads, Uses),
      maplist(enter_slot(Scene0, Inputs), SlotLoads),
      crossed_roots(Scene0, Crossed),
      findall(Root-piece(Begin, End, Shape, Use),
              ( member(Use, Uses), piece(Scene0, Arrays, Use, Root, Begin, End, Shape)
              ; member(Entry-Target, Arrays), get_dict(kind, Entry, pivot),
                Use = none, leaf_piece(Scene0, Target, Root, Begin, End, Shape)
              ),
              Pieces),
      msort(Pieces, Sorted),
      group_pairs_by_key(Sorted, Roots),
      foldl(root_parts(Scene0, Arrays, Crossed, Inputs), Roots, Parts, []),
      findall(Key, ( arg(_, Inputs, Input), nonvar(Input), ( Input = one_of(Keys) -> member(Key, Keys) ; Key = Input ) ),
              Found),
      sort(Found, InputKeys),
      Scene = Scene0.put(_{inputs: Inputs, input_keys: InputKeys})
    },
    foldl(changed_slot(Scene), Parts).

is_slot_load(Scene, use(Id, read, Pointer, _, _)) :-
    instruction(Scene, Id, Type, load(_, _)),
    memberchk(Type, [ptr, i64]),
    real_targets(Scene, Pointer, Targets),
    forall(member(Target, Targets),
           ( Target = at(Root, Offset, _), is_outside(Root), slot_target(Scene, Root, Offset, _) )).

enter_slot(Scene, Inputs, use(Id, _, Pointer, _, _)) :-
    real_targets(Scene, Pointer, Targets),
    findall(slot(Root, Offset), member(at(Root, Offset, _), Targets), Slots),
    ( Slots = [Slot] -> arg(Id, Inputs, Slot) ; arg(Id, Inputs, one_of(Slots)) ).

% A pointer to one of several objects goes from member to member of each, so each must stay in one piece.
crossed_roots(Scene, Roots) :-
    findall(Root,
            ( instruction(Scene, _, ptr, member(Pointer, _)),
              real_targets(Scene, Pointer, Targets),
              Targets = [_, _|_],
              member(at(Root, _, _), Targets)
            ),
            Found),
    sort(Found, Roots).

piece(Scene, Arrays, Use, Root, Begin, End, Shape) :-
    Use = use(_, _, Pointer, Length, Target),
    (   Target = at(Root, Begin, _),
        Length = int(_, Bytes),
        root_type(Scene, Root, Type),
        \+ type_size(Type, unknown),
        \+ listed(Scene, Arrays, Root, Begin, _)
    ->  End is Begin + Bytes,
        ( real_targets(Scene, Pointer, [_]) -> Shape = fixed ; Shape = object )
    ;   leaf_piece(Scene, Target, Root, First, Last, Found),
        (   Target = at(_, Offset, _), Length = int(_, Bytes), integer(Last), Offset + Bytes > Last
        ->  Begin-Shape = First-object,
            End is Offset + Bytes
        ;   Begin-End-Shape = First-Last-Found
        )
    ).

leaf_piece(Scene, Target, Root, Begin, End, Shape) :-
    ( Target = at(Root, _, Anchor) -> true ; Target = in(Root, Anchor) ),
    root_type(Scene, Root, Type),
    (   ( type_shape(Type, array(_, _)) -> Start = 0 ; Start = Anchor ),
        integer(Start),
        leaf_at(Type, Start, leaf(Begin, End, Leaf)),
        type_shape(Leaf, array(_, _))
    ->  Shape = array
    ;   Begin-Shape = 0-object,
        type_size(Type, End)
    ).

listed(Scene, Arrays, Root, Offset, Entry) :-
    member(Entry-Target, Arrays),
    leaf_piece(Scene, Target, Root, Begin, End, _),
    After is Offset + 1,
    overlap(Begin, End, Offset, After),
    !.

%!  use_extent(+Scene:dict, +Use:compound, -Root, -Begin:integer, -End) is det.
%
%   Use touches nothing but these bytes. End may be `unknown`.
use_extent(Scene, Use, Root, Begin, End) :-
    piece(Scene, [], Use, Root, Begin, End, _).

%!  overlap(+Begin1:integer, +End1, +Begin2:integer, +End2) is semidet.
overlap(Begin1, End1, Begin2, End2) :-
    ( End1 == unknown -> true ; Begin2 < End1 ),
    ( End2 == unknown -> true ; Begin1 < End2 ).

root_parts(Scene, Arrays, Crossed, Inputs, Root-Pieces0) -->
    { tables_kept_whole(Scene, Pieces0, Pieces),
      merged(Pieces, Groups0),
      exclude(as_inputs(Scene, Root, Inputs), Groups0, Groups1),
      (   memberchk(Root, Crossed),
          root_type(Scene, Root, Type),
          type_size(Type, Size),
          integer(Size),
          Groups1 = [piece(First, Last, _, _)|Others],
          \+ First-Last-Others = 0-Size-[]
      ->  findall(Use, ( member(piece(_, _, _, Uses), Groups1), member(Use, Uses) ), All),
          Groups = [piece(0, Size, object, All)]
      ;   Groups = Groups1
      )
    },
    foldl(part(Scene, Arrays, Root), Groups).

% Kernels have room for few arguments, so an array that is used at many fixed places travels as an array.
tables_kept_whole(Scene, Pieces0, Pieces) :-
    findall(Begin, member(piece(Begin, _, fixed, _), Pieces0), Found),
    sort(Found, Places),
    length(Places, Count),
    (   Count > 24
    ->  maplist(as_array(Scene), Pieces0, Unsorted),
        msort(Unsorted, Pieces)
    ;   Pieces = Pieces0
    ).

as_array(Scene, Piece0, Piece) :-
    (   Piece0 = piece(First, Last, fixed, Use),
        Use = use(_, _, _, _, Target),
        leaf_piece(Scene, Target, _, Begin, End, array),
        Begin =< First,
        Last =< End
    ->  Piece = piece(Begin, End, array, Use)
    ;   Piece = Piece0
    ).

merged([], []).
merged([piece(Begin, End, Shape, Use)|Pieces], Groups) :-
    merged(Pieces, piece(Begin, End, Shape, [Use]), Groups).

merged([], Group, [Group]).
merged([Piece|Pieces], piece(Begin, End0, Shape0, Uses), Groups) :-
    Piece = piece(First, Last, Own, Use),
    (   overlap(Begin, End0, First, Last)
    ->  ( memberchk(unknown, [End0, Last]) -> End = unknown ; End is max(End0, Last) ),
        (   Shape0-Own == fixed-fixed
        ->  Shape = fixed
        ;   ( Shape0-End0 == array-End ; Own-First-Last == array-Begin-End )
        ->  Shape = array
        ;   Shape = object
        ),
        merged(Pieces, piece(Begin, End, Shape, [Use|Uses]), Groups)
    ;   Groups = [piece(Begin, End0, Shape0, Uses)|Rest],
        merged([Piece|Pieces], Rest)
    ).

as_inputs(Scene, Root, Inputs, piece(_, _, fixed, Uses)) :-
    maplist(as_input(Scene, Root, Inputs), Uses).

as_input(Scene, Root, Inputs, use(Id, read, _, _, at(_, Offset, _))) :-
    instruction(Scene, Id, Type, load(_, _)),
    arg(Id, Inputs, value(Root, Offset, Type)).

part(Scene, Arrays, Root, piece(Begin, End, Shape, Found)) -->
    { exclude(==(none), Found, Unsorted),
      msort(Unsorted, Uses),
      ( Shape == array, listed(Scene, Arrays, Root, Begin, Listed) -> Entry = Listed ; Entry = none )
    },
    [_{root: Root, begin: Begin, end: End, shape: Shape, uses: Uses, entry: Entry}].

changed_slot(Scene, Part) -->
    (   { member(slot(Root, Offset), Scene.input_keys),
          Root == Part.root,
          After is Offset + 8,
          member(use(Id, write, _, int(_, Bytes), at(_, Begin, _)), Part.uses),
          End is Begin + Bytes,
          overlap(Begin, End, Offset, After),
          place_name(Scene, Root, Offset, Name)
        }
    ->  problem(Scene, Id, "this changes the size of '~w', or where it points, for the other iterations"-[Name],
                ["give it its full size before the loop, and let each iteration assign its own elements"])
    ;   []
    ).

%!  is_written(+Part:dict) is semidet.
is_written(Part) :-
    member(use(_, Kind, _, _, _), Part.uses),
    Kind \== read,
    !.

%!  part_name(+Scene:dict, +Part:dict, -Text:atom) is det.
part_name(Scene, Part, Text) :-
    _{root: Root, begin: Begin, end: End, entry: Entry} :< Part,
    (   Entry \== none
    ->  get_dict(label, Entry, Text)
    ;   End == unknown,
        Root = behind(Holder, Offset)
    ->  place_name(Scene, Holder, Offset, Text)
    ;   place_name(Scene, Root, Begin, Text)
    ).

%!  scalar_uses(+Scene:dict, +Part:dict, -Type:atom, -Loads:list(integer), -Stores:list(integer)) is semidet.
%
%   Part is one number of Type, which is only loaded and stored.
scalar_uses(Scene, Part, Type, Loads, Stores) :-
    _{shape: fixed, begin: Begin, end: End, uses: Uses} :< Part,
    Bytes is End - Begin,
    maplist(scalar_use(Scene, Bytes, Type), Uses, Pairs),
    Type \== ptr,
    partition(is_load, Pairs, LoadPairs, StorePairs),
    pairs_values(LoadPairs, Loads),
    pairs_values(StorePairs, Stores).

scalar_use(Scene, Bytes, Type, use(Id, Kind, _, int(_, Bytes), _), Kind-Id) :-
    ( instruction(Scene, Id, Type, load(_, _)) -> true ; instruction(Scene, Id, _, store(Type, _, _, _)) ).

is_load(read-_).
