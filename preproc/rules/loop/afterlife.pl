:- module(gpupp_afterlife,
          [ is_unused_later/2           % +Scene, +Part
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(gpupp), [reading/1]).
:- use_module('../code/code').
:- use_module('../code/coverage').
:- use_module('../code/places').
:- use_module('../code/symbolic').
:- use_module(parts).

/** <module> Variables that are declared outside a loop only by habit
*/

%!  incoming(?Name:atom, ?Type:integer, ?Begin:integer, ?End) is nondet.
%
%   Some gpu loop may read what these bytes of such a confined variable hold before it.
:- dynamic incoming/4, has_looked/0.

%!  is_unused_later(+Scene:dict, +Part:dict) is semidet.
%
%   Nothing can see what the loop leaves in Part.
is_unused_later(Scene, Part) :-
    Part.root = capture(Number),
    arg(Number, Scene.captures, capture(Name, Type, Traits)),
    memberchk(confined, Traits),
    (   has_looked
    ->  true
    ;   forall(( reading(instance(_, _, Captures, [Body|_])), incoming_bytes(Captures, Body, Fact) ), assertz(Fact)),
        assertz(has_looked)
    ),
    \+ ( incoming(Name, Type, Begin, End), overlap(Begin, End, Part.begin, Part.end) ).

incoming_bytes(Captures, Body, incoming(Name, Type, Begin, End)) :-
    once(( member(capture(_, _, Some), Captures), memberchk(confined, Some) )),
    read_scene(Body, Captures, Scene0),
    once(phrase(outside_parts(Scene0, [], Scene1, Parts), _)),
    with_symbols(Scene1, [], Scene),
    arg(Number, Scene.captures, capture(Name, Type, Traits)),
    memberchk(confined, Traits),
    (   member(Key, Scene.input_keys),
        ( Key = value(capture(Number), Begin, Width) ; Key = slot(capture(Number), Begin), Width = ptr ),
        type_bits(Width, Bits),
        End is Begin + (Bits + 7) // 8
    ;   once(( block(Scene, Block, block(_, _, _, _, _, fail(_, _))),
               doomed_operations(Scene, Block, Operations),
               member(_-Operation, Operations),
               operand(Operation, capture(Number))
             )),
        Begin-End = 0-unknown
    ;   member(Part, Parts),
        _{root: capture(Number), begin: Begin, end: End, uses: Uses} :< Part,
        coverage(Scene, capture(Number), Uses, Coverage),
        once(( member(Use, Uses), \+ arg(2, Use, write), \+ is_written_before(Coverage, Use) ))
    ).
