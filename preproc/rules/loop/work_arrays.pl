:- module(gpupp_work_arrays,
          [ work_array/3,               % +Scene, +Part, -Role
            is_work_array/1             % +Part
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/coverage').
:- use_module('../code/polynomial').
:- use_module('../code/symbolic').
:- use_module(walks).

/** <module> A work array of which only the host knows how much is used

Each iteration assigns the same stretch, touches nothing else, and reads only what it has assigned.
The array travels as a shared one. On a device each iteration works in a copy, and the last one
hands its copy back (device/work_arrays.pl). The host runs the iterations in order.

The proof takes it that no subscript wraps, and that the stretch is long enough for what is
used at its ends. The host tests both in each call (gpupp/loop_work.h).
*/

%!  work_array(+Scene:dict, +Part:dict, -Role:dict) is semidet.
%
%   Role is the shared Part with `work`: that stretch, counted from the start of Part.
work_array(Scene, Part, Role) :-
    _{shape: array, root: Root, begin: Begin, uses: Uses, entry: Entry} :< Part,
    ( Entry == none -> true ; Entry.kind == global ),
    memberchk(use(_, read, _, _, _), Uses),
    coverage(Scene, Root, Uses, Coverage),
    written_at_end(Coverage, Stretches),
    member(First-Last, Stretches),
    maplist(is_invariant, [First, Last]),
    \+ ( constant(Number, First), Number < Begin ),
    forall(member(Use, Uses), is_own(Coverage, First-Last, Use)),
    !,
    maplist(use_offset(Scene, Part), Uses, Offsets),
    part_walks(Scene, Part, Offsets, [], walks(_, _, _)),
    Less is -Begin,
    plus_number(First, Less, From),
    plus_number(Last, Less, To),
    Role = Part.put(_{role: shared, work: From-To}).

is_own(Coverage, Stretch, Use) :-
    arg(2, Use, Kind),
    Kind \== atomic,
    (   Kind == write
    ->  ( lies_in(Coverage, Use, [Stretch]) ; lies_at_an_end(Coverage, Use, Stretch) )
    ;   is_written_before(Coverage, Use)
    ;   lies_at_an_end(Coverage, Use, Stretch),
        is_all_written_before(Coverage, Use, Stretch)
    ),
    !.

%!  is_work_array(+Part:dict) is semidet.
is_work_array(Part) :-
    get_dict(work, Part, _).
