:- module(gpupp_code,
          [ indexed_code/2,             % +Facts, -Code
            new_table/3,                % +Code, +Kind, -Table
            instruction/4,              % +Code, ?Id, ?Type, ?Operation
            definition/4,               % +Code, +Operand, ?Type, ?Operation
            block_of/3,                 % +Code, +Id, -Block
            position_of/3,              % +Code, +Id, -Position
            users/3,                    % +Code, +Id, -Users
            operand/2,                  % +Operation, -Operand
            block/3,                    % +Code, ?Block, -Term
            terminator/3,               % +Code, +Block, ?Terminator
            successors/2,               % +Terminator, -Blocks
            predecessors/3,             % +Code, +Block, -Blocks
            function_of/3,              % +Code, +Block, -Symbol
            function/3,                 % +Code, ?Symbol, -Function
            is_in_iteration/2,          % +Code, +Block
            dominates/3,                % +Code, +Above, +Block
            post_dominates/3,           % +Code, +Below, +Block
            loop_of/3,                  % +Code, +Block, -Header
            loop/3,                     % +Code, +Header, -Loop
            enclosing_loop/3,           % +Code, +Block, -Header
            is_in_loop/3,               % +Code, +Block, +Header
            has_one_exit/2,             % +Code, +Header
            reachable/4,                % +Code, +Starts, +Fences, -Blocks
            doomed_operations/3,        % +Code, +Block, -Operations
            whole_function/4,           % +Code, +Symbol, -Parameters, -Operations
            global/3                    % +Code, +Symbol, -Global
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/2, maplist/3]).
:- use_module(library(assoc)).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module(library(pairs), [pairs_values/2]).

/** <module> One probe's code, indexed for the analyses and the printer

The terms are the reader's (docs/reader.md), with one change. A block that
cannot reach a return has lost its instructions and ends in fail(Call, Position),
where Call is the one that never returns, `caught` if a handler may go on from it, or
`none`. What only such blocks reach is gone.

A value's users are instructions, and end(Block) for a terminator.
*/

%!  indexed_code(+Facts:compound, -Code:dict) is det.
%
%   Code has the keys `functions`, with the probe's own first, `positions` and
%   `remarks`. The rest is for the predicates below.
indexed_code(code(Functions0, Globals, Positions, Remarks, Count), Code) :-
    foldl(add_blocks, Functions0, 1, BlockCount),
    functor(Raw, table, BlockCount),
    maplist(enter_raw_blocks(Raw), Functions0),
    maplist(keyed, Functions0, Pairs),
    list_to_assoc(Pairs, All),
    Functions0 = [function(Entry, _, _, _, _)|_],
    empty_assoc(None),
    reached([Entry], All-Raw, None, Named, Functions),
    findall(Pair, ( member(Global, Globals), Global \= constant(_), keyed(Global, Pair) ), GlobalPairs),
    list_to_assoc(GlobalPairs, NamedGlobals),
    ValueCount is Count + 1,
    functor(Values, table, ValueCount),
    filled(ValueCount, [], Users),
    functor(Blocks, table, BlockCount),
    functor(Loops, table, BlockCount),
    filled(BlockCount, [], Predecessors),
    Code = code{functions: Functions, positions: Positions, remarks: Remarks, entry: Entry, named: Named,
                globals: NamedGlobals, values: Values, users: Users, blocks: Blocks, loops: Loops,
                predecessors: Predecessors, tree: Tree, leavers: Leavers, source: All-Raw},
    maplist(enter_function(Code), Functions),
    dominator_tree(Functions, BlockCount, Tree),
    filled(BlockCount, [], Leavers),
    forall(block(Code, Block, _), note_exits(Code, Block)).

add_blocks(function(_, _, _, Blocks, _), Count0, Count) :-
    length(Blocks, Own),
    Count is Count0 + Own.

enter_raw_blocks(Raw, function(_, _, _, Blocks, _)) :-
    maplist(enter(Raw), Blocks).

enter(Table, Term) :-
    arg(1, Term, Id),
    arg(Id, Table, Term).

