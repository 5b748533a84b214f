:- module(gpupp_influence,
          [ edge_facts/4,               % +Code, +From, +To, -Facts
            entry_facts/3,              % +Code, +Block, -Facts
            holds_at/3,                 % +Code, +Block, -Fact
            implied/4,                  % +Code, +Condition, +Truth, -Fact
            influence/4,                % +Scene, +Seeds, +Stops, -Influence
            is_effect/2,                % +Scene, +Item
            decided_failure/4,          % +Scene, +Influence, -From, -To
            lies_between/4,             % +Code, +First, +Others, +Last
            same_value/3                % +Scene, +A, +B
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(assoc)).
:- use_module(library(lists), [member/2]).
:- use_module(library(ordsets), [ord_memberchk/2]).
:- use_module(code).
:- use_module(places).
:- use_module(printing).

/** <module> What decides what

A _fact_ is Condition-Truth, for a value of the type i1.
*/

%!  edge_facts(+Code:dict, +From:integer, +To:integer, -Facts:list) is det.
edge_facts(Code, From, To, Facts) :-
    (   terminator(Code, From, branch(Condition, Then, Else, _)),
        Then \== Else
    ->  ( To =:= Then -> Truth = true ; Truth = false ),
        findall(Fact, implied(Code, Condition, Truth, Fact), Facts)
    ;   Facts = []
    ).

%!  entry_facts(+Code:dict, +Block:integer, -Facts:list) is det.
%
%   What the only way into Block adds to the facts of its dominator.
entry_facts(Code, Block, Facts) :-
    ( predecessors(Code, Block, [From]) -> edge_facts(Code, From, Block, Facts) ; Facts = [] ).

%!  holds_at(+Code:dict, +Block:integer, -Fact:pair) is nondet.
holds_at(Code, Block, Fact) :-
    Block > 0,
    (   entry_facts(Code, Block, Facts),
        member(Fact, Facts)
    ;   block(Code, Block, block(_, Above, _, _, _, _)),
        holds_at(Code, Above, Fact)
    ).

%!  implied(+Code:dict, +Condition, +Truth:boolean, -Fact:pair) is multi.
implied(Code, Condition, Truth, Fact) :-
    (   definition(Code, Condition, i1, Operation),
        both_parts(Operation, Truth, Parts)
    ->  member(Part-PartTruth, Parts),
        implied(Code, Part, PartTruth, Fact)
    ;   Fact = Condition-Truth
    ).

both_parts(binary(and, A, B, _), true, [A-true, B-true]).
both_parts(binary(or, A, B, _), false, [A-false, B-false]).
both_parts(binary(xor, A, int(i1, 1), _), Truth, [A-Opposite]) :-
    ( Truth == true -> Opposite = false ; Opposite = true ).
both_parts(select(A, B, int(i1, 0)), true, [A-true, B-true]).
both_parts(select(A, int(i1, 0), B), true, [A-false, B-true]).
both_parts(select(A, int(i1, 1), B), false, [A-false, B-false]).
both_parts(select(A, B, int(i1, 1)), false, [A-true, B-false]).

%!  influence(+Scene:dict, +Seeds:list(integer), +Stops:list(integer), -Influence:list) is det.
%
%   Influence is the ordered set of what Seeds can change, through values, local
%   memory and branches: instructions, end(Block), and in(Block) for a block that
%   may or may not run. Nothing passes on from the ordered set Stops.
influence(Scene, Seeds, Stops, Influence) :-
    empty_assoc(None),
    spread(Seeds, Scene, Stops, None, Seen),
    assoc_to_keys(Seen, Influence).

spread([], _, _, Seen, Seen).
spread([Item|Items], Scene, Stops, Seen0, Seen) :-
    (   get_assoc(Item, Seen0, _)
    ->  spread(Items, Scene, Stops, Seen0, Seen)
    ;   put_assoc(Item, Seen0, true, Seen1),
        (   ord_memberchk(Item, Stops)
        ->  Rest = Items
        ;   findall(Next, changes(Item, Scene, Next), Rest, Items)
        ),
        spread(Rest, Scene, Stops, Seen1, Seen)
    ).

changes(end(Block), Scene, Next) :-
    block(Scene, Block, block(_, _, Join, _, _, End)),
    successors(End, Nexts),
    \+ ( member(Failing, Nexts), terminator(Scene, Failing, fail(_, _)), Nexts = [_, _] ),
    reachable(Scene, Nexts, [Join], Region),
    (   member(Inside, Region),
        Next = in(Inside)
    ;   Join > 0,
        block(Scene, Join, block(_, _, _, _, Instructions, _)),
        member(i(Next, _, phi(Incoming), _), Instructions),
        % Other branches may share the join, and only they may choose among its values.
        findall(Value, ( member(From-Value, Incoming), memberchk(From, [Block|Region]) ), Values),
        \+ sort(Values, [_])
    ).
changes(in(Block), Scene, Next) :-
    block(Scene, Block, block(_, _, _, _, Instructions, _)),
    member(i(Next, _, _, _), Instructions).
changes(memory(Root), Scene, Next) :-
    instruction(Scene, Next, Type, Operation),
    touches(Scene, Operation, Type, read, Root).
changes(Id, Scene, Next) :-
    integer(Id),
    (   users(Scene, Id, Users),
        member(Next, Users)
    ;   instruction(Scene, Id, Type, Operation),
        touches(Scene, Operation, Type, write, local(Local)),
        Next = memory(local(Local))
    ).

touches(Scene, Operation, Type, Kind, Root) :-
    memory_use(Operation, Type, Kind, Pointer-_),
    targets(Scene, Pointer, Targets),
    member(Target, Targets),
    ( Target = part_of(_, _) -> Root = packed ; target_root(Target, Root) ).

%!  is_effect(+Scene:dict, +Item) is semidet.
%
%   Item, of influence/4, may be seen outside its function.
is_effect(Scene, Item) :-
    (   Item = end(Block)
    ->  terminator(Scene, Block, return(_))
    ;   definition(Scene, Item, Type, Operation),
        (   Operation = call(Callee, _),
            ( Callee = defined(_) ; is_output(Callee) )
        ;   touches(Scene, Operation, Type, Kind, Root),
            Kind \== read,
            ( Root == packed ; is_outside(Root) )
        )
    ->  true
    ).

%!  decided_failure(+Scene:dict, +Influence:list, -From:integer, -To:integer) is nondet.
%
%   Influence may decide whether From goes on to the block To, which throws or aborts.
decided_failure(Scene, Influence, From, To) :-
    ( member(end(From), Influence) ; member(in(From), Influence) ),
    terminator(Scene, From, End),
    successors(End, Nexts),
    member(To, Nexts),
    terminator(Scene, To, fail(_, _)).

%!  lies_between(+Code:dict, +First:integer, +Others:list(integer), +Last:integer) is semidet.
%
%   One of the instructions Others may run after First and before Last, with no new run of First.
lies_between(Code, First, Others, Last) :-
    member(Other, Others),
    leads_to(Code, First, Other, First),
    leads_to(Code, Other, Last, First),
    !.

leads_to(Code, From, To, Avoided) :-
    maplist(block_of(Code), [From, To, Avoided], [Start, Goal, Fence]),
    (   Start =:= Goal, From < To
    ->  \+ ( Fence =:= Start, From < Avoided, Avoided < To )
    ;   \+ ( Fence =:= Start, From < Avoided ),
        \+ ( Fence =:= Goal, Avoided < To ),
        terminator(Code, Start, End),
        successors(End, Nexts),
        ( Fence =:= Goal -> Fences = [] ; Fences = [Fence] ),
        reachable(Code, Nexts, Fences, Blocks),
        ord_memberchk(Goal, Blocks)
    ).

%!  same_value(+Scene:dict, +A, +B) is semidet.
%
%   A and B are computed alike, from memory that does not change between them.
same_value(Scene, A, B) :-
    same_value(Scene, 12, A, B).

same_value(Scene, Depth0, A, B) :-
    (   A == B
    ->  true
    ;   Depth0 > 0,
        definition(Scene, A, Type, First),
        definition(Scene, B, Type, Second),
        pure_parts(First, Form, Left),
        pure_parts(Second, Form, Right),
        Depth is Depth0 - 1,
        maplist(same_value(Scene, Depth), Left, Right),
        \+ ( Form == load, may_change_between(Scene, A, B) )
    ).

pure_parts(binary(Operator, A, B, _), binary(Operator), [A, B]).
pure_parts(negate(A), negate, [A]).
pure_parts(compare(Predicate, _, A, B), compare(Predicate), [A, B]).
pure_parts(cast(Kind, _, A), cast(Kind), [A]).
pure_parts(select(C, A, B), select, [C, A, B]).
pure_parts(member(A, Bytes), member(Bytes), [A]).
pure_parts(element(A, Index, Bytes), element(Bytes), [A, Index]).
pure_parts(load(A, _), load, [A]).
pure_parts(call(Callee, Arguments), call(Callee), Operands) :-
    ( Callee = intrinsic(_) -> true ; Callee = external(_, _) ),
    foldl(operand_only, Arguments, Operands, []).

operand_only(_-Operand, [Operand|Rest], Rest).

may_change_between(Scene, A, B) :-
    instruction(Scene, A, Type, Load),
    findall(Write,
            ( touches(Scene, Load, Type, read, Root),
              instruction(Scene, Write, Written, Operation),
              (   Operation = call(defined(_), _),
                  \+ is_outside(Root)
              ;   touches(Scene, Operation, Written, Kind, Root),
                  Kind \== read,
                  \+ are_apart(Scene, Load, Operation)
              )
            ),
            Writes),
    msort([A, B], [First, Last]),
    (   lies_between(Scene, First, Writes, Last)
    ->  true
    ;   member(Write, Writes),
        block_of(Scene, Write, Block),
        \+ is_in_iteration(Scene, Block)
    ).

% Different members of one object.
are_apart(Scene, load(From, _), store(_, _, To, _)) :-
    real_targets(Scene, From, [Read]),
    real_targets(Scene, To, [Written]),
    maplist(anchor, [Read, Written], [First, Second]),
    integer(First),
    integer(Second),
    First =\= Second.

anchor(at(_, _, Anchor), Anchor).
anchor(in(_, Anchor), Anchor).
