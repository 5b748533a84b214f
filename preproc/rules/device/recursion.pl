:- module(gpupp_recursion,
          [ recursion/4,                % +Scene, +Members, -Recursion, -Declarations
            recursive_entry/3,          % +Scene, +Function, -Text
            recursive_call/7,           % +Scene, +Id, +Position, +Callee, +Arguments, +Results, -Text
            recursive_return/4,         % +Scene, +Block, +Values, -Text
            unwinding/4,                % +Scene, +Function, :Outermost, -Text
            local_address/3,            % +Scene, +Id, -Steps
            alloca_text/3,              % +Scene, +Id, -Text
            value_variable/5,           % +Scene, +Id, +Type, -Declared, -Name
            result_type/4               % +Scene, +Function, -Number, -Declared
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, list_to_set/2, member/2, nth1/3]).
:- use_module(library(ordsets), [ord_memberchk/2]).
:- use_module('../code/code').
:- use_module(chains, [has_product/2, product_bytes/1]).
:- use_module(operations).
:- use_module(spills).

/** <module> Recursion, which OpenCL C lacks

Functions that call each other become one, with a stack of its own. A call saves
the values that are needed after it, and jumps. A return jumps back to the call
that the top of the stack names. Addresses within the frame are worked out again, since
lanes at different depths share no memory access.
*/

:- meta_predicate unwinding(+, +, 2, -).

%!  value_variable(+Scene:dict, +Id:integer, +Type, -Declared, -Name) is nondet.
%!  result_type(+Scene:dict, +Function:compound, -Number:integer, -Declared) is nondet.
value_variable(Scene, Id, Type, Declared, Name) :-
    (   is_list(Type)
    ->  nth1(Number, Type, Own),
        number_type(Scene, Own, Declared),
        Name = [v, Id, '_', Number]
    ;   Type \== void,
        (   value_type(Scene, Id, Type, Declared),
            Name = [v, Id]
        ;   has_product(Scene, Id),
            Declared-Name = gpupp_product-[s, Id]
        )
    ).

result_type(Scene, function(_, _, Types, Blocks, _), Number, Declared) :-
    (   Types = [Type]
    ->  Number = 1,
        ( memberchk(block(_, _, _, _, _, return([_-Operand])), Blocks) -> true ; Operand = null ),
        value_type(Scene, Operand, Type, Declared)
    ;   nth1(Number, Types, Type),
        number_type(Scene, Type, Declared)
    ).

number_type(Scene, Type, Declared) :-
    ( Type == ptr -> Declared = ulong ; value_type(Scene, null, Type, Declared) ).

%!  local_address(+Scene:dict, +Id:integer, -Steps:list(integer)) is semidet.
%
%   Id is a fixed place in a local variable. Steps are the instructions that lead to it, from the alloca on.
local_address(Scene, Id, Steps) :-
    definition(Scene, Id, _, Operation),
    (   Operation = alloca(_, _, _)
    ->  Steps = [Id]
    ;   ( Operation = member(Pointer, _) ; Operation = element(Pointer, int(_, _), _) )
    ->  local_address(Scene, Pointer, Earlier),
        append(Earlier, [Id], Steps)
    ).

%!  alloca_text(+Scene:dict, +Id:integer, -Text) is det.
alloca_text(Scene, Id, [v, Id, ' = (char*)a', Id, Row, ';']) :-
    ( Scene.recursion = sites(_, _, Stack) -> stack_rows(Stack, _, Row) ; Row = '' ).