keyed(Term, Key-Term) :-
    arg(1, Term, Key).

filled(Count, Value, Table) :-
    length(Cells, Count),
    maplist(=(Value), Cells),
    compound_name_arguments(Shared, table, Cells),
    duplicate_term(Shared, Table).

reached([], _, Named, Named, []).
reached([Symbol|Symbols], All-Raw, Named0, Named, Functions) :-
    (   get_assoc(Symbol, Named0, _)
    ->  reached(Symbols, All-Raw, Named0, Named, Functions)
    ;   get_assoc(Symbol, All, Whole),
        without_doomed_paths(Whole, All-Raw, Function),
        put_assoc(Symbol, Named0, Function, Named1),
        Function = function(_, _, _, Blocks, _),
        findall(Callee,
                ( member(block(_, _, _, _, Instructions, _), Blocks),
                  member(i(_, _, call(defined(Callee), _), _), Instructions)
                ),
                Next, Symbols),
        Functions = [Function|Rest],
        reached(Next, All-Raw, Named1, Named, Rest)
    ).

without_doomed_paths(function(Symbol, Parameters, Results, Blocks0, Loops0), All-Raw,
                     function(Symbol, Parameters, Results, Blocks, Loops)) :-
    Blocks0 = [block(Entry, _, _, _, _, _)|_],
    findall(Next-true,
            ( Next = Entry
            ; member(Block, Blocks0), returns(Block), arg(6, Block, End), successors(End, Nexts), member(Next, Nexts)
            ),
            Pairs0),
    sort(Pairs0, Pairs),
    ord_list_to_assoc(Pairs, Entered),
    foldl(live_block(All-Raw, Entered), Blocks0, Blocks, []),
    include(is_live_loop(Raw), Loops0, Loops).

returns(block(_, _, Below, _, _, End)) :-
    ( Below > 0 -> true ; End = return(_) ).

is_live_loop(Raw, loop(Header, _, _, _, _, _)) :-
    arg(Header, Raw, Block),
    returns(Block).

live_block(Source, Entered, Block) -->
    { Block = block(Id, Above, _, _, _, _) },
    (   { returns(Block) }
    ->  [Block]
    ;   { get_assoc(Id, Entered, _) }
    ->  { last_call([Id], [], Source, Call, Position) -> true ; Call-Position = none-0 },
        [block(Id, Above, 0, 0, [], fail(Call, Position))]
    ;   []
    ).

% The nearest call that ends a path.
last_call([Id|Ids], Seen, All-Raw, Call, Position) :-
    arg(Id, Raw, block(_, _, _, _, Instructions, End)),
    (   memberchk(Id, Seen)
    ->  last_call(Ids, Seen, All-Raw, Call, Position)
    ;   memberchk(i(_, _, unsupported(catch), Position), Instructions)
    ->  Call = caught
    ;   End == unreachable,
        reverse(Instructions, Backwards),
        memberchk(i(_, _, call(Callee, Arguments), Position), Backwards)
    ->  (   Callee = defined(Symbol),
            get_assoc(Symbol, All, function(_, _, _, [block(Entry, _, _, _, _, _)|_], _)),
            last_call([Entry], [Id|Seen], All-Raw, Inner, _)
        ->  Call = Inner
        ;   Call = call(Callee, Arguments)
        )
    ;   successors(End, Nexts),
        foldl(push, Nexts, Ids, Rest),
        last_call(Rest, [Id|Seen], All-Raw, Call, Position)
    ).

push(Item, Items, [Item|Items]).

%!  doomed_operations(+Code:dict, +Block:integer, -Operations:list(pair)) is det.
%
%   Id-Operation for what the host may run from a Block that fails, with the functions that it calls.
doomed_operations(Code, Block, Operations) :-
    empty_assoc(None),
    phrase(doomed([Block], Code.source, None), Operations).

