:- module(gpupp_hot_loop,
          [ hot_loop/3                  % +Scene, +Parts, -Hot
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [max_member/2, member/2, sum_list/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../code/calls').
:- use_module('../code/code').
:- use_module(marks, [block_weight/3, call_weight/1]).
:- use_module(parts, [is_written/1]).

/** <module> The loop to refill

A value _varies_ if it may differ between lanes that run in lockstep. A loop is
_ragged_ if a varying value ends it, and a recursion counts as such a loop. The hot loop
is the ragged one that is likely to take most of the time. The choice changes speed alone,
so all of this may guess.
*/

% Of a loop whose trips are not known.
assumed_trips(8).

% In a lighter loop, counting the steps between refills costs too much to risk it unmeasured.
least_promising_weight(16).

% Lanes at different depths of a recursion share no access to its frames. That costs about so many steps.
frame_steps(32).

%!  hot_loop(+Scene:dict, +Parts:list(dict), -Hot) is det.
%
%   Hot is `none`, or hot(Which, StepWeight, RestWeight, IsNested, IsPromising, Gathers), as HotLoop in
%   gpupp/launch.h. Which is a loop's header, or call(Id) for a recursion.
hot_loop(Scene, Parts, Hot) :-
    findall(Block, ( block(Scene, Block, _), is_in_iteration(Scene, Block) ), Blocks),
    (   once(( member(Loop, Blocks), may_run_long(Scene, Loop) ))
    ->  varying_values(Scene, Parts, Varying),
        ragged_loops(Scene, Varying, Blocks, Ragged)
    ;   Ragged = []
    ),
    own_blocks(Scene, Blocks, Ragged, Groups),
    maplist(score(Scene), Groups, LoopScores),
    findall(recursion(Call, Step, Score), recursion_score(Scene, Call, Step, Score), Recursions),
    findall(Score-call(Call), member(recursion(Call, _, Score), Recursions), Scores, LoopScores),
    (   max_member(Best, Scores)
    ->  Best = _-Which,
        (   Which = call(Call)
        ->  memberchk(recursion(Call, Step, _), Recursions),
            first_block(Scene, Which, Block),
            loop_of(Scene, Block, Parent)
        ;   pass_weight(Scene, Blocks, Ragged, Which, Step),
            loop(Scene, Which, loop(_, Parent, _, _, _, _))
        ),
        pass_weight(Scene, Blocks, [Which], Parent, Around),
        ( is_bound_by_frames(Scene, Which) -> frame_steps(Steps), Rest is Around + Steps * Step ; Rest = Around ),
        (   least_promising_weight(Least),
            Step >= Least,
            \+ has_rival(Scene, Scores, Best),
            \+ ( integer(Which), streams(Scene, Parts, Which) )
        ->  IsPromising = true
        ;   IsPromising = false
        ),
        ( Parent > 0 -> IsNested = true ; IsNested = false ),
        ( integer(Which), gathers(Scene, Parts, Varying, Which) -> Gathers = true ; Gathers = false ),
        Hot = hot(Which, Step, Rest, IsNested, IsPromising, Gathers)
    ;   Hot = none
    ).

recursion_score(Scene, Call, Step, Score) :-
    sole_recursion(Scene, Call, Members, Sites),
    findall(Block, block_among(Members, Block), Blocks),
    pass_weight(Scene, Blocks, [], 0, Whole),
    length(Sites, Count),
    call_weight(Each),
    Step is max(1, Whole - Count * Each),
    first_block(Scene, call(Call), Site),
    loop_of(Scene, Site, Around),
    passes(Scene, [], Around, 0, Passes),
    assumed_trips(Trips),
    Score is Step * Trips * Passes.

block_among(Functions, Block) :-
    member(function(_, _, _, Blocks, _), Functions),
    member(block(Block, _, _, _, _, _), Blocks).

% No loop makes a call much heavier than its frame.
is_bound_by_frames(Scene, call(Call)) :-
    sole_recursion(Scene, Call, Members, _),
    forall(( block_among(Members, Block), loop_of(Scene, Block, Loop), Loop > 0 ), short_bound(Scene, Loop, _)).

first_block(Scene, Which, Block) :-
    ( Which = call(Call) -> block_of(Scene, Call, Block) ; Block = Which ).

may_run_long(Scene, Header) :-
    loop(Scene, Header, loop(_, _, _, Trips, _, _)),
    \+ ( integer(Trips), assumed_trips(Few), Trips =< Few ).

ragged_loops(Scene, Varying, Blocks, Ragged) :-
    findall(Header,
            ( member(Block, Blocks),
              terminator(Scene, Block, End),
              operand(End, Condition),
              is_marked(Varying, Condition),
              enclosing_loop(Scene, Block, Header),
              may_run_long(Scene, Header),
              leaves(Scene, Block, Header)
            ),
            Found),
    sort(Found, Ragged).

leaves(Scene, Block, Header) :-
    is_in_loop(Scene, Block, Header),
    terminator(Scene, Block, End),
    successors(End, Nexts),
    member(Next, Nexts),
    \+ is_in_loop(Scene, Next, Header),
    \+ terminator(Scene, Next, fail(_, _)),
    !.

is_marked(Table, Id) :-
    integer(Id),
    arg(Id, Table, Mark),
    nonvar(Mark).

% Table is bound for Starts and all that Next leads to from them.
spread([], _, _).
spread([Id|Ids], Next, Table) :-
    (   is_marked(Table, Id)
    ->  Rest = Ids
    ;   arg(Id, Table, true),
        findall(Other, call(Next, Id, Other), Rest, Ids)
    ),
    spread(Rest, Next, Table).

index_value(Scene, Id) :-
    instruction(Scene, Id, _, _),
    arg(Id, Scene.inputs, Input),
    nonvar(Input),
    memberchk(Input-_, Scene.symbols).

varying_values(Scene, Parts, Varying) :-
    new_table(Scene, values, Steady),
    forall(( member(Part, Parts), Part.role == shared, \+ is_written(Part), member(use(Id, _, _, _, _), Part.uses) ),
           nb_setarg(Id, Steady, true)),
    findall(Id,
            (   index_value(Scene, Id)
            ;   instruction(Scene, Id, _, Operation),
                arg(Id, Scene.inputs, Input),
                var(Input),
                \+ is_marked(Steady, Id),
                memberchk(Operation, [load(_, _), atomic(_, _, _), call(defined(_), _)])
            ),
            Starts),
    new_table(Scene, values, Varying),
    spread(Starts, varies_with(Scene), Varying).

varies_with(Scene, Id, Other) :-
    users(Scene, Id, Users),
    member(User, Users),
    (   User = end(Block)
    ->  block(Scene, Block, block(_, _, Below, Loop, _, _)),
        ( Joint = Below ; Loop > 0, leaves(Scene, Block, Loop), Joint = Loop ),
        Joint > 0,
        block(Scene, Joint, block(_, _, _, _, Instructions, _)),
        member(i(Other, _, phi(_), _), Instructions)
    ;   Other = User
    ).

% Groups has Header-Blocks for each ragged loop, without the blocks of those inside it.
own_blocks(Scene, Blocks, Ragged, Groups) :-
    new_table(Scene, blocks, IsRagged),
    forall(member(Header, Ragged), nb_setarg(Header, IsRagged, true)),
    findall(Header-Block,
            ( member(Block, Blocks), once(( enclosing_loop(Scene, Block, Header), is_marked(IsRagged, Header) )) ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups).

score(Scene, Header-Blocks, Score-Header) :-
    pass_weight(Scene, Blocks, [], Header, Weight),
    passes(Scene, [], Header, 0, Passes),
    Score is Weight * Passes.

% One pass through the loop Outer, without the loops Skipped.
pass_weight(Scene, Blocks, Skipped, Outer, Weight) :-
    findall(Share,
            ( member(Block, Blocks),
              loop_of(Scene, Block, Inner),
              passes(Scene, Skipped, Inner, Outer, Passes),
              block_weight(Scene, Block, Own),
              Share is Own * Passes
            ),
            Shares),
    sum_list(Shares, Sum),
    Weight is min(Sum, 1000000).

passes(Scene, Skipped, Inner, Outer, Passes) :-
    (   Inner =:= Outer
    ->  Passes = 1
    ;   Inner > 0,
        \+ memberchk(Inner, Skipped),
        loop(Scene, Inner, loop(_, Parent, _, _, _, _)),
        passes(Scene, Skipped, Parent, Outer, Around),
        ( short_bound(Scene, Inner, Bound) -> Trips = Bound ; assumed_trips(Trips) ),
        Passes is Around * max(Trips, 1)
    ).

short_bound(Scene, Header, Bound) :-
    loop(Scene, Header, loop(_, _, _, Bound, _, _)),
    integer(Bound),
    Bound =< 64.

% Few lanes at a time would run a second ragged loop beside the hot one. The cost of a short one is known, and lanes
% wait until they are enough for it.
has_rival(Scene, Scores, Best-Which) :-
    member(Score-Other, Scores),
    Other \== Which,
    4 * Score > Best,
    \+ ( integer(Other), short_bound(Scene, Other, _) ),
    \+ lies_within(Scene, Which, Other),
    \+ lies_within(Scene, Other, Which).

lies_within(Scene, Inner, Header) :-
    integer(Header),
    first_block(Scene, Inner, Block),
    is_in_loop(Scene, Block, Header).

% The loop walks through memory from the iteration's number on. Neighbours that keep in step share those reads.
streams(Scene, Parts, Header) :-
    findall(Id, index_value(Scene, Id), Starts),
    new_table(Scene, values, Near),
    spread(Starts, stays_near(Scene), Near),
    member(Part, Parts),
    Part.role == shared,
    walks(Scene, Part, Near, Header).

% The loop walks through a read-only array, each lane on a way of its own.
gathers(Scene, Parts, Varying, Header) :-
    member(Part, Parts),
    Part.role == shared,
    \+ is_written(Part),
    walks(Scene, Part, Varying, Header).

walks(Scene, Part, Pointers, Header) :-
    member(use(_, _, Pointer, _, _), Part.uses),
    is_marked(Pointers, Pointer),
    block_of(Scene, Pointer, Block),
    is_in_loop(Scene, Block, Header),
    moves(Scene, Header, Pointer).

stays_near(Scene, Id, User) :-
    users(Scene, Id, Users),
    member(User, Users),
    definition(Scene, User, Type, Operation),
    memberchk(Type, [i32, i64, ptr]),
    (   Operation = binary(Operator, _, _, _)
    ->  memberchk(Operator, [add, sub, mul, shl, and, or, srem, urem])
    ;   memberchk(Operation, [cast(_, _, _), element(_, _, _), member(_, _), phi(_), select(_, _, _)])
    ).

moves(Scene, Header, Pointer) :-
    new_table(Scene, values, Sources),
    spread([Pointer], source_within(Scene, Header), Sources),
    instruction(Scene, Id, _, phi(_)),
    is_marked(Sources, Id),
    !.

source_within(Scene, Header, Id, Source) :-
    instruction(Scene, Id, _, Operation),
    operand(Operation, Source),
    integer(Source),
    block_of(Scene, Source, Block),
    is_in_loop(Scene, Block, Header).
