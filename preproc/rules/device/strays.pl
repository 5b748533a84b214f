:- module(gpupp_strays,
          [ escapes/3,                  % +Scene, +Parts, -Escapes
            escape_text/3               % +Scene, +Place, -Text
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(assoc), [get_assoc/3, ord_list_to_assoc/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../code/code').
:- use_module('../code/influence', [influence/4]).
:- use_module('../code/places').
:- use_module('../loop/parts', [is_written/1]).
:- use_module(pointers, [target_part/3]).

/** <module> Where an iteration ends once it has read beyond a stated size

Such a read gives 0, and the iteration goes on, since a branch at each would be dear. It must end before the 0 does harm:
in a search that never gets past it, in a subscript, a size or a divisor that nothing checks, or in a branch on the way to one.
*/

%!  escapes(+Scene:dict, +Parts:list(dict), -Escapes) is det.
%
%   Escapes is `none` if nothing can stray. Otherwise it is a table of the values from which harm may come.
escapes(Scene, Parts, Escapes) :-
    (   member(Part, Parts),
        has_stated_size(Part)
    ->  new_table(Scene, values, Escapes),
        findall(Item,
                ( instruction(Scene, Id, Type, Operation), trusted(Operation, Type, Scene, Operands), block_of(Scene, Id, Block),
                  member(Item, [in(Block)|Operands])
                ),
                Trusted),
        deciders(Scene, Deciders),
        doubtful_values(Scene, Doubtful),
        maplist(new_table(Scene), [blocks, values], [Blocks, Values]),
        mark_sources(Trusted, _{scene: Scene, deciders: Deciders, doubtful: Doubtful, blocks: Blocks, values: Values}, Escapes)
    ;   Escapes = none
    ).

has_stated_size(Part) :-
    get_dict(extent, Part, Extent),
    ( Extent = open(_) -> true ; Extent == listed, Part.entry.size \== whole ).

% The operation is harmless only with the twin's Operands, and where the twin runs it.
trusted(element(Pointer, Index, _), _, Scene, Operands) :-
    \+ forall(part_behind(Scene, Pointer, Part), has_stated_size(Part)),
    ( is_plain_read(Scene, Index) -> Operands = [] ; Operands = [Index] ).
trusted(binary(Operator, _, Divisor, _), _, _, [Divisor]) :-
    memberchk(Operator, [sdiv, udiv, srem, urem]),
    integer(Divisor).
trusted(load(Pointer, _), ptr, Scene, [Pointer]) :-
    real_targets(Scene, Pointer, Targets),
    memberchk(part_of(_, _), Targets).
trusted(Operation, Type, Scene, []) :-
    memory_use(Operation, Type, _, Pointer-_),
    real_targets(Scene, Pointer, Targets),
    memberchk(part_of(_, _), Targets).
trusted(call(Callee, Arguments), _, _, Operands) :-
    Call = call(Callee, Arguments),
    once(( Callee = defined(_) ; heap_call(Call, _) ; memory_use(Call, void, _, _) )),
    findall(Operand, ( member(Type-Operand, Arguments), Type \== ptr ), Operands).

part_behind(Scene, Pointer, Part) :-
    real_targets(Scene, Pointer, Targets),
    member(Target, Targets),
    ( target_part(Scene, Target, Found) -> Part = Found ; Part = _{} ).

% As in `x[column[k]]`, where a stray read picks the first element.
is_plain_read(Scene, Operand) :-
    definition(Scene, Operand, _, Operation),
    (   Operation = cast(_, _, Narrow)
    ->  is_plain_read(Scene, Narrow)
    ;   Operation = load(Pointer, _),
        forall(part_behind(Scene, Pointer, Part), has_stated_size(Part))
    ).

% For each block, those whose branches decide whether it runs.
deciders(Scene, Deciders) :-
    findall(Decided-Block,
            ( block(Scene, Block, block(_, _, Join, _, _, End)),
              successors(End, Nexts),
              Nexts = [_, _|_],
              member(Next, Nexts),
              before_join(Scene, Next, Join, Decided)
            ),
            Pairs),
    sort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    ord_list_to_assoc(Groups, Deciders).

before_join(Scene, From, Join, Block) :-
    From > 0,
    From =\= Join,
    ( Block = From ; block(Scene, From, block(_, _, Below, _, _, _)), before_join(Scene, Below, Join, Block) ).

% A table of the values that a stray read may change, other than by a branch.
doubtful_values(Scene, Doubtful) :-
    findall(Id, may_be_stray(Scene, Id), Seeds),
    influence(Scene, Seeds, [], Influence),
    findall(Id,
            ( member(Id, Influence), definition(Scene, Id, _, load(Pointer, _)), once(part_behind(Scene, Pointer, _{})) ),
            All, Seeds),
    new_table(Scene, values, Doubtful),
    mark_users(All, Scene, Doubtful).

% What the iteration stores outside itself, or passes to a function, is not followed.
may_be_stray(Scene, Id) :-
    instruction(Scene, Id, _, Operation),
    (   Operation = load(Pointer, _)
    ->  once(( part_behind(Scene, Pointer, Part), ( has_stated_size(Part) ; get_dict(uses, Part, _), is_written(Part) ) ))
    ;   Operation = call(intrinsic(memcpy), [_, _-From|_])
    ->  once(( part_behind(Scene, From, Part), has_stated_size(Part) ))
    ;   memberchk(Operation, [parameter, call(defined(_), _)])
    ).

mark_users([], _, _).
mark_users([Id|Ids], Scene, Table) :-
    ( integer(Id), is_new(Id, Table, true) -> users(Scene, Id, Users), append(Users, Ids, Rest) ; Rest = Ids ),
    mark_users(Rest, Scene, Table).

% An item is an operand; in(Block), for whether it runs; end(Block), for where it goes on; or
% chosen(Operand), for the branches that choose among the values from which Operand is computed.
mark_sources([], _, _).
mark_sources([Item|Items], Context, Escapes) :-
    ( sources(Item, Context, Escapes, Found) -> append(Found, Items, Rest) ; Rest = Items ),
    mark_sources(Rest, Context, Escapes).

sources(in(Block), Context, _, Items) :-
    _{deciders: Deciders, blocks: Seen} :< Context,
    is_new(Block, Seen, passed),
    findall(end(Decider), ( get_assoc(Block, Deciders, Blocks), member(Decider, Blocks) ), Items).
% One test at the branch serves for all reads before it, which can so be under way together.
sources(end(Block), Context, Escapes, [in(Block)|Items]) :-
    _{scene: Scene, doubtful: Doubtful} :< Context,
    terminator(Scene, Block, End),
    (   operand(End, Condition),
        definition(Scene, Condition, _, Operation)
    ->  (   arg(Condition, Doubtful, Mark), var(Mark)
        ->  Items = [chosen(Condition)]
        ;   memberchk(Operation, [phi(_), parameter])
        ->  Items = [Condition]
        ;   ignore(is_new(Condition, Escapes, source)),
            Items = []
        )
    ;   Items = []
    ).
sources(chosen(Id), Context, _, Items) :-
    _{scene: Scene, values: Seen} :< Context,
    definition(Scene, Id, _, Operation),
    is_new(Id, Seen, passed),
    findall(Item, ( operand(Operation, Used), Item = chosen(Used) ; way_to_phi(Operation, Item) ), Items).
sources(Id, Context, Escapes, Items) :-
    get_dict(scene, Context, Scene),
    definition(Scene, Id, _, Operation),
    arg(Id, Scene.inputs, Input),
    ( var(Input) ; Input = one_of(_) ),
    (   ( Operation = load(_, _) ; Operation = call(defined(_), _) )
    ->  is_new(Id, Escapes, source),
        Items = []
    ;   is_new(Id, Escapes, passed),
        findall(Item, ( operand(Operation, Item) ; way_to_phi(Operation, Item) ), Items)
    ).

way_to_phi(phi(Incoming), end(From)) :-
    member(From-_, Incoming).

is_new(Id, Table, Mark) :-
    arg(Id, Table, Cell),
    var(Cell),
    Cell = Mark.

% A short loop ends anyway, and a second exit would keep it from being unrolled.
may_search(Scene, Header) :-
    loop(Scene, Header, loop(_, _, _, Trips, _, _)),
    \+ ( integer(Trips), Trips =< 256 ).

%!  escape_text(+Scene:dict, +Place:compound, -Text) is det.
%
%   Place is before(Block) or after(Instruction).
escape_text(Scene, Place, Text) :-
    get_dict(escapes, Scene, Escapes),
    (   Escapes \== none,
        ( Place = before(Block) -> may_search(Scene, Block) ; Place = after(Id), arg(Id, Escapes, Mark), Mark == source )
    ->  Text = '  if (gpupp_is_astray) goto gpupp_leave;\n'
    ;   Text = []
    ).