doomed([], _, _) --> [].
doomed([Id|Ids], All-Raw, Seen0) -->
    (   { get_assoc(Id, Seen0, _) }
    ->  doomed(Ids, All-Raw, Seen0)
    ;   { put_assoc(Id, Seen0, true, Seen),
          arg(Id, Raw, block(_, _, _, _, Instructions, End)),
          findall(Next,
                  (   successors(End, Nexts), member(Next, Nexts)
                  ;   member(i(_, _, call(defined(Symbol), _), _), Instructions),
                      get_assoc(Symbol, All, function(_, _, _, [block(Next, _, _, _, _, _)|_], _))
                  ),
                  Rest, Ids)
        },
        foldl(operation, Instructions),
        doomed(Rest, All-Raw, Seen)
    ).

%!  whole_function(+Code:dict, +Symbol:atom, -Parameters:list(pair), -Operations:list(pair)) is semidet.
%
%   Id-Operation for all of a function, also where it fails.
whole_function(Code, Symbol, Parameters, Operations) :-
    Code.source = All-_,
    get_assoc(Symbol, All, function(_, Parameters, _, Blocks, _)),
    findall(Id-Operation, ( member(block(_, _, _, _, Instructions, _), Blocks), member(i(Id, _, Operation, _), Instructions) ), Operations).

operation(i(Id, _, Operation, _)) --> [Id-Operation].

enter_function(Code, function(Symbol, Parameters, _, Blocks, Loops)) :-
    Blocks = [block(Entry, _, _, _, _, _)|_],
    maplist(enter_parameter(Code.values, Entry), Parameters),
    maplist(enter_block(Code.values, Code.users, Code.blocks, Code.predecessors, Symbol), Blocks),
    maplist(enter(Code.loops), Loops).

enter_parameter(Values, Entry, Id-Type) :-
    arg(Id, Values, value(Type, parameter, Entry, 0)).

enter_block(Values, Users, Blocks, Predecessors, Symbol, Block) :-
    Block = block(Id, _, _, _, Instructions, End),
    arg(Id, Blocks, Symbol-Block),
    maplist(enter_instruction(Values, Users, Id), Instructions),
    note_uses(End, Users, end(Id)),
    successors(End, Nexts),
    maplist(add_to(Predecessors, Id), Nexts).

enter_instruction(Values, Users, Block, i(Id, Type, Operation, Position)) :-
    arg(Id, Values, value(Type, Operation, Block, Position)),
    note_uses(Operation, Users, Id).

note_uses(Operation, Users, User) :-
    findall(Used, ( operand(Operation, Used), integer(Used) ), Ids),
    maplist(add_to(Users, User), Ids).

add_to(Table, Item, Id) :-
    arg(Id, Table, Items),
    ( Items = [Item|_] -> true ; setarg(Id, Table, [Item|Items]) ).

% A block has First-Last, which holds the numbers of all that it dominates.
dominator_tree(Functions, Count, Tree) :-
    filled(Count, 1, Sizes),
    functor(Tree, table, Count),
    findall(Id-Above, ( member(function(_, _, _, Blocks, _), Functions), member(block(Id, Above, _, _, _, _), Blocks) ),
            Edges),
    reverse(Edges, Upwards),
    maplist(add_size(Sizes), Upwards),
    filled(Count, 0, Free),
    maplist(number_block(Sizes, Free, Tree, Count), Edges).

add_size(Sizes, Id-Above) :-
    (   Above =:= 0
    ->  true
    ;   arg(Id, Sizes, Own),
        arg(Above, Sizes, Size0),
        Size is Size0 + Own,
        setarg(Above, Sizes, Size)
    ).

number_block(Sizes, Free, Tree, Count, Id-Above) :-
    arg(Id, Sizes, Size),
    (   Above =:= 0
    ->  First is Id * Count
    ;   arg(Above, Free, First),
        After is First + Size,
        setarg(Above, Free, After)
    ),
    Last is First + Size - 1,
    Child is First + 1,
    setarg(Id, Free, Child),
    arg(Id, Tree, First-Last).