%!  recursion(+Scene:dict, +Members:list, -Recursion, -Declarations) is det.
%
%   Recursion is `none`, or sites(Outermost, Sites, Stack) with site(Call, Callee, Saved, Renewed) for each call
%   among Members and a Stack of spills.pl.
recursion(Scene, Members, Recursion, Declarations) :-
    findall(site(Id, Symbol, Saved, Renewed),
            ( member(Caller, Members),
              Caller = function(_, _, _, Blocks, _),
              member(block(Block, _, _, _, Instructions, _), Blocks),
              member(i(Id, _, call(defined(Symbol), _), _), Instructions),
              memberchk(function(Symbol, _, _, _, _), Members),
              lasting_values(Scene, Caller, Block, Id, Values),
              saved(Scene, Values, Saved, Renewed)
            ),
            Sites),
    (   Sites == []
    ->  Recursion-Declarations = none-[]
    ;   Members = [function(Outermost, _, _, _, _)|_],
        Recursion = sites(Outermost, Sites, Stack),
        findall(['    struct { int call;', Fields, ' } at', Id, ';\n'],
                ( member(site(Id, _, Saved, _), Sites), findall([' ', Type, ' ', Name, ';'], member(Type-Name, Saved), Fields) ),
                Frames),
        findall(['  ', Type, ' r', Entry, '_', Number, ';\n'],
                ( member(Member, Members), entry(Member, Entry), result_type(Scene, Member, Number, Type) ),
                Results),
        foldl(frame_bytes, Sites, 0, Frame),
        stack_shape(Scene, Members, Frame, Stack),
        stack_rows(Stack, Rows, _),
        Bytes is Frame * Rows,
        spill_text(Stack, start, [], Start),
        Declarations = [ '  union {\n    int call;\n', Frames, '  } gpupp_stack[', Rows, '] __attribute__((aligned(8)));\n',
                         '  int gpupp_depth = 0;\n', Start, Results, need(private(Outermost, Bytes)), need(ability(side_entries)) ]
    ).

frame_bytes(site(_, _, Saved, _), Most0, Most) :-
    aggregate_all(sum(Bytes), ( member(Type-_, Saved), ( Type == gpupp_product -> product_bytes(Bytes) ; Bytes = 8 ) ), Sum),
    Most is max(Most0, Sum + 8).

entry(function(_, _, _, [block(Entry, _, _, _, _, _)|_], _), Entry).

saved(Scene, Values, Saved, Renewed) :-
    findall(Declared-Name,
            ( member(Id-Type, Values), \+ local_address(Scene, Id, _), value_variable(Scene, Id, Type, Declared, Name) ),
            Saved),
    findall(Step, ( member(Id-_, Values), local_address(Scene, Id, Steps), member(Step, Steps) ), All),
    list_to_set(All, Renewed).

renewal(Scene, Id, [' ', Text]) :-
    instruction(Scene, Id, Type, Operation),
    (   Operation = alloca(_, _, _)
    ->  alloca_text(Scene, Id, Text)
    ;   position_of(Scene, Id, Position),
        once(statement(Scene, i(Id, Type, Operation, Position), Text))
    ).

lasting_values(Scene, function(_, Parameters, _, Blocks, _), Block, Call, Values) :-
    terminator(Scene, Block, End),
    successors(End, Nexts),
    reachable(Scene, Nexts, [], Later),
    findall(Id-Type,
            ( (   member(Id-Type, Parameters)
              ;   member(block(Own, _, _, _, Instructions, _), Blocks),
                  dominates(Scene, Own, Block),
                  member(i(Id, Type, _, _), Instructions),
                  ( Own =:= Block -> Id < Call ; true )
              ),
              arg(Id, Scene.live, Live),
              nonvar(Live),
              once(( users(Scene, Id, Users), member(User, Users), is_later(Scene, User, Call, Block, Later) ))
            ),
            Values).

is_later(Scene, User, Call, Block, Later) :-
    ( User = end(Own) -> true ; block_of(Scene, User, Own) ),
    ( Own =:= Block, User @> Call ; ord_memberchk(Own, Later) ).

