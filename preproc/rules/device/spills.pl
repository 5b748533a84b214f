:- module(gpupp_spills,
          [ stack_shape/4,              % +Scene, +Members, +SavedBytes, -Stack
            stack_rows/3,               % +Stack, -Count, -Row
            local_words/4,              % +Bytes, +Align, -Boundary, -Words
            spill_text/4                % +Stack, +Moment, +Failure, -Text
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/places').

/** <module> Where a recursion's frames lie

A GPU reserves private memory for all its threads, so a deep stack cannot be private. A _stack_ is private(Limit), or
ring(Limit, Rows, Arrays, Bytes): each of Arrays has Rows, and a frame takes Bytes in all of them. When the ring is full,
its older half moves to the pool of runtime/kernels/spill.cl, and comes back to the same addresses before it is needed.
That is right only if no call can get at a local variable of an earlier call than its caller.
*/

% What the user's own limit may take of private memory.
most_private_bytes(65536).

%!  stack_shape(+Scene:dict, +Members:list(compound), +SavedBytes:integer, -Stack:compound) is det.
%
%   Members call each other, and save so many bytes at most. Scene.depth is the user's limit, or `default`.
stack_shape(Scene, Members, SavedBytes, Stack) :-
    findall(Id-Words,
            ( own_instruction(Members, Id, alloca(Size, Align, _)),
              arg(Id, Scene.live, Live),
              nonvar(Live),
              local_words(Size, Align, _, Words)
            ),
            Locals),
    aggregate_all(sum(8 * Words), member(_-Words, Locals), LocalBytes),
    Bytes is SavedBytes + LocalBytes,
    most_private_bytes(Most),
    ( Scene.depth == default -> Shallow-Deep = 64-16384 ; Shallow-Deep = Scene.depth-Scene.depth ),
    ring_rows(Bytes, Rows),
    (   Deep > Rows,
        Deep * Bytes > Most,
        \+ passes_far(Scene, Members, Locals)
    ->  findall([a, Id], member(Id-_, Locals), Arrays),
        Stack = ring(Deep, Rows, [gpupp_stack|Arrays], Bytes)
    ;   Stack = private(Shallow)
    ).

% No GPU gives an iteration more than 512 KiB. Where 64 frames exceed that, half of it is left for other variables.
% Rows move as words, and it takes two to be sure of whole ones.
ring_rows(Bytes, Rows) :-
    ( 64 * Bytes =< 512 << 10 -> Rows = 64 ; Rows is 1 << msb(max(4, (256 << 10) // Bytes)) ).

own_instruction(Members, Id, Operation) :-
    member(function(_, _, _, Blocks, _), Members),
    member(block(_, _, _, _, Instructions, _), Blocks),
    member(i(Id, _, Operation, _), Instructions).

% The address of one of Locals is handed on, or kept, by another call than its own.
passes_far(Scene, Members, Locals) :-
    (   own_instruction(Members, _, call(defined(Symbol), Arguments)),
        memberchk(function(Symbol, _, _, _, _), Members),
        member(_-Pointer, Arguments),
        may_be_local(Scene, Locals, Pointer),
        \+ is_own(Scene, Locals, [], Pointer)
    ;   instruction(Scene, _, _, store(_, Pointer, Place, _)),
        may_be_local(Scene, Locals, Pointer),
        \+ ( is_own(Scene, Locals, [], Pointer), is_own(Scene, Locals, [], Place) )
    ;   instruction(Scene, _, Type, Operation),
        Operation = call(_, [_-To|_]),
        memory_use(Operation, Type, read, From-_),
        real_targets(Scene, From, Sources),
        member(Source, Sources),
        target_root(Source, Holder),
        stored_target(Scene, Holder, Target),
        is_among(Target, Locals),
        \+ ( is_own(Scene, Locals, [], From), is_own(Scene, Locals, [], To) )
    ),
    !.

may_be_local(Scene, Locals, Pointer) :-
    targets(Scene, Pointer, Targets),
    member(Target, Targets),
    is_among(Target, Locals),
    !.

is_among(Target, Locals) :-
    target_root(Target, local(Id)),
    memberchk(Id-_, Locals).

% Pointer leads into the running call's frame.
is_own(Scene, Locals, Seen, Pointer) :-
    definition(Scene, Pointer, _, Operation),
    (   ( memberchk(Pointer-_, Locals) ; memberchk(Pointer, Seen) )
    ->  true
    ;   ( Operation = member(From, _) ; Operation = element(From, _, _) )
    ->  is_own(Scene, Locals, Seen, From)
    ;   ( Operation = phi(Sources) -> true ; Operation = select(_, A, B), Sources = [_-A, _-B] ),
        \+ Seen = [_, _, _, _|_],
        forall(member(_-From, Sources), is_own(Scene, Locals, [Pointer|Seen], From))
    ).

%!  local_words(+Bytes:integer, +Align:integer, -Boundary:integer, -Words:integer) is det.
%
%   An alloca is an array of Words that is aligned to Boundary.
local_words(Bytes, Align, Boundary, Words) :-
    Boundary is max(Align, 8),
    Words is max(1, (Bytes + Boundary - 1) // Boundary) * Boundary // 8.

%!  stack_rows(+Stack:compound, -Count:integer, -Row:atom) is det.
%
%   The running call has the Row of Count.
stack_rows(private(Limit), Count, '[gpupp_depth]') :-
    Count is Limit + 1.
stack_rows(ring(_, Rows, _, _), Rows, Row) :-
    Last is Rows - 1,
    format(atom(Row), "[gpupp_depth & ~d]", [Last]).

%!  spill_text(+Stack:compound, +Moment:oneof([start,call,return,failure]), +Failure, -Text) is det.
%
%   Text follows the change of `gpupp_depth`. Failure is the text that reports a full pool.
spill_text(private(_), _, _, []).
spill_text(ring(_, Rows, Arrays, Bytes), Moment, Failure, Text) :-
    Half is Rows // 2,
    ring_text(Moment, Half, Arrays, Bytes, Failure, Text).

ring_text(start, Half, _, Bytes, _, ['  int gpupp_spilled = 0;\n  uint gpupp_link = 0;\n', Needs]) :-
    Words is Half * Bytes // 8,
    Needs = [need(spill(Words)), need(library(spill)), need(ability(spills))].
ring_text(call, Half, Arrays, _, Failure,
          [ '  if (gpupp_depth - gpupp_spilled == ', Rows, ') {\n    const uint link = gpupp_take_block(gpupp_, gpupp_link);\n',
            '    if (link == 0) ', Failure, '\n    gpupp_link = link;\n', Moves, '    gpupp_spilled += ', Half, ';\n  }\n' ]) :-
    Rows is 2 * Half,
    moves(spill, Half, Arrays, Moves).
% The caller of the call that goes on must be at hand too.
ring_text(return, Half, Arrays, _, _,
          [ '  if (gpupp_depth == gpupp_spilled && gpupp_link != 0) {\n    gpupp_spilled -= ', Half, ';\n', Moves,
            '    gpupp_link = gpupp_release_block(gpupp_, gpupp_link);\n  }\n' ]) :-
    moves(reload, Half, Arrays, Moves).
ring_text(failure, _, _, _, _, '  gpupp_abandon_blocks(gpupp_, gpupp_link);\n  gpupp_spilled = gpupp_link = 0;\n').

moves(Verb, Half, Arrays, ['    volatile __global long* block = gpupp_block_at(gpupp_, gpupp_link) + 1;\n'|Moves]) :-
    findall(['    block = gpupp_', Verb, '_rows(block, ', Array, ' + (gpupp_spilled & ', Half, '), sizeof ', Array, ' / 2);\n'],
            member(Array, Arrays),
            Moves).
