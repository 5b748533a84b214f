:- module(gpupp_marks,
          [ loop_marks/2,               % +Scene, -Marks
            call_weight/1,              % -Weight
            block_weight/3              % +Scene, +Block, -Weight
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, maplist/2]).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module(library(gpupp), [source_line/2]).
:- use_module('../code/code').
:- use_module('../code/problems').
:- use_module('../device/library', [function_weight/2]).

/** <module> Marks and their weights

Blocks that always run together make a _region_: a function's start, a loop's body
or an arm of a branch. A weight is a rough count of simple operations. A region
with a mark counts its own weight. One without adds it to the region around it: an
arm as if it ran half of the time, a short loop for each of its trips.
*/

% Below this weight, a counter would cost about as much as it tells.
heavy(8).

% So few trips between constant limits tell no iterations apart.
short(32).

%!  loop_marks(+Scene:dict, -Marks:list) is det.
%
%   Each is mark(Block, Weight, IsLoop, Place, Text), counted where Block starts.
loop_marks(Scene, Marks) :-
    new_table(Scene, blocks, Regions),
    new_table(Scene, blocks, Weights),
    findall(Block, ( block(Scene, Block, block(_, _, _, _, _, End)), End \= fail(_, _) ), Blocks),
    maplist(enter_region(Scene, Regions, Weights), Blocks),
    reverse(Blocks, Backwards),
    foldl(close_region(Scene, Regions, Weights), Backwards, [], Marks).

% A region is named by its first block.
enter_region(Scene, Regions, Weights, Block) :-
    block(Scene, Block, block(_, Above, _, Loop, Instructions, _)),
    (   Block =:= Loop
    ->  Region = Block
    ;   loop(Scene, Loop, loop(_, _, Latch, _, _, _)),
        dominates(Scene, Block, Latch)
    ->  Region = Loop
    ;   dominator_in(Scene, Above, Loop, Peer),
        post_dominates(Scene, Block, Peer)
    ->  arg(Peer, Regions, Region)
    ;   Region = Block
    ),
    arg(Block, Regions, Region),
    foldl(add_weight, Instructions, 1, Weight),
    add_to(Weights, Region, Weight).

% The nearest of Block and its dominators that lies in no deeper loop.
dominator_in(Scene, Block, Loop, Peer) :-
    Block > 0,
    block(Scene, Block, block(_, Above, _, Own, _, _)),
    ( Own =:= Loop -> Peer = Block ; dominator_in(Scene, Above, Loop, Peer) ).

add_to(Weights, Region, Weight) :-
    arg(Region, Weights, Known),
    ( var(Known) -> Sum = Weight ; Sum is Known + Weight ),
    setarg(Region, Weights, Sum).

%!  call_weight(-Weight:integer) is det.
%!  block_weight(+Scene:dict, +Block:integer, -Weight:positive_integer) is det.
%
%   A function that was not inlined has marks of its own. Here its call counts as a large block.
call_weight(200).

block_weight(Scene, Block, Weight) :-
    block(Scene, Block, block(_, _, _, _, Instructions, _)),
    aggregate_all(count, member(i(_, _, call(defined(_), _), _), Instructions), Calls),
    call_weight(Each),
    Start is 1 + Each * Calls,
    foldl(add_weight, Instructions, Start, Weight).

add_weight(i(_, _, Operation, _), Sum0, Sum) :-
    weight(Operation, Weight),
    Sum is Sum0 + Weight.

weight(Operation, Weight) :-
    (   Operation = binary(Operator, _, Divisor, _),
        memberchk(Operator, [sdiv, udiv, srem, urem, fdiv, frem])
    ->  ( Divisor = int(_, _) -> Weight = 3 ; Weight = 10 )
    ;   Operation = call(Callee, _),
        function_weight(Callee, Known)
    ->  Weight = Known
    ;   functor(Operation, Name, _),
        memberchk(Name, [phi, cast, member, alloca, result])
    ->  Weight = 0
    ;   Weight = 1
    ).

close_region(Scene, Regions, Weights, Block, Marks0, Marks) :-
    (   arg(Block, Regions, Block),
        \+ ( block(Scene, Block, block(_, 0, _, _, _, _)), is_in_iteration(Scene, Block) )
    ->  arg(Block, Weights, Weight),
        block(Scene, Block, block(_, Above, _, Loop, _, _)),
        (   unmarked_share(Scene, Block, Weight, Share)
        ->  Marks = Marks0,
            ( Block =:= Loop -> loop(Scene, Loop, loop(_, Outer, _, _, _, _)) ; Outer = Loop ),
            ( dominator_in(Scene, Above, Outer, Peer) -> arg(Peer, Regions, Around), add_to(Weights, Around, Share) ; true )
        ;   mark(Scene, Block, Weight, Mark),
            Marks = [Mark|Marks0]
        )
    ;   Marks = Marks0
    ).

unmarked_share(Scene, Block, Weight, Share) :-
    (   loop(Scene, Block, loop(_, _, _, Trips, _, _))
    ->  integer(Trips),
        short(Most),
        Trips =< Most + 1,
        has_one_exit(Scene, Block),
        terminator(Scene, Block, branch(Condition, _, _, _)),
        definition(Scene, Condition, _, compare(_, _, A, B)),
        \+ ( integer(A), integer(B), instruction(Scene, A, Type, _), Type \== ptr ),
        Share is Trips * Weight
    ;   heavy(Least),
        Weight < Least,
        Share is Weight // 2
    ).

mark(Scene, Block, Weight0, mark(Block, Weight, IsLoop, Place, Text)) :-
    Weight is min(Weight0, 1000000),
    block(Scene, Block, block(_, Above, _, _, Instructions, _)),
    ( loop(Scene, Block, loop(_, _, _, _, _, Own)) -> IsLoop = true ; IsLoop-Own = false-0 ),
    (   (   Position = Own
        ;   Above > 0, terminator(Scene, Above, branch(_, _, _, Position))
        ;   member(i(_, _, _, Position), Instructions)
        ),
        user_place(Scene, Position, Place)
    ->  place_location(Place, Location),
        source_line(Location, Line),
        shortened(Line, Text)
    ;   Place-Text = nowhere-"a library's code"
    ).

shortened(Line, Text) :-
    split_string(Line, "", " \t\r{", [Whole]),
    ( sub_string(Whole, 0, 72, After, Front), After > 3 -> string_concat(Front, "...", Text) ; Text = Whole ).
