:- module(gpupp_work_arrays,
          [ work_array/3,               % +Scene, +Part, -Role
            is_work_array/1,            % +Part
            moves_with_index/3,         % +Scene, +Part, +Use
            is_beside_filling/3,        % +Scene, +Part, +Use
            is_refilled/2               % +Scene, +Part
          ]).
:- use_module(library(apply), [exclude/3, maplist/3, partition/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/coverage').
:- use_module('../code/polynomial').
:- use_module('../code/symbolic').
:- use_module(walks).

/** <module> A work array of which only the host knows how much is used

Each iteration assigns the same stretch, writes nothing else, and reads of it only what it has assigned.
The array travels as a shared one. On a device each iteration works in a copy, and the last one
hands its copy back (device/work_arrays.pl). The host runs the iterations in order.

A copy is _preset_ if the iteration may also read around the stretch, where nothing changes. It starts
with those bytes of the array. Once the stretch is filled, any subscript will do.

The proof takes it that no subscript wraps, that the stretch is long enough for what is used at its
ends, and that all writes stay in it. The host tests all three in each call (gpupp/loop_work.h).
*/

%!  work_array(+Scene:dict, +Part:dict, -Role:dict) is semidet.
%
%   Role is the shared Part with `work`: that stretch, counted from the start of Part. If the copy is preset, it also has
%   `preset`: Filling-Later, the walks (walks.pl) of all uses until the stretch is filled, and of the writes after that.
work_array(Scene, Part, Role) :-
    _{shape: array, root: Root, begin: Begin, uses: Uses, entry: Entry} :< Part,
    ( Entry == none -> true ; Entry.kind == global ),
    memberchk(use(_, read, _, _, _), Uses),
    \+ memberchk(use(_, atomic, _, _, _), Uses),
    coverage(Scene, Root, Uses, Coverage),
    (   filled_stretch(Coverage, Begin, First-Last),
        forall(member(Use, Uses), is_own(Coverage, First-Last, Use)),
        walks_of(Scene, Part, Uses, walks(_, _, _))
    ->  Keys = _{}
    ;   filled_stretch(Coverage, Begin, First-Last),
        is_read_back(Scene, Part, First-Last),
        preset_walks(Scene, Part, Coverage, First-Last, Walks)
    ->  Keys = _{preset: Walks}
    ),
    Less is -Begin,
    plus_number(First, Less, From),
    plus_number(Last, Less, To),
    Role = Part.put(Keys).put(_{role: shared, work: From-To}).

filled_stretch(Coverage, Begin, First-Last) :-
    written_at_end(Coverage, Stretches),
    member(First-Last, Stretches),
    maplist(is_invariant, [First, Last]),
    \+ ( constant(Number, First), Number < Begin ).

walks_of(Scene, Part, Uses, Walks) :-
    maplist(use_offset(Scene, Part), Uses, Offsets),
    part_walks(Scene, Part.put(uses, Uses), Offsets, [], Walks).

is_own(Coverage, Stretch, Use) :-
    (   arg(2, Use, write)
    ->  ( lies_in(Coverage, Use, [Stretch]) ; lies_at_an_end(Coverage, Use, Stretch) )
    ;   is_written_before(Coverage, Use)
    ;   lies_at_an_end(Coverage, Use, Stretch),
        is_all_written_before(Coverage, Use, Stretch)
    ),
    !.

% Iterations may all set one flag, or clear one margin, of an array in which each has its own elements.
is_read_back(Scene, Part, First-Last) :-
    member(Use, Part.uses),
    Use = use(_, read, Pointer, _, _),
    \+ moves_with_index(Scene, Part, Use),
    \+ lies_beside(Scene, Part, First-Last, Use),
    (   is_one_number(Part, First-Last)
    ->  offset_in(Scene, Pointer, Part.root, Offset, _),
        exclude(moves_with_trip, Offset, First)
    ;   true
    ),
    !.

lies_beside(Scene, Part, First-Last, use(_, _, Pointer, int(_, Bytes), _)) :-
    offset_in(Scene, Pointer, Part.root, Begin, _),
    plus_number(Begin, Bytes, End),
    ( difference(Begin, Last, Gap) ; difference(First, End, Gap) ),
    constant(Number, Gap),
    Number >= 0.

is_one_number(Part, First-Last) :-
    difference(Last, First, Length),
    constant(Bytes, Length),
    Bytes =< 8,
    memberchk(use(_, write, _, int(_, Bytes), _), Part.uses).

moves_with_trip(Term) :-
    has_symbol([Term], trip(_)).

preset_walks(Scene, Part, Coverage, Stretch, Filling-Later) :-
    partition(follows_filling(Coverage, Stretch), Part.uses, After, Before),
    forall(member(Use, Before),
           (   arg(2, Use, write)
           ->  ( is_own(Coverage, Stretch, Use) -> true ; seems_to_lie_in(Coverage, Use, Stretch) )
           ;   misses_unwritten(Coverage, Use, Stretch)
           )),
    walks_of(Scene, Part, Before, Filling),
    Filling \== unknown,
    exclude(is_read, After, Writes),
    ( is_one_number(Part, Stretch) -> forall(member(Write, Writes), is_own(Coverage, Stretch, Write)) ; true ),
    walks_of(Scene, Part, Writes, Later),
    % Nothing checks a subscript of the copy against a stated size.
    ( ( Part.entry == none ; Part.entry.size == whole ) -> true ; walks_of(Scene, Part, Part.uses, walks(_, _, _)) ).

follows_filling(Coverage, Stretch, Use) :-
    is_all_written_before(Coverage, Use, Stretch).

is_read(use(_, read, _, _, _)).

%!  is_work_array(+Part:dict) is semidet.
is_work_array(Part) :-
    get_dict(work, Part, _).

%!  moves_with_index(+Scene:dict, +Part:dict, +Use:compound) is semidet.
moves_with_index(Scene, Part, Use) :-
    use_offset(Scene, Part, Use, offset(Offset, _)),
    member(Symbols-_, Offset),
    memberchk(index(_), Symbols),
    !.

%!  is_beside_filling(+Scene:dict, +Part:dict, +Use:compound) is semidet.
%
%   Use lies outside a stretch that each iteration writes.
is_beside_filling(Scene, Part, Use) :-
    coverage(Scene, Part.root, Part.uses, Coverage),
    filled_stretch(Coverage, Part.begin, Stretch),
    lies_beside(Scene, Part, Stretch, Use),
    !.

%!  is_refilled(+Scene:dict, +Part:dict) is semidet.
%
%   Each iteration writes the same elements of Part, and they look like no flag.
is_refilled(Scene, Part) :-
    coverage(Scene, Part.root, Part.uses, Coverage),
    filled_stretch(Coverage, Part.begin, Stretch),
    (   is_read_back(Scene, Part, Stretch)
    ;   \+ is_one_number(Part, Stretch), \+ memberchk(use(_, read, _, _, _), Part.uses)
    ),
    !.
