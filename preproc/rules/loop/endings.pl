:- module(gpupp_endings,
          [ ending_words/3,             % +Scene, +Call, -Words
            may_end_program/1,          % +Scene
            acts_before_throw/1,        % +Scene
            shown_in_exceptions//2,     % +Scene, +Parts
            shown_places/2,             % +Scene, -Places
            may_throw_after_stores/2    % +Scene, +Parts
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/influence', [influence/4]).
:- use_module('../code/places', [is_reference_capture/2, root_slot/4, target_root/2, targets/3]).
:- use_module('../code/printing', [standard_symbol/2]).
:- use_module('../code/problems', [problem//4]).
:- use_module('../device/library', [constant_string/3]).
:- use_module(exception_reads).
:- use_module(parts, [overlap/4, part_name/3]).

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

%!  acts_before_throw(+Scene:dict) is semidet.
%
%   It prints, or changes a global. Nothing stands for that in the scene, so host threads could not keep it in order.
acts_before_throw(Scene) :-
    ending_block(Scene, exception, Block),
    doomed_operations(Scene, Block, Operations),
    member(_-Operation, Operations),
    (   Operation = call(external(Name, _), _), memberchk(Name, [printf, puts, putchar])
    ;   operand(Operation, global(Symbol)), standard_symbol(Symbol, _)
    ;   Operation = store(_, _, global(_), _)
    ),
    !.

%!  shown_in_exceptions(+Scene:dict, +Parts:list(dict))// is det.
%
%   An iteration on its own has only its share of a reduction or a tally, and not what others have assigned.
%   So it would throw another exception.
shown_in_exceptions(Scene, Parts) -->
    (   { once(ending_block(Scene, exception, _)),
          member(Part, Parts),
          stale_values(Scene, Part, Stale),
          ending_block(Scene, exception, Block),
          \+ ( Part.role = scratch(_), member(use(Write, write, _, _, _), Part.uses), block_of(Scene, Write, Above),
               may_precede(Scene, Above, Block) ),
          doomed_operations(Scene, Block, Operations),
          shows(Operations, Scene, Part, Stale),
          terminator(Scene, Block, fail(_, Position)),
          part_name(Scene, Part, Name)
        }
    ->  problem(Scene, at(Block, Position), "this exception uses '~w', which depends on the iterations before"-[Name],
                ["use the loop's variable in its place"])
    ;   { ending_block(Scene, exception, Block),
          shown_pointers(Scene, Block, Formulas),
          other_element(Scene, Parts, Formulas, Name),
          terminator(Scene, Block, fail(_, Position))
        }
    ->  problem(Scene, at(Block, Position), "this exception uses an element of '~w' that another iteration may write"-[Name],
                ["show the loop's variable, or an element with the same subscript as the body has"])
    ;   []
    ).

stale_values(Scene, Part, Stale) :-
    ( Part.role == shared -> Part.updates \== [] ; Part.role \== copy ),
    findall(Load, member(use(Load, read, _, _, _), Part.uses), Loads),
    (   Part.role = scratch(_)
    ->  Stale = []
    ;   Part.role = extreme(_)
    ->  Stale = Loads
    ;   influence(Scene, Loads, [], Stale)
    ).

may_precede(Scene, First, Block) :-
    ( is_in_iteration(Scene, Block) -> reachable(Scene, [First], [], Later), memberchk(Block, Later) ; true ).

shows(Operations, _, _, Stale) :-
    member(_-Operation, Operations),
    operand(Operation, Value),
    integer(Value),
    memberchk(Value, Stale).
shows(Operations, _, Part, _) :-
    _{root: Root, begin: Begin, end: End} :< Part,
    member(_-Operation, Operations),
    step_from(Operation, Root, Offset),
    After is Offset + 1,
    overlap(Begin, End, Offset, After).
shows(Operations, Scene, Part, _) :-
    Part.root = behind(Holder, Offset),
    member(_-Operation, Operations),
    step_from(Operation, Pointer, _),
    integer(Pointer),
    ( Offset-Pointer = 0-Id, memberchk(Id-load(Holder, _), Operations) ; targets(Scene, Pointer, [Target]), target_root(Target, Part.root) ).

step_from(load(Pointer, _), Pointer, 0).
step_from(element(Pointer, _, _), Pointer, 0).
step_from(member(Pointer, Offset), Pointer, Offset).

%!  shown_places(+Scene:dict, -Places:list(pair)) is det.
%
%   Root-Offset for what the way to an exception reads through a reference or a pointer.
shown_places(Scene, Places) :-
    findall(Root-Offset,
            ( ending_block(Scene, exception, Block),
              shown_pointers(Scene, Block, Formulas),
              member(Formula, Formulas),
              shown_place(Scene, Formula, Root, Offset),
              ( Root = behind(_, _) -> true ; is_reference_capture(Scene, Root) ),
              \+ root_slot(Scene, Root, Offset, _)
            ),
            Found),
    sort(Found, Places).

%!  may_throw_after_stores(+Scene:dict, +Parts:list(dict)) is semidet.
%
%   An iteration that throws may have overwritten what it needs to run again.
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
