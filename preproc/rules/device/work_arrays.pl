:- module(gpupp_device_work_arrays,
          [ work_copy/4,                % +Scene, +Part, -Before, -After
            work_checks/3               % +Scene, +Parts, -Text
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../loop/parts', [part_name/3]).
:- use_module('../loop/work_arrays', [is_work_array/1]).
:- use_module(names).
:- use_module(pointers).

/** <module> An iteration's copy of a work array (loop/work_arrays.pl)

The copy is as large as the iteration's heap, in which the array would lie if the body declared it.
The host passes the bytes in use as `first` and `end`, and a negative `end` if its tests fail.
A preset copy also has the bytes around those, from `from` up to `to`.
*/

%!  work_copy(+Scene:dict, +Part:dict, -Before, -After) is det.
%
%   The last iteration starts from the real array, so that it hands back no undefined bytes if it fails.
work_copy(Scene, Part, [Preset, Before], After) :-
    maplist(part_variable(Scene, Part), [first, end, from, to, data], [First, End, From, To, Data]),
    Real = [Part.number, ', ((__global char*)', Data, ')[k]'],
    Fetch = [Part.base, '[k] = gpupp_read(', Real, ');'],
    findall(['if (', To, ' <= ', Scene.heap_bytes, ') for (long k = ', Lower, '; k < ', Upper, '; ++k) ', Fetch, '\n  '],
            ( get_dict(preset, Part, _), member(Lower-Upper, [From-First, End-To]) ),
            Preset),
    (   get_dict(is_restored, Part, true)
    ->  Before-After = []-[]
    ;   needed(Scene, last, Last),
        Each = ['if (gpupp_item == ', Last, ' && ', End, ' <= ', Scene.heap_bytes, ') for (long k = ', First, '; k < ', End, '; ++k) '],
        Before = [Each, Fetch],
        After = [Each, '{ gpupp_store(', Real, ', ', Part.base, '[k]); }']
    ).

%!  work_checks(+Scene:dict, +Parts:list(dict), -Text) is det.
work_checks(Scene, Parts, Text) :-
    findall(['  if (', Test, ') { gpupp_fail(', failure(none, Words), '); goto gpupp_leave; }\n'],
            ( member(Part, Parts),
              is_work_array(Part),
              part_name(Scene, Part, Name),
              fault(Scene, Part, Name, Test, Words)
            ),
            Text).

fault(Scene, Part, Name, [End, ' < 0'], Words) :-
    part_variable(Scene, Part, end, End),
    format(string(Words), "the iteration may use elements of the work array '~w' that it has not assigned, or that do not exist; \c
                           check its size, or declare it inside the loop", [Name]).
fault(Scene, Part, Name, [Size, ' > ', Most], Words) :-
    ( get_dict(preset, Part, _) -> Bound = to ; Bound = end ),
    part_variable(Scene, Part, Bound, Size),
    get_dict(heap_bytes, Scene, Most),
    format(string(Words), "the iteration's copy of '~w' needs more than ~w bytes; give gpupp a larger -DGPUPP_HEAP_BYTES",
           [Name, Most]).
