:- module(gpupp_endings,
          [ ending_words/3,             % +Scene, +Call, -Words
            may_end_program/1,          % +Scene
            ending_block/3,             % +Scene, ?Kind, -Block
            may_throw_after_stores/2    % +Scene, +Parts
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../device/library', [constant_string/3]).

/** <module> Iterations that do not come to their end

A device only notes where an iteration left. For an exception the host then runs
that iteration again, and so throws the real one.
*/

%!  ending_words(+Scene:dict, +Call, -Words:compound) is det.
%
%   Call never returns, or is `none`. Words is exception(Text), exit(Text) or error(Text).
ending_words(Scene, Call, Words) :-
    (   Call = call(external('__assert_fail', _), [_-Condition|_]),
        constant_string(Scene, Condition, Bytes)
    ->  format(string(Text), "the assertion '~s' failed", [Bytes]),
        Words = exit(Text)
    ;   Call = call(external('gpupp.unseen_class', _), _)
    ->  Words = error("this virtual call is to a class whose code gpupp has not seen; include its header, name its \c
                       source with '--with FILE', keep it out of unnamed namespaces and functions there, and leave RTTI on")
    ;   Call = call(external('gpupp.unseen_function', _), _)
    ->  Words = error("this calls a function that gpupp has not seen; take the address of a named function in this file")
    ;   Call = call(external(Qualified, _), _)
    ->  ( atom_concat('std::', Name, Qualified), ends_program(Name) -> true ; Name = Qualified ),
        format(string(Text), "'~w' was called", [Name]),
        (   ends_program(Name)
        ->  Words = exit(Text)
        ;   ( sub_atom(Name, _, _, _, throw) ; Name == '__cxa_bad_cast' )
        ->  Words = exception("an exception was thrown, but not when the host ran the iteration again")
        ;   Words = exception(Text)
        )
    ;   Words = error("the iteration has reached code that never returns")
    ).

ends_program(Name) :-
    memberchk(Name, [ abort, exit, '_exit', '_Exit', quick_exit, terminate, '__assert_fail', '__glibcxx_assert_fail',
                      'Eigen::internal::assert_fail' ]).

%!  ending_block(+Scene:dict, ?Kind:oneof([exception,exit,error]), -Block:integer) is nondet.
ending_block(Scene, Kind, Block) :-
    block(Scene, Block, block(_, _, _, _, _, fail(Call, _))),
    ending_words(Scene, Call, Words),
    functor(Words, Kind, _).

%!  may_end_program(+Scene:dict) is semidet.
%
%   A host thread can leave such an iteration by a jump, unless it may hold a lock.
may_end_program(Scene) :-
    once(ending_block(Scene, exit, _)),
    \+ ( member(remark(pragma(Text), _), Scene.remarks), sub_atom(Text, 0, _, _, 'omp critical') ).

%!  may_throw_after_stores(+Scene:dict, +Parts:list(dict)) is semidet.
%
%   An iteration that throws may have overwritten what it needs to run again. So may others, if its exception
%   shows what the loop writes (exception_reads.pl).
may_throw_after_stores(Scene, _) :-
    memberchk(shows(_), Scene.doomed),
    !.
may_throw_after_stores(Scene, Parts) :-
    findall(Block, ending_block(Scene, exception, Block), Throwing),
    Throwing \== [],
    findall(Block,
            ( member(Part, Parts),
              _{role: shared, cover: none, updates: [], apart: Apart, uses: Uses} :< Part,
              \+ get_dict(work, Part, _),
              once(( member(use(Read, read, _, _, _), Uses), \+ memberchk(Read, Apart) )),
              member(use(Write, write, _, _, _), Uses),
              block_of(Scene, Write, Block)
            ),
            Storing),
    Storing \== [],
    reachable(Scene, Storing, [], Later),
    (   member(Block, Throwing), ( memberchk(Block, Later) ; \+ is_in_iteration(Scene, Block) )
    ;   member(Block, Storing), \+ is_in_iteration(Scene, Block)
    ),
    !.
