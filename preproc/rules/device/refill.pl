:- module(gpupp_refill,
          [ refill_text/4               % +Scene, +Function, -Lasting, -Text
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module('../code/code').
:- use_module(functions, [block_texts/3, instruction_line//2]).

/** <module> An iteration in the shape that refill needs

Each edge into the hot loop, around it and out of it leads to a macro of
runtime/kernels/refill.cl, where a lane can pause. Without refill they are plain jumps.
The header's phis are set before the pause, so that only one copy of them lasts.
*/

%!  refill_text(+Scene:dict, +Function:compound, -Lasting, -Text) is det.
%
%   Scene.hot is the loop (loop/hot_loop.pl). Lasting comes before a lane's first iteration: a compiler
%   keeps a local array in registers only if it sees that the addresses in it never change.
refill_text(Scene, function(_, _, _, Blocks0, _), Lasting, Text) :-
    Scene.hot = hot(Header, _, _, _, _),
    findall(Instruction,
            ( member(block(_, _, _, _, Instructions, _), Blocks0), member(Instruction, Instructions), lasts(Scene, Instruction) ),
            Addresses),
    foldl(instruction_line(Scene), Addresses, Lasting, []),
    maplist(without_lasting(Scene), Blocks0, Blocks),
    partition(is_within(Scene, Header), Blocks, [block(Header, Above, Below, Loop, Own, End)|Hot], Cold),
    partition(is_phi, Own, Phis, Rest),
    foldl(instruction_line(Scene), Phis, Settings, []),
    findall(Next,
            ( member(block(_, _, _, _, _, Last), [block(_, _, _, _, _, End)|Hot]),
              successors(Last, Nexts),
              member(Next, Nexts),
              \+ is_in_loop(Scene, Next, Header)
            ),
            Found),
    sort(Found, Exits),
    findall(Exit-[gpupp_exit_, Number], nth1(Number, Exits, Exit), Labels),
    block_texts(Cold, Scene.put(labels, [Header-gpupp_enter]), ColdText),
    block_texts([block(Header, Above, Below, Loop, Rest, End)|Hot], Scene.put(labels, [Header-gpupp_again|Labels]), HotText),
    findall([Label, ': gpupp_exit_to(', Number, ', b', Exit, ');\n'], nth1(Number, Labels, Exit-Label), Stops),
    findall([' case ', Number, ': goto b', Exit, ';'], nth1(Number, Exits, Exit), Arms),
    Text = [ ColdText, 'gpupp_enter:;\n', Settings,
             '#define gpupp_leave gpupp_give_up\nGPUPP_HOT_LOOP_BEGIN\n', HotText, 'gpupp_again:;\n', Settings,
             'GPUPP_HOT_LOOP_END\n#undef gpupp_leave\n', Stops,
             'gpupp_give_up: gpupp_exit_to(0, gpupp_leave);\n  gpupp_resume_at(', Arms, ' default: goto gpupp_leave;)\n' ].

lasts(Scene, i(_, _, Operation, _)) :-
    is_local_address(Scene, Operation).

is_local_address(Scene, Operation) :-
    (   Operation = alloca(_, _, _)
    ->  true
    ;   ( Operation = member(Pointer, _) ; Operation = element(Pointer, int(_, _), _) ),
        definition(Scene, Pointer, _, Inner)
    ->  is_local_address(Scene, Inner)
    ).

without_lasting(Scene, block(Id, Above, Below, Loop, Instructions0, End), block(Id, Above, Below, Loop, Instructions, End)) :-
    exclude(lasts(Scene), Instructions0, Instructions).

is_within(Scene, Header, block(Id, _, _, _, _, _)) :-
    is_in_loop(Scene, Id, Header).

is_phi(i(_, _, phi(_), _)).
