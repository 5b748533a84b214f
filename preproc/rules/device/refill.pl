:- module(gpupp_refill,
          [ refill_text/4               % +Scene, +Function, -Lasting, -Text
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module('../code/calls').
:- use_module('../code/code').
:- use_module(functions, [block_texts/3, body_parts/5, instruction_line//2]).
:- use_module(recursion, [local_address/3]).

/** <module> An iteration in the shape that refill needs

Each edge into the hot loop, around it and out of it leads to a macro of
runtime/kernels/refill.cl, where a lane can pause. Without refill they are plain jumps.
The header's phis are set before the pause, so that only one copy of them lasts. A short test
at the loop's head comes before the pause too, or a lane would sit out a pass to learn of its end.
*/

longest_copied_test(24).

%!  refill_text(+Scene:dict, +Function:compound, -Lasting, -Text) is det.
%
%   Scene.hot is the loop (loop/hot_loop.pl). Lasting comes before a lane's first iteration: a compiler
%   keeps a local array in registers only if it sees that the addresses in it never change.
%   Text ends at the label `gpupp_leave`.
refill_text(Scene, function(_, _, _, Blocks0, _), [Variables|Lasting], Text) :-
    Scene.hot = hot(Which, _, _, _, _, _),
    findall(Instruction,
            ( member(block(_, _, _, _, Instructions, _), Blocks0), member(Instruction, Instructions), lasts(Scene, Instruction) ),
            Addresses),
    foldl(instruction_line(Scene), Addresses, Lasting, []),
    maplist(without_lasting(Scene), Blocks0, Blocks),
    once(shape(Which, Scene, Blocks, Variables, shape(Cold, Entering, Pass, Repeating, Release, Exits))),
    findall([gpupp_exit_, Number, ': gpupp_exit_to(', Number, ', ', Exit, ');\n'], nth1(Number, Exits, Exit), Stops),
    findall([' case ', Number, ': goto ', Exit, ';'], nth1(Number, Exits, Exit), Arms),
    Text = [ Cold, 'gpupp_enter:;\n', Entering,
             '#define gpupp_leave gpupp_give_up\nGPUPP_HOT_LOOP_BEGIN\n', Pass, 'gpupp_again:;\n', Repeating,
             'GPUPP_HOT_LOOP_END\n#undef gpupp_leave\n', Stops,
             'gpupp_give_up: gpupp_exit_to(0, gpupp_leave);\n  gpupp_resume_at(', Arms, ' default: goto gpupp_leave;)\n',
             'gpupp_leave:;\n', Release ].

% A recursion is written twice. A pass leads from a call of its first function to the next, or to a return. The cold copy
% has the way from there, so that lanes return together.
shape(call(Call), Scene, Blocks, Variables, shape([Cold, Returning], [], Pass, [], [Release, '  gpupp_depth = 0;\n'], Exits)) :-
    sole_recursion(Scene, Call, Members, _),
    findall(Entry, member(function(_, _, _, [block(Entry, _, _, _, _, _)|_], _), Members), Entries),
    Entries = [First|_],
    findall([return, Entry], member(Entry, Entries), Exits),
    findall(return(Entry)-[gpupp_exit_, Number], nth1(Number, Entries, Entry), Labels),
    block_texts(Blocks, Scene, Cold),
    body_parts(Scene.put(_{caller: Call, labels: [First-gpupp_enter]}), Members, Variables, Returning, Release),
    body_parts(Scene.put(_{prefix: hot, labels: [First-gpupp_again|Labels]}), Members, _, Pass, _).
shape(Header, Scene, Blocks, [], shape(ColdText, Entering, Pass, Repeating, [], Places)) :-
    integer(Header),
    partition(is_within(Scene, Header), Blocks, Hot, Cold),
    findall(Next,
            ( member(block(_, _, _, _, _, Last), Hot),
              successors(Last, Nexts),
              member(Next, Nexts),
              \+ is_in_loop(Scene, Next, Header)
            ),
            Found),
    sort(Found, Exits),
    findall(Exit-[gpupp_exit_, Number], nth1(Number, Exits, Exit), Labels),
    block_texts(Cold, Scene.put(labels, [Header-gpupp_enter]), ColdText),
    pass_text(Scene, Hot, [Header-gpupp_again|Labels], Entering, Pass, Repeating),
    findall([b, Exit], member(Exit, Exits), Places).

% Entering and Repeating are what comes before the pause, on the way into the loop and around it.
pass_text(Scene, [Head|Blocks], Labels, Entering, Text, Repeating) :-
    Head = block(Header, Above, Below, Loop, Own, End),
    partition(is_phi, Own, Phis, Rest),
    (   End = branch(_, Then, Else, _),
        member(Body-Exit, [Then-Else, Else-Then]),
        is_in_loop(Scene, Body, Header),
        \+ is_in_loop(Scene, Exit, Header),
        Body \== Header,
        longest_copied_test(Longest),
        length(Rest, Length),
        Length =< Longest
    ->  test_text(Scene, Head, Body, gpupp_entered, [], Entering),
        test_text(Scene, Head, Body, gpupp_repeated, Labels, Repeating),
        block_texts(Blocks, Scene.put(labels, Labels), Others),
        Text = ['  goto b', Body, ';\n'|Others]
    ;   foldl(instruction_line(Scene), Phis, Entering, []),
        Repeating = Entering,
        block_texts([block(Header, Above, Below, Loop, Rest, End)|Blocks], Scene.put(labels, Labels), Text)
    ).

test_text(Scene, Head, Body, Label, Labels, [Text, Label, ':;\n']) :-
    block_texts([Head], Scene.put(labels, [Body-Label|Labels]), [b, _, _|Text]).

lasts(Scene, i(Id, _, _, _)) :-
    local_address(Scene, Id, _).

without_lasting(Scene, block(Id, Above, Below, Loop, Instructions0, End), block(Id, Above, Below, Loop, Instructions, End)) :-
    exclude(lasts(Scene), Instructions0, Instructions).

is_within(Scene, Header, block(Id, _, _, _, _, _)) :-
    is_in_loop(Scene, Id, Header).

is_phi(i(_, _, phi(_), _)).