note_exits(Code, Block) :-
    terminator(Code, Block, End),
    successors(End, Nexts),
    forall(( member(Next, Nexts),
             \+ terminator(Code, Next, fail(_, _)),
             enclosing_loop(Code, Block, Header),
             \+ is_in_loop(Code, Next, Header)
           ),
           ( arg(Header, Code.leavers, Others), nb_setarg(Header, Code.leavers, [Block|Others]) )).

%!  new_table(+Code:dict, +Kind:oneof([values,blocks]), -Table:compound) is det.
%
%   Table has an unbound argument for each value or block.
new_table(Code, Kind, Table) :-
    get_dict(Kind, Code, Model),
    functor(Model, Name, Arity),
    functor(Table, Name, Arity).

%!  instruction(+Code:dict, ?Id:integer, ?Type, ?Operation) is nondet.
%
%   A function's parameter has the Operation `parameter`.
instruction(Code, Id, Type, Operation) :-
    get_dict(values, Code, Values),
    arg(Id, Values, Value),
    nonvar(Value),
    Value = value(Type, Operation, _, _).

%!  definition(+Code:dict, +Operand, ?Type, ?Operation) is semidet.
%
%   Fails for a constant.
definition(Code, Operand, Type, Operation) :-
    integer(Operand),
    instruction(Code, Operand, Type, Operation).

%!  block_of(+Code:dict, +Id:integer, -Block:integer) is det.
%!  position_of(+Code:dict, +Id:integer, -Position:integer) is det.
%!  users(+Code:dict, +Id:integer, -Users:list) is det.
block_of(Code, Id, Block) :-
    get_dict(values, Code, Values),
    arg(Id, Values, value(_, _, Block, _)).

position_of(Code, Id, Position) :-
    get_dict(values, Code, Values),
    arg(Id, Values, value(_, _, _, Position)).

users(Code, Id, Users) :-
    get_dict(users, Code, Table),
    arg(Id, Table, Users).

%!  operand(+Operation, -Operand) is nondet.
%
%   Operation may be a terminator.
operand(binary(_, A, B, _), X) :- ( X = A ; X = B ).
operand(negate(X), X).
operand(compare(_, _, A, B), X) :- ( X = A ; X = B ).
operand(cast(_, _, X), X).
operand(select(C, A, B), X) :- ( X = C ; X = A ; X = B ).
operand(phi(Incoming), X) :- member(_-X, Incoming).
operand(member(X, _), X).
operand(element(P, I, _), X) :- ( X = P ; X = I ).
operand(load(X, _), X).
operand(store(_, V, P, _), X) :- ( X = V ; X = P ).
operand(atomic(_, P, V), X) :- ( X = P ; X = V ).
operand(call(Callee, Arguments), X) :- ( Callee = indirect(X) ; member(_-X, Arguments) ).
operand(result(X, _), X).
operand(branch(X, _, _, _), X).
operand(switch(_, X, _, _, _), X).
operand(return(Results), X) :- member(_-X, Results).

%!  block(+Code:dict, ?Block:integer, -Term:compound) is nondet.
%!  terminator(+Code:dict, +Block:integer, ?Terminator) is semidet.
%!  function_of(+Code:dict, +Block:integer, -Symbol:atom) is det.
%!  predecessors(+Code:dict, +Block:integer, -Blocks:list(integer)) is det.
block(Code, Block, Term) :-
    get_dict(blocks, Code, Blocks),
    arg(Block, Blocks, Cell),
    nonvar(Cell),
    Cell = _-Term.

terminator(Code, Block, End) :-
    block(Code, Block, block(_, _, _, _, _, End)).

function_of(Code, Block, Symbol) :-
    get_dict(blocks, Code, Blocks),
    arg(Block, Blocks, Symbol-_).

predecessors(Code, Block, Blocks) :-
    get_dict(predecessors, Code, Table),
    arg(Block, Table, Blocks).

%!  successors(+Terminator, -Blocks:list(integer)) is det.
successors(jump(Next), [Next]).
successors(branch(_, Then, Else, _), Blocks) :- sort([Then, Else], Blocks).
successors(switch(_, _, Default, Cases, _), Blocks) :- pairs_values(Cases, Nexts), sort([Default|Nexts], Blocks).
successors(return(_), []).
successors(unreachable, []).
successors(fail(_, _), []).

