:- module(gpupp_afterlife,
          [ is_unused_later/2           % +Scene, +Root
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(gpupp), [reading/1]).
:- use_module('../code/coverage').
:- use_module('../code/places').
:- use_module('../code/symbolic').
:- use_module(parts).

/** <module> Variables that are declared outside a loop only by habit
*/

%!  incoming(?Name:atom) is nondet.
%
%   Some gpu loop may read the value that a confined variable of this name has before it.
:- dynamic incoming/1, has_looked/0.

%!  is_unused_later(+Scene:dict, +Root) is semidet.
%
%   Nothing can see what the loop leaves in Root.
is_unused_later(Scene, capture(Number)) :-
    arg(Number, Scene.captures, capture(Name, _, Traits)),
    memberchk(confined, Traits),
    (   has_looked
    ->  true
    ;   forall(( reading(instance(_, _, Captures, [Body|_])), incoming_name(Captures, Body, Found) ), assertz(incoming(Found))),
        assertz(has_looked)
    ),
    \+ incoming(Name).

incoming_name(Captures, Body, Name) :-
    once(( member(capture(_, _, Some), Captures), memberchk(confined, Some) )),
    read_scene(Body, Captures, Scene0),
    once(phrase(outside_parts(Scene0, [], Scene1, Parts), _)),
    with_symbols(Scene1, [], Scene),
    arg(Number, Scene.captures, capture(Name, _, Traits)),
    memberchk(confined, Traits),
    once((   member(Key, Scene.input_keys),
             arg(1, Key, capture(Number))
         ;   member(Part, Parts),
             Part.root == capture(Number),
             coverage(Scene, Part.root, Part.uses, Coverage),
             member(Use, Part.uses),
             \+ arg(2, Use, write),
             \+ is_written_before(Coverage, Use)
         )).
