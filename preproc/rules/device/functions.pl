:- module(gpupp_functions,
          [ live_values/2,              % +Scene, -Live
            body_text/4,                % +Scene, +Members, -Declarations, -Text
            body_parts/5,               % +Scene, +Members, -Declarations, -Text, -Release
            body_variables/3,           % +Scene, +Members, -Declarations
            block_texts/3,              % +Blocks, +Scene, -Text
            instruction_line//2,        % +Scene, +Instruction
            other_functions/4           % +Scene, +Unpacking, -Prototypes, -Definitions
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, maplist/4]).
:- use_module(library(lists), [member/2, nth1/3, selectchk/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../code/calls').
:- use_module('../code/code').
:- use_module('../code/places').
:- use_module('../code/problems', [user_place/3]).
:- use_module('../loop/endings', [ending_words/3]).
:- use_module('../syntax/words', [quoted/2]).
:- use_module(chains, [has_product/2]).
:- use_module(library).
:- use_module(operations).
:- use_module(pointers).
:- use_module(recursion).
:- use_module(spills).
:- use_module(strays).

/** <module> Functions as labels and gotos

The phi N is set through wN on each edge that leads to it. A function that was not
inlined gives false after a failure, and its results through pointers.
*/

%!  live_values(+Scene:dict, -Live:compound) is det.
%
%   Live is a table of values, bound for those that the kernel computes.
live_values(Scene, Live) :-
    new_table(Scene, values, Live),
    findall(Operand,
            (   instruction(Scene, Operand, _, Operation),
                has_effect(Operation)
            ;   block(Scene, _, block(_, _, _, _, _, End)),
                operand(End, Operand)
            ),
            Roots),
    make_live(Roots, Scene, Live).

has_effect(store(_, _, _, _)).
has_effect(atomic(_, _, _)).
has_effect(call(Callee, Arguments)) :-
    (   Callee = intrinsic(_)
    ->  once(memory_use(call(Callee, Arguments), void, _, _))
    ;   \+ is_pure_function(Callee)
    ).

make_live([], _, _).
make_live([Operand|Operands], Scene, Live) :-
    (   definition(Scene, Operand, Type, Operation),
        arg(Operand, Live, Mark),
        var(Mark),
        \+ ( Type == ptr, \+ has_effect(Operation), is_fixed_address(Scene, Operand) )
    ->  Mark = true,
        get_dict(inputs, Scene, Inputs),
        arg(Operand, Inputs, Input),
        (   ( var(Input) ; Input = one_of(_) )
        ->  findall(Used, operand(Operation, Used), Rest, Operands)
        ;   Rest = Operands
        )
    ;   Rest = Operands
    ),
    make_live(Rest, Scene, Live).

is_live(Scene, Id) :-
    get_dict(live, Scene, Live),
    arg(Id, Live, Mark),
    nonvar(Mark).

%!  body_text(+Scene:dict, +Members:list(compound), -Declarations, -Text) is det.
%
%   Members is one function, or several that call each other; the first is entered. Text ends at the label `gpupp_leave`.
body_text(Scene, Members, Declarations, [Text, 'gpupp_leave:;\n', Release]) :-
    body_parts(Scene, Members, Declarations, Text, Release).

%!  body_parts(+Scene:dict, +Members:list(compound), -Declarations, -Text, -Release) is det.
%
%   Release must follow a failure in Text.
body_parts(Scene0, Members, [Variables, Frames], Text, Release) :-
    recursion(Scene0, Members, Recursion, Frames),
    ( Recursion = sites(_, _, Stack) -> spill_text(Stack, failure, [], Release) ; Release = [] ),
    Scene = Scene0.put(recursion, Recursion),
    body_variables(Scene, Members, Variables),
    maplist(function_text(Scene), Members, Text).

%!  body_variables(+Scene:dict, +Members:list(compound), -Declarations) is det.
body_variables(Scene, Members, [Variables, Arrays, Needs]) :-
    ( member(Own, Members), has_side_entry(Scene, Own) -> Needs = need(ability(side_entries)) ; Needs = [] ),
    findall(Type-Name, ( member(Member, Members), variable(Scene, Member, Type, Name) ), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(declaration, Groups, Variables),
    findall(Array, ( member(Member, Members), local_array(Scene, Member, Array) ), Arrays).

% Blocks are in reverse post-order, so only an edge that closes a cycle leads back.
has_side_entry(Scene, function(_, _, _, Blocks, _)) :-
    member(block(Block, _, _, _, _, End), Blocks),
    successors(End, Nexts),
    member(Next, Nexts),
    Next < Block,
    \+ dominates(Scene, Next, Block).

variable(Scene, function(_, Parameters, _, Blocks, _), Declared, Name) :-
    (   member(Id-Type, Parameters),
        Operation = parameter
    ;   member(block(_, _, _, _, Instructions, _), Blocks),
        member(i(Id, Type, Operation, _), Instructions),
        is_live(Scene, Id)
    ),
    (   value_variable(Scene, Id, Type, Declared, Name)
    ;   Operation = phi(_),
        (   value_type(Scene, Id, Type, Declared),
            Name = [w, Id]
        ;   has_product(Scene, Id),
            Declared-Name = gpupp_product-[ws, Id]
        )
    ).

declaration(Type-[First|Names], ['  ', Type, ' ', First, Others, ';\n']) :-
    ( Type = [_, 'char*'] -> Comma = ', *' ; Comma = ', ' ),
    foldl(listed(Comma), Names, Others, 1, _).

listed(Comma, Name, [Comma, Break, Name], Count, Next) :-
    Next is Count + 1,
    ( Count mod 16 =:= 0 -> Break = '\n    ' ; Break = '' ).

local_array(Scene, function(_, _, _, [block(_, _, _, _, Instructions, _)|_], _),
            ['  gpupp_i64 a', Id, Rows, '[', Words, '] __attribute__((aligned(', Boundary, ')));\n', need(private(Id, Total))]) :-
    member(i(Id, _, alloca(Bytes, Align, _), _), Instructions),
    is_live(Scene, Id),
    local_words(Bytes, Align, Boundary, Words),
    ( Scene.recursion = sites(_, _, Stack) -> stack_rows(Stack, Count, _), Rows = ['[', Count, ']'] ; Rows-Count = ''-1 ),
    Total is 8 * Words * Count.

function_text(Scene, Function, [Entry, Text, Unwinding]) :-
    recursive_entry(Scene, Function, Entry),
    Function = function(_, _, _, Blocks, _),
    block_texts(Blocks, Scene, Text),
    unwinding(Scene, Function, to_caller(Scene), Unwinding).

%!  block_texts(+Blocks:list(compound), +Scene:dict, -Text) is det.
%
%   Labels start with Scene.prefix, and Scene.labels has Block-Label where a jump to Block is to go elsewhere.
block_texts([], _, []).
block_texts([block(Id, _, _, _, Instructions, End)|Blocks], Scene, [Prefix, Id, ':;\n', Escape, Mark, Lines, '  ', Last, '\n'|Rest]) :-
    get_dict(prefix, Scene, Prefix),
    get_dict(block_marks, Scene, Marks),
    arg(Id, Marks, Number),
    ( var(Number) -> Mark = [] ; Mark = ['  gpupp_mark(gpupp_mark_', Number, ');\n'] ),
    escape_text(Scene, before(Id), Escape),
    foldl(instruction_line(Scene), Instructions, Lines, []),
    successors(End, Nexts),
    foldl(edge_values(Scene, Id), Nexts, Last, [Jump]),
    ( Blocks = [block(Following, _, _, _, _, _)|_] -> true ; Following = 0 ),
    once(ending(End, Scene, Id, Following, Jump)),
    block_texts(Blocks, Scene, Rest).

%!  instruction_line(+Scene:dict, +Instruction:compound)// is det.
instruction_line(Scene, Instruction) -->
    { Instruction = i(Id, Type, Operation, Position) },
    (   { is_live(Scene, Id) }
    ->  line_directive(Scene, Operation, Type, Position),
        { instruction_text(Operation, Scene, Instruction, Text),
          escape_text(Scene, after(Id), Escape)
        },
        ['  ', Text, '\n', Escape]
    ;   []
    ).

% A failed check names the line of the access.
line_directive(Scene, Operation, Type, Position) -->
    (   { memory_use(Operation, Type, _, Pointer-_),
          targets(Scene, Pointer, Targets),
          member(Target, Targets),
          target_part(Scene, Target, Part),
          get_dict(role, Part, shared),
          user_place(Scene, Position, at(File, Line, _))
        }
    ->  { quoted(File, Literal) },
        ['#line ', Line, ' ', Literal, '\n']
    ;   []
    ).

instruction_text(Operation, Scene, Instruction, Text) :-
    Instruction = i(Id, Type, _, Position),
    (   Operation = phi(_)
    ->  ( has_product(Scene, Id) -> Product = [' s', Id, ' = ws', Id, ';'] ; Product = [] ),
        Text = [v, Id, ' = w', Id, ';'|Product]
    ;   Operation = alloca(_, _, _)
    ->  alloca_text(Scene, Id, Text)
    ;   Operation = call(defined(Symbol), Arguments)
    ->  function(Scene, Symbol, Callee),
        Callee = function(_, Parameters, Results, _, _),
        maplist(argument_text(Scene), Parameters, Arguments, Texts),
        findall(Name, value_variable(Scene, Id, Type, _, Name), Names),
        (   recursive_call(Scene, Id, Position, Callee, Texts, Names, Own)
        ->  Text = Own
        ;   Scene.hot = hot(call(Id), _, _, _, _, _)
        ->  maplist(setting, Parameters, Texts, Settings),
            Text = [Settings, 'goto gpupp_enter;\ngpupp_back:;']
        ;   function_name(Callee, Function),
            findall([', ', Given], member(Given, Texts), Inputs),
            findall([', &', Name], ( Results \== [], member(Name, Names) ), Outputs),
            Text = ['if (!', Function, '(gpupp_, gpupp_common', Inputs, Outputs, ')) goto gpupp_leave;']
        )
    ;   statement(Scene, Instruction, Text)
    ->  true
    ).

setting(Id-_, Value, [v, Id, ' = ', Value, '; ']).

argument_text(Scene, Id-Type, _-Operand, Text) :-
    value_for(Scene, Id, Type, Operand, Text).

edge_values(Scene, From, To) -->
    { block(Scene, To, block(_, _, _, _, Instructions, _)) },
    phi_values(Instructions, Scene, From).

phi_values([i(Id, Type, phi(Incoming), _)|Instructions], Scene, From) -->
    !,
    (   { is_live(Scene, Id), memberchk(From-Operand, Incoming), Operand \= undefined(_) }
    ->  { value_for(Scene, Id, Type, Operand, Text) },
        [w, Id, ' = ', Text, '; '],
        ( { has_product(Scene, Id), has_product(Scene, Operand) } -> [ws, Id, ' = s', Operand, '; '] ; [] )
    ;   []
    ),
    phi_values(Instructions, Scene, From).
phi_values(_, _, _) --> [].

jump(Scene, Next, ['goto ', Label, ';']) :-
    ( memberchk(Next-Own, Scene.labels) -> Label = Own ; Label = [Scene.prefix, Next] ).

ending(jump(Next), Scene, _, Following, Text) :-
    ( Next =:= Following -> Text = [] ; jump(Scene, Next, Text) ).
ending(branch(Condition, Then, Else, _), Scene, Id, Following, ['if (', Test, ') ', Jump, ' ', Otherwise]) :-
    jump(Scene, Then, Jump),
    value_text(Scene, Condition, Test),
    ending(jump(Else), Scene, Id, Following, Otherwise).
ending(switch(Type, Operand, Default, Cases, _), Scene, _, _, ['switch (gpupp_selector(', Value, ')) {', Arms, ' default: ', Otherwise, ' }']) :-
    jump(Scene, Default, Otherwise),
    value_text(Scene, Operand, Value),
    findall([' case ', Label, ': ', Jump],
            ( member(Number-Next, Cases), value_text(Scene, int(Type, Number), Label), jump(Scene, Next, Jump) ),
            Arms).
ending(fail(Call, Position), Scene, _, _, Text) :-
    ending_words(Scene, Call, Words),
    failure(Scene, Position, Words, Text).
ending(return(Results), Scene, Id, _, Text) :-
    (   is_in_iteration(Scene, Id)
    ->  Text = 'goto gpupp_leave;'
    ;   maplist(result_text(Scene, Results), Results, Values),
        ( recursive_return(Scene, Id, Values, Own) -> Text = Own ; to_caller(Scene, Values, Text) )
    ).

% The hot recursion stands within the kernel (refill.pl), and Scene.caller is its call.
to_caller(Scene, Values, [Stores, Jump]) :-
    (   get_dict(caller, Scene, Call)
    ->  instruction(Scene, Call, Type, _),
        findall(Name, value_variable(Scene, Call, Type, _, Name), Names),
        Jump = 'goto gpupp_back;'
    ;   findall(['*gpupp_out', Number], nth1(Number, Values, _), Names),
        Jump = 'return true;'
    ),
    findall([Name, ' = ', Value, '; '], ( nth1(Number, Values, Value), nth1(Number, Names, Name) ), Stores).

% One result keeps its space. Several travel as numbers.
result_text(Scene, Results, Type-Operand, Text) :-
    ( Results = [_] -> value_for(Scene, Operand, Type, Operand, Text) ; value_text(Scene, Operand, Text) ).

%!  other_functions(+Scene:dict, +Unpacking, -Prototypes, -Definitions) is det.
%
%   Unpacking is the text that gives a function what the iteration has in `gpupp_common`.
other_functions(Scene, Unpacking, Prototypes, Definitions) :-
    call_groups(Scene, All),
    ( Scene.hot = hot(call(Call), _, _, _, _, _), sole_recursion(Scene, Call, Hot, _) -> selectchk(Hot, All, Groups) ; Groups = All ),
    maplist(function_definition(Scene, Unpacking), Groups, Prototypes, Definitions).

function_definition(Scene, Unpacking, Members, [Head, ';\n'],
                    [Head, ' {\n', Unpacking, Declarations, Receipts, Text, '  return false;\n}\n']) :-
    Members = [Function|_],
    Function = function(_, Parameters, _, _, _),
    function_name(Function, Name),
    findall([', ', Declared, ' p', Id], ( member(Id-Type, Parameters), value_type(Scene, Id, Type, Declared) ), Inputs),
    findall([', ', Declared, '* gpupp_out', Number], result_type(Scene, Function, Number, Declared), Outputs),
    findall(['  v', Id, ' = p', Id, ';\n'], member(Id-_, Parameters), Receipts),
    Head = [ 'static __attribute__((noinline)) bool ', Name, '(gpupp_context* gpupp_, const gpupp_shared* gpupp_common',
             Inputs, Outputs, ')' ],
    body_text(Scene, Members, Declarations, Text).

function_name(function(_, _, _, [block(Entry, _, _, _, _, _)|_], _), [gpupp_function_, Entry]).