%!  recursive_entry(+Scene:dict, +Function:compound, -Text) is det.
%
%   Text stands before the function's first block.
recursive_entry(Scene, Function, Text) :-
    (   Scene.recursion = sites(_, Sites, Stack)
    ->  arg(1, Function, Symbol),
        memberchk(site(Id, Symbol, _, _), Sites),
        position_of(Scene, Id, Position),
        failure(Scene, Position, "the recursion of all iterations together is deeper than the device has room for; if it does \c
                                  end, set GPUPP_STACK_BYTES higher, or use GPUPP_DEVICE=host", Failure),
        spill_text(Stack, call, Failure, Spill),
        entry(Function, Entry),
        Text = [Scene.prefix, Entry, '_call:;\n', Spill]
    ;   Text = []
    ).

%!  recursive_call(+Scene:dict, +Id:integer, +Position:nonneg, +Callee:compound, +Arguments:list, +Results:list,
%!                 -Text) is semidet.
recursive_call(Scene, Id, Position, Callee, Arguments, Results, Text) :-
    Scene.recursion = sites(_, Sites, Stack),
    memberchk(site(Id, _, Saved, Renewed), Sites),
    arg(1, Stack, Limit),
    stack_rows(Stack, _, Row),
    format(string(Words), "the recursion is deeper than ~w calls; give gpupp a larger -DGPUPP_RECURSION_DEPTH", [Limit]),
    failure(Scene, Position, Words, Failure),
    Frame = [gpupp_stack, Row, '.at', Id, '.'],
    findall([Frame, Name, ' = ', Name, '; '], member(_-Name, Saved), Saves),
    findall([' ', Name, ' = ', Frame, Name, ';'], member(_-Name, Saved), Restores),
    maplist(renewal(Scene), Renewed, Renewals),
    Callee = function(_, Parameters, _, _, _),
    maplist(passed(Scene), Parameters, Arguments, Temporaries),
    findall([v, Parameter, ' = t', Parameter, '; '], member(Parameter-_, Parameters), Passes),
    entry(Callee, Entry),
    ( memberchk(Entry-Label, Scene.labels) -> true ; Label = [Scene.prefix, Entry, '_call'] ),
    findall([' ', Name, ' = r', Entry, '_', Number, ';'], nth1(Number, Results, Name), Takes),
    Text = [ 'if (gpupp_depth == ', Limit, ') ', Failure, '\n  ', Frame, 'call = ', Id, '; ', Saves, '\n  { ', Temporaries,
             Passes, '}\n  ++gpupp_depth; goto ', Label, ';\n', Scene.prefix, Id, '_after:;\n ', Restores, Renewals, Takes ].

passed(Scene, Id-Type, Argument, [Declared, ' t', Id, ' = ', Argument, '; ']) :-
    value_type(Scene, Id, Type, Declared).

%!  recursive_return(+Scene:dict, +Block:integer, +Values:list, -Text) is semidet.
recursive_return(Scene, Block, Values, [Results, 'goto ', Label, ';']) :-
    Scene.recursion \== none,
    function_of(Scene, Block, Symbol),
    function(Scene, Symbol, Function),
    entry(Function, Entry),
    findall([r, Entry, '_', Number, ' = ', Value, '; '], nth1(Number, Values, Value), Results),
    ( memberchk(return(Entry)-Label, Scene.labels) -> true ; Label = [return, Entry] ).

%!  unwinding(+Scene:dict, +Function:compound, :Outermost, -Text) is det.
%
%   Text is where the returns of Function lead. call(Outermost, Values, Leaving) gives the text that ends the recursion.
unwinding(Scene, Function, Outermost, Text) :-
    (   Scene.recursion = sites(First, Sites, Stack),
        Scene.prefix == b
    ->  arg(1, Function, Symbol),
        entry(Function, Entry),
        findall([r, Entry, '_', Number], result_type(Scene, Function, Number, _), Values),
        ( Symbol == First -> call(Outermost, Values, Leaving), Leave = ['  if (gpupp_depth == 0) { ', Leaving, ' }\n'] ; Leave = [] ),
        findall(Id, member(site(Id, Symbol, _, _), Sites), [Default|Calls]),
        findall([' case ', Id, ': goto b', Id, '_after;'], member(Id, Calls), Arms),
        stack_rows(Stack, _, Row),
        spill_text(Stack, return, [], Reload),
        Text = [ return, Entry, ':;\n', Leave, '  --gpupp_depth;\n', Reload, '  switch (gpupp_stack', Row, '.call) {', Arms,
                 ' default: goto b', Default, '_after; }\n' ]
    ;   Text = []
    ).