%!  function(+Code:dict, +Symbol:atom, -Function:compound) is det.
function(Code, Symbol, Function) :-
    get_assoc(Symbol, Code.named, Function).

%!  global(+Code:dict, +Symbol:atom, -Global:compound) is det.
global(Code, Symbol, Global) :-
    get_assoc(Symbol, Code.globals, Global).

%!  is_in_iteration(+Code:dict, +Block:integer) is semidet.
%
%   Block lies in the probe's own function, and so in none that was not inlined.
is_in_iteration(Code, Block) :-
    get_dict(entry, Code, Entry),
    function_of(Code, Block, Entry).

%!  dominates(+Code:dict, +Above:integer, +Block:integer) is semidet.
%!  post_dominates(+Code:dict, +Below:integer, +Block:integer) is semidet.
%
%   Each holds of a block and itself.
dominates(Code, Above, Block) :-
    get_dict(tree, Code, Tree),
    arg(Above, Tree, First-Last),
    arg(Block, Tree, Number-_),
    First =< Number,
    Number =< Last.

post_dominates(Code, Below, Block) :-
    (   Below =:= Block
    ->  true
    ;   block(Code, Block, block(_, _, Next, _, _, _)),
        Next > 0,
        \+ ( Next > Below, Next > Block, loop_of(Code, Below, 0), loop_of(Code, Next, 0) ),
        post_dominates(Code, Below, Next)
    ).

%!  loop_of(+Code:dict, +Block:integer, -Header:nonneg) is det.
%!  loop(+Code:dict, +Header:integer, -Loop:compound) is semidet.
%!  is_in_loop(+Code:dict, +Block:integer, +Header:nonneg) is semidet.
%
%   Every block is in the loop 0.
loop_of(Code, Block, Header) :-
    block(Code, Block, block(_, _, _, Header, _, _)).

loop(Code, Header, Loop) :-
    get_dict(loops, Code, Loops),
    arg(Header, Loops, Found),
    nonvar(Found),
    Loop = Found.

is_in_loop(Code, Block, Header) :-
    ( Header =:= 0 -> true ; once(enclosing_loop(Code, Block, Header)) ).

%!  enclosing_loop(+Code:dict, +Block:integer, -Header:integer) is nondet.
%
%   From the innermost outwards.
enclosing_loop(Code, Block, Header) :-
    loop_of(Code, Block, Inner),
    loop_around(Code, Inner, Header).

loop_around(Code, Inner, Header) :-
    Inner > 0,
    (   Header = Inner
    ;   loop(Code, Inner, loop(_, Parent, _, _, _, _)),
        loop_around(Code, Parent, Header)
    ).

%!  has_one_exit(+Code:dict, +Header:integer) is semidet.
%
%   Only its header leaves the loop, failures aside.
has_one_exit(Code, Header) :-
    arg(Header, Code.leavers, [Header]).

%!  reachable(+Code:dict, +Starts:list(integer), +Fences:list(integer), -Blocks:list(integer)) is det.
%
%   Blocks is the ordered set of Starts and what they lead to, short of Fences.
reachable(Code, Starts, Fences, Blocks) :-
    empty_assoc(None),
    visit(Starts, Code, Fences, None, Seen),
    assoc_to_keys(Seen, Blocks).

visit([], _, _, Seen, Seen).
visit([Block|Blocks], Code, Fences, Seen0, Seen) :-
    (   ( get_assoc(Block, Seen0, _) ; memberchk(Block, Fences) )
    ->  visit(Blocks, Code, Fences, Seen0, Seen)
    ;   put_assoc(Block, Seen0, true, Seen1),
        terminator(Code, Block, End),
        successors(End, Nexts),
        foldl(push, Nexts, Blocks, Rest),
        visit(Rest, Code, Fences, Seen1, Seen)
    ).
