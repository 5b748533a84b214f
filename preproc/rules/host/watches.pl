:- module(gpupp_watches,
          [ array_watch//2,             % +Scene, +Array
            looks//2,                   % +Plan, +Arrays
            last_look//2,               % +Scene, +Array
            may_end_watch/2             % +Plan, +Arrays
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [distinct/2]).
:- use_module('../device/names').
:- use_module('../loop/header_reach', [handed_place/2, is_exposed/2]).
:- use_module(addresses).
:- use_module(arrays).
:- use_module(footprints).
:- use_module(output).

/** <module> The watch over the body's arrays, for a header that may change them unseen (gpupp/loop_extent.h)
*/

%!  array_watch(+Scene:dict, +Array:dict)// is det.
%
%   An inferred extent exists only once there is an iteration.
array_watch(Scene, Array) -->
    { maplist(part_variable(Scene, Array), [watch, now, extent], [Watch, Now, Extent]) },
    line("gpupp_glue::ArrayWatch ~w; const auto ~w = [&] {", [Watch, Now]),
    (   { Array.extent == inferred }
    ->  { findall([Text], ( distinct(Key, array_key(Array, Key)), key_declaration(Scene, Key, Text) ), Declarations),
          footprint_text(Scene, [gpupp_values_], Array, Footprint)
        },
        foldl(line("[[maybe_unused]] ~w"), Declarations),
        inferred_extent(Scene, Array, Footprint),
        line("return ~w; };", [Extent])
    ;   known_extent(Scene, Array),
        line("return ~w; }; gpupp_glue::look_at(gpupp_site, ~w, ~w());", [Extent, Watch, Now])
    ).

%!  may_end_watch(+Plan:dict, +Arrays:list(dict)) is semidet.
may_end_watch(Plan, Arrays) :-
    member(Array, Arrays),
    ( is_exposed(Plan, Array) ; handed_place(Plan.whole, _) ),
    !.

%!  looks(+Plan:dict, +Arrays:list(dict))// is det.
%
%   For each trip. If a comparison has become too dear, the trips so far run at once.
looks(Plan, Arrays) -->
    { findall(Text, ( Arrays \== [], handed_place(Plan.whole, Place), handed_text(Plan.whole, Place, Text) ), Found),
      sort(Found, Texts),
      joined(', ', Texts, Handed)
    },
    foldl(look(Plan, Handed), Arrays).

handed_text(Whole, place(Root, Begin, End, _, _), "{~w, ~w}"-[Address, Size]) :-
    address_text(Whole, Root, Begin, Address),
    ( End == unknown -> Size = 0 ; Size is End - Begin ).

look(Plan, Handed, Array) -->
    { maplist(part_variable(Plan.scene, Array), [watch, now], [Watch, Now]),
      ( is_exposed(Plan, Array) -> IsExposed = true ; IsExposed = false )
    },
    check(origin, "if (!gpupp_glue::look_at(gpupp_site, ~w, ~w(), ~w, {~w})) { gpupp_call.run_kept(); continue; }",
          [Watch, Now, IsExposed, Handed]).

%!  last_look(+Scene:dict, +Array:dict)// is det.
last_look(Scene, Array) -->
    { maplist(part_variable(Scene, Array), [watch, now], [Watch, Now]) },
    check(origin, "gpupp_glue::check_unchanged(gpupp_site, ~w, ~w());", [Watch, Now]).
