:- module(gpupp_coverage,
          [ coverage/4,                 % +Scene, +Root, +Uses, -Coverage
            is_written_before/2,        % +Coverage, +Use
            is_all_written_before/3,    % +Coverage, +Use, +Stretch
            misses_unwritten/3,         % +Coverage, +Use, +Stretch
            lies_at_an_end/3,           % +Coverage, +Use, +Stretch
            seems_to_lie_in/3,          % +Coverage, +Use, +Stretch
            written_at_end/2,           % +Coverage, -Stretches
            written_if_at_all/3,        % +Coverage, +Uses, -Stretch
            lies_in/3                   % +Coverage, +Use, +Stretches
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(assoc)).
:- use_module(library(lists), [append/3, member/2, select/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(bounds).
:- use_module(code).
:- use_module(influence, [edge_facts/4, entry_facts/3]).
:- use_module(layout).
:- use_module(places).
:- use_module(polynomial).
:- use_module(symbolic).

/** <module> The bytes that an iteration has surely written

A _stretch_ is Begin-End, two polynomials. At a join only what all paths have
written is kept. A stretch that each trip of a counted loop moves by its own
length becomes one long stretch where the loop ends.
*/

%!  coverage(+Scene:dict, +Root, +Uses:list, -Coverage:compound) is det.
%
%   Uses are those of places.pl, for one part of Root.
coverage(Scene, Root, Uses, coverage(Scene, Root, Writes, Ends)) :-
    findall(Block-(Id-Stretch),
            ( member(Use, Uses),
              Use = use(Id, write, _, _, _),
              stretch_of(Scene, Root, Use, Stretch),
              block_of(Scene, Id, Block)
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    ord_list_to_assoc(Grouped, Writes),
    new_table(Scene, blocks, Ends).

stretch_of(Scene, Root, use(_, _, Pointer, Length, _), Begin-End) :-
    real_targets(Scene, Pointer, [_]),
    offset_in(Scene, Pointer, Root, Begin, _),
    integer_form(Scene, Length, either, Bytes, _),
    sum(Begin, Bytes, End).

%!  is_written_before(+Coverage:compound, +Use:compound) is semidet.
is_written_before(Coverage, Use) :-
    holds_before(Coverage, Use, lies_in(Coverage, Use)).

%!  is_all_written_before(+Coverage:compound, +Use:compound, +Stretch:pair) is semidet.
is_all_written_before(Coverage, Use, Stretch) :-
    holds_before(Coverage, Use, one_contains(Stretch)).

%!  misses_unwritten(+Coverage:compound, +Use:compound, +Stretch:pair) is semidet.
%
%   All that Use touches of Stretch is written before it.
misses_unwritten(Coverage, Use, Stretch) :-
    holds_before(Coverage, Use, holds_overlap(Coverage, Use, Stretch)).

holds_overlap(Coverage, Use, Begin-End, Stretches) :-
    enclosing_stretch(Coverage, Use, First-Last),
    (   is_never_above(Last, Begin)
    ;   is_never_above(End, First)
    ;   member(From-To, Stretches),
        ( is_never_above(From, First) ; is_never_above(From, Begin) ),
        ( is_never_above(Last, To) ; is_never_above(End, To) )
    ),
    !.

one_contains(Stretch, Stretches) :-
    member(Written, Stretches),
    contains(Written, Stretch),
    !.

holds_before(Coverage, Use, Test) :-
    Coverage = coverage(Scene, _, _, _),
    Use = use(Id, _, _, _, _),
    block_of(Scene, Id, Block),
    (   is_in_iteration(Scene, Block)
    ->  holds_at(Coverage, Block, Id, Test)
    ;   forall(( instruction(Scene, Call, _, call(defined(_), _)), block_of(Scene, Call, From), is_in_iteration(Scene, From) ),
               holds_at(Coverage, From, Call, Test))
    ).

holds_at(Coverage, Block, Id, Test) :-
    at_start(Coverage, Block, Start),
    with_writes(Coverage, Block, Id, Start, Stretches),
    (   call(Test, Stretches)
    ->  true
    ;   findall(Stretch, in_earlier_trips(Coverage, Block, Stretch), Earlier),
        Earlier \== [],
        foldl(added, Earlier, Stretches, All),
        call(Test, All)
    ).

% What the trips before this one have written, in a loop around Block.
in_earlier_trips(Coverage, Block, Stretch) :-
    Coverage = coverage(Scene, _, _, _),
    loop_of(Scene, Block, Header),
    Header > 0,
    (   loop(Scene, Header, loop(_, _, Latch, _, _, _)),
        at_end(Coverage, Latch, InTrip),
        member(Begin-End, InTrip),
        \+ ( member(Side, [Begin, End]), has_symbol(Side, Symbol), changes_within_trip(Scene, Header, Symbol) ),
        linear_in(trip(Header), Begin, Step, First),
        Step \== [],
        linear_in(trip(Header), End, Step, Last),
        ( difference(Last, First, Step) -> Stretch = First-Begin ; difference(First, Last, Step), Stretch = End-Last )
    ;   block(Scene, Header, block(_, Before, _, _, _, _)),
        loop(Scene, Header, loop(_, Parent, _, _, _, _)),
        loop_of(Scene, Before, Parent),
        in_earlier_trips(Coverage, Before, Stretch)
    ).

changes_within_trip(_, _, value(_)).
changes_within_trip(Scene, Header, trip(Inner)) :-
    Inner \== Header,
    is_in_loop(Scene, Inner, Header).

%!  lies_at_an_end(+Coverage:compound, +Use:compound, +Stretch:pair) is semidet.
%
%   Use lies in Stretch, if that is longer than some constant.
lies_at_an_end(coverage(Scene, Root, _, _), Use, Begin-End) :-
    stretch_of(Scene, Root, Use, First-Last),
    maplist(is_invariant, [First, Last]),
    difference(Last, First, Length),
    constant(_, Length),
    difference(End, Begin, Size),
    \+ constant(_, Size),
    ( is_at_most(Begin, First) -> true ; is_at_most(Last, End) ).

%!  seems_to_lie_in(+Coverage:compound, +Use:compound, +Stretch:pair) is semidet.
%
%   Use lies in Stretch if no input is negative.
seems_to_lie_in(Coverage, Use, Begin-End) :-
    enclosing_stretch(Coverage, Use, First-Last),
    forall(member(Lower-Upper, [Begin-First, Last-End]),
           ( difference(Upper, Lower, Gap), is_invariant(Gap), forall(member(_-Coefficient, Gap), Coefficient > 0) )),
    !.

%!  written_at_end(+Coverage:compound, -Stretches:list) is det.
written_at_end(Coverage, Stretches) :-
    Coverage = coverage(Scene, _, _, _),
    get_dict(functions, Scene, [function(_, _, _, Blocks, _)|_]),
    ( memberchk(block(Last, _, _, _, _, return(_)), Blocks) -> at_end(Coverage, Last, Stretches) ; Stretches = [] ).

%!  written_if_at_all(+Coverage:compound, +Uses:list, -Stretch:pair) is semidet.
%
%   All Uses lie in the constant Stretch, and an iteration that writes any of it writes all.
written_if_at_all(Coverage, Uses, Stretch) :-
    memberchk(use(First, write, _, _, _), Uses),
    written_along_with(Coverage, First, Stretch),
    Stretch = Begin-End,
    maplist(constant, _, [Begin, End]),
    forall(member(Use, Uses), lies_in(Coverage, Use, [Stretch])),
    forall(member(use(Id, write, _, _, _), Uses), ( written_along_with(Coverage, Id, Own), contains(Own, Stretch) )),
    !.

written_along_with(Coverage, Id, Stretch) :-
    Coverage = coverage(Scene, _, _, _),
    block_of(Scene, Id, Block),
    is_in_iteration(Scene, Block),
    sure_to_follow(Scene, Block, Later),
    at_end(Coverage, Later, Stretches),
    member(Stretch, Stretches).

sure_to_follow(_, Block, Block).
sure_to_follow(Scene, Block, Later) :-
    block(Scene, Block, block(_, _, Join, _, _, _)),
    Join > 0,
    sure_to_follow(Scene, Join, Later).

%!  lies_in(+Coverage:compound, +Use:compound, +Stretches:list) is semidet.
lies_in(Coverage, Use, Stretches) :-
    enclosing_stretch(Coverage, Use, Stretch),
    one_contains(Stretch, Stretches),
    !.

enclosing_stretch(coverage(Scene, Root, _, _), Use, Stretch) :-
    (   stretch_of(Scene, Root, Use, Exact),
        ( Stretch = Exact ; Use = use(Id, _, _, _, _), block_of(Scene, Id, Block), hull(Scene, Block, Exact, Stretch) )
    ;   Use = use(_, _, _, Length, Target),
        target_stretch(Scene, Target, Length, Stretch)
    ).

target_stretch(Scene, Target, Length, Begin-End) :-
    target_root(Target, Root),
    root_type(Scene, Root, Type),
    (   Target = at(_, First, _), Length = int(_, Bytes)
    ->  Last is First + Bytes
    ;   Target = in(_, Anchor), integer(Anchor)
    ->  leaf_at(Type, Anchor, leaf(First, Last, _))
    ;   First = 0,
        type_size(Type, Last)
    ),
    integer(Last),
    constant(First, Begin),
    constant(Last, End).

% Over all trips of the innermost counted loop, and then of those around it too.
hull(Scene, Block, Stretch0, Stretch) :-
    loop_of(Scene, Block, Header),
    Header > 0,
    block(Scene, Header, block(_, Before, _, _, _, _)),
    (   Stretch0 = Begin-_,
        has_symbol(Begin, trip(Header))
    ->  Block =\= Header,
        swept(Scene, Header, Stretch0, _, Wider),
        ( Stretch = Wider ; hull(Scene, Before, Wider, Stretch) )
    ;   hull(Scene, Before, Stretch0, Stretch)
    ).

% Stretch moves by Step in each trip, and Hull holds all of them.
swept(Scene, Header, Begin0-End0, Step, Hull) :-
    last_trip(Scene, Header, Last),
    linear_in(trip(Header), Begin0, Step, Begin),
    linear_in(trip(Header), End0, Step, End),
    product(Step, Last, Way),
    (   Step = [_-Factor], Factor < 0
    ->  constant(_, Step),
        sum(Begin, Way, Lowest),
        Hull = Lowest-End
    ;   ( constant(_, Step) -> true ; difference(End, Begin, Step) ),
        sum(End, Way, Highest),
        Hull = Begin-Highest
    ).

contains(Begin-End, First-Last) :-
    is_never_above(Begin, First),
    is_never_above(Last, End).

is_never_above(A, B) :-
    difference(B, A, Gap),
    forall(member(Symbols-Coefficient, Gap), ( Coefficient > 0, forall(member(Symbol, Symbols), Symbol = trip(_)) )).

is_at_most(A, B) :-
    constant_term(A, X, Rest),
    constant_term(B, Y, Rest),
    X =< Y.

at_end(Coverage, Block, Stretches) :-
    Coverage = coverage(_, _, _, Ends),
    arg(Block, Ends, Known),
    (   nonvar(Known)
    ->  Stretches = Known
    ;   nb_setarg(Block, Ends, []),                 % A loop with two entries ends here.
        at_start(Coverage, Block, Start),
        with_writes(Coverage, Block, inf, Start, Stretches),
        nb_setarg(Block, Ends, Stretches)
    ).

with_writes(coverage(_, _, Writes, _), Block, Before, Stretches0, Stretches) :-
    (   get_assoc(Block, Writes, Own)
    ->  findall(Stretch, ( member(Id-Stretch, Own), Id < Before ), New),
        foldl(added, New, Stretches0, Stretches)
    ;   Stretches = Stretches0
    ).

at_start(Coverage, Block, Stretches) :-
    Coverage = coverage(Scene, _, _, _),
    predecessors(Scene, Block, All),
    include(is_forward(Scene, Block), All, Sources),
    maplist(on_edge(Coverage, Block), Sources, Lists),
    ( Lists = [First|Others] -> foldl(common, Others, First, Common) ; Common = [] ),
    findall(Stretch, skipped_if_empty(Scene, Block, Sources, Lists, Stretch), Skipped),
    foldl(added, Skipped, Common, Stretches).

% As in `if (n > 0) fill(p, p + n)`, which the library's algorithms write too.
skipped_if_empty(Scene, Join, Sources, Lists, Begin-End) :-
    ( Sources-Lists = [From, _]-[_, Written] ; Sources-Lists = [_, From]-[Written, _] ),
    member(Begin-End, Written),
    difference(End, Begin, Length),
    Length = [_|_],
    \+ constant(_, Length),
    is_invariant(Length),
    once(( ( edge_facts(Scene, From, Join, Facts) ; entry_facts(Scene, From, Facts) ),
           member(Fact, Facts),
           not_positive(Scene, Fact, Count),
           is_multiple(Length, Count)
         )).

is_multiple(Length, Count) :-
    Length = [Symbols-Bytes|_],
    Count = [Symbols-Number|_],
    Factor is Bytes // Number,
    Factor > 0,
    scaled(Factor, Count, Length).

is_forward(Scene, Block, From) :-
    \+ dominates(Scene, Block, From).

on_edge(Coverage, To, From, Stretches) :-
    Coverage = coverage(Scene, _, _, _),
    at_end(Coverage, From, Before),
    (   loop(Scene, From, loop(_, _, Latch, _, _, _)),
        \+ is_in_loop(Scene, To, From)
    ->  at_end(Coverage, Latch, InTrip),
        findall(Whole, ( member(Stretch, InTrip), after_all_trips(Scene, From, Stretch, Whole) ), New),
        foldl(added, New, Before, Stretches)
    ;   Stretches = Before
    ).

after_all_trips(Scene, Header, Begin-End, Whole) :-
    \+ ( member(Side, [Begin, End]), has_symbol(Side, value(_)) ),
    (   has_symbol(Begin, trip(Header))
    ->  swept(Scene, Header, Begin-End, Step, Whole),
        ( difference(End, Begin, Step) -> true ; difference(Begin, End, Step) )
    ;   \+ has_symbol(End, trip(Header)),
        last_trip(Scene, Header, Last),
        constant(Number, Last),
        Number >= 0,
        Whole = Begin-End
    ).

added(New, Stretches0, Stretches) :-
    (   select(Old, Stretches0, Others),
        ( united(Old, New, Both) ; united(New, Old, Both) )
    ->  added(Both, Others, Stretches)
    ;   length(Kept, 31),
        append(Kept, _, Stretches0)
    ->  Stretches = [New|Kept]
    ;   Stretches = [New|Stretches0]
    ).

united(Begin-End, First-Last, United) :-
    (   is_at_most(Begin, First),
        is_at_most(Last, End)
    ->  United = Begin-End
    ;   is_at_most(First, End),
        ( First == End ; is_at_most(Begin, First) )
    ->  United = Begin-Last
    ).

common(A, B, Common) :-
    (   A == B
    ->  Common = A
    ;   findall(Begin-End,
                ( member(Begin0-End0, A),
                  member(Begin1-End1, B),
                  ( is_at_most(Begin0, Begin1) -> Begin = Begin1 ; is_at_most(Begin1, Begin0), Begin = Begin0 ),
                  ( is_at_most(End0, End1) -> End = End0 ; is_at_most(End1, End0), End = End1 ),
                  \+ is_at_most(End, Begin)
                ),
                Found),
        foldl(added, Found, [], Common)
    ).
