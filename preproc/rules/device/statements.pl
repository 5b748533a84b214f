:- module(gpupp_device_statements,
          [ statement/3,                % +Syntax, +Env, -Code
            origin/3                    % +Location, +Env, -Code
          ]).
:- use_module(library(apply), [foldl/5]).
:- use_module(library(lists), [append/3, last/2]).
:- use_module('../c/tree', [descendant/2, location/2]).
:- use_module(conversions).
:- use_module(environment).
:- use_module(errors).
:- use_module(expressions).
:- use_module(initialisers).
:- use_module(locals).
:- use_module(marks).
:- use_module(short_loops).
:- use_module(types).
:- use_module(values).

/** <module> Statements to code

Every arm and loop body gets braces. In a block, a label starts a region that
lasts until the next label, and an early exit one that lasts to the block's end.
*/

%!  origin(+Location:integer, +Env, -Code) is det.
%
%   Code puts what follows on the user's line.
origin(At, Env, Code) :-
    (   env_frame(Env, frame(library, _, _))
    ->  Code = ' '
    ;   Code = at(At)
    ).

%!  statement(+Syntax, +Env, -Code) is det.
%
%   Code is a block.
statement(Syntax, Env, [Origin, '{', Code, ' }']) :-
    location(Syntax, At),
    origin(At, Env, Origin),
    contents(Syntax, Env, Code).

contents(Syntax, Env, Code) :-
    ( Syntax = block(Statements, _) -> true ; Statements = [Syntax] ),
    phrase(items(Statements, Env), Items),
    regions(Items, Env, Front, Labelled),
    Code = [Front, Labelled].

arm(Region, Syntax, Env, [' {', Code, ' }']) :-
    contents(Syntax, Env, Plain),
    counted(Region, Env, Plain, Code).

% The items of a block are code(Code), label(Code, Region) and exit(Region).
items([], _) --> [].
items([Syntax|Statements], Env0) -->
    (   { label(Syntax, Env0, Label, Region, Labelled) }
    ->  [label(Label, Region)],
        items([Labelled|Statements], Env0)
    ;   { Syntax = declare(Declarations, _) }
    ->  { foldl(local_declaration, Declarations, Codes, Env0, Env) },
        [code(Codes)],
        items(Statements, Env)
    ;   { plain_statement(Syntax, Env0, Code) },
        [code(Code)],
        (   { Syntax = if(Test, Then, none, At), ends_early(Then) }
        ->  [exit(arm(At, "after if (~w)"-[node(Test)]))]
        ;   []
        ),
        items(Statements, Env0)
    ).

label(case(Syntax, Statement, At), Env, [Origin, 'case ', Code, ':;'], arm(At, "case ~w"-[node(Syntax)]), Statement) :-
    origin(At, Env, Origin),
    (   rvalue(Syntax, Env, v(Code, _, constant(_)))
    ->  true
    ;   refuse(At, "this case cannot be worked out for the device",
               "give the value a name of its own with constexpr, and use that here")
    ).
label(default(Statement, At), Env, [Origin, 'default:;'], arm(At, "default"-[]), Statement) :-
    origin(At, Env, Origin).
label(label(Name, Statement, At), Env, [Origin, Label, ':;'], loop(At, "~w:"-[Name]), Statement) :-
    origin(At, Env, Origin),
    device_name(Name, Label).

ends_early(continue(_)).
ends_early(return(_, _)).
ends_early(block(Statements, _)) :-
    last(Statements, Last),
    ends_early(Last).

% Front is the code before the first label, and Labelled all from there on.
regions([], _, [], []).
regions([Item|Items], Env, Front, Labelled) :-
    regions(Items, Env, Front0, Labelled0),
    region(Item, Env, Front0-Labelled0, Front-Labelled).

region(code(Code), _, Front-Labelled, [Code|Front]-Labelled).
region(exit(Region), Env, Front-Labelled, [Code]-Labelled) :-
    counted_if_heavy(Region, Env, Front, Code).
region(label(Label, Region), Env, Front-Labelled, []-[Label, Code|Labelled]) :-
    (   Front == []
    ->  Code = []
    ;   counted(Region, Env, Front, Code)
    ).

plain_statement(Syntax, Env, [Origin, Code]) :-
    location(Syntax, At),
    origin(At, Env, Origin),
    (   translate(Syntax, Env, Found)
    ->  Code = Found
    ;   mistake(At, "this statement does not fit the types in it")
    ).

translate(block(Statements, At), Env, ['{', Code, ' }']) :-
    contents(block(Statements, At), Env, Code).
translate(empty(_), _, ;).
translate(expression(Syntax, _), Env, [Code, ;]) :-
    expression(Syntax, Env, v(Code, _, _)).
translate(if(Test, Then, Else, At), Env, Code) :-
    condition(Test, Env, v(Truth, _, Category)),
    (   Category = constant(Bit), integer(Bit),
        ( Bit =\= 0 -> Live = Then, Dead = Else ; Live = Else, Dead = Then ),
        \+ has_label(Dead)
    ->  % As `if constexpr` demands, the other arm need not make sense.
        ( Live == none -> Code = (;) ; statement(Live, Env, Code) )
    ;   arm(arm(At, "if (~w)"-[node(Test)]), Then, Env, ThenCode),
        otherwise(Else, Test, Env, ElseCode),
        Code = ['if (', Truth, ')', ThenCode, ElseCode, cost(1)]
    ).
translate(switch(Syntax, Body, At), Env, ['switch (', Selector, ') {', Code, ' }', cost(2)]) :-
    expression(Syntax, Env, Value),
    scalar_value(Value, At, Env, v(Selector, _, _)),
    contents(Body, Env, Code).
translate(while(Test, Body, At), Env, ['while (', weighed(0, Truth), ')', Code]) :-
    condition(Test, Env, v(Truth, _, _)),
    loop_body(loop(At, "while (~w)"-[node(Test)]), Truth, Body, Env, Code).
translate(do(Body, Test, At), Env, [do, Code, Origin, 'while (', weighed(0, Truth), ');']) :-
    condition(Test, Env, v(Truth, _, _)),
    location(Test, TestAt),
    origin(TestAt, Env, Origin),
    loop_body(loop(At, "do ... while (~w)"-[node(Test)]), Truth, Body, Env, Code).
translate(for(Init, Test, Step, Body, At), Env, Code) :-
    for_loop([], Init, Test, Step, Body, loop(At, "for (...; ~w; ~w)"-[node(Test), node(Step)]), Env, Code).
translate(range_for(Variable, Range, Body, At), Env, Code) :-
    range_loop(Variable, Range, Body, At, Env, Code).
translate(unroll(Count, Loop, _), Env, Code) :-
    ( Count == none -> Pragma = '_Pragma("unroll") ' ; Pragma = ['_Pragma("unroll ', Count, '") '] ),
    (   Loop = for(Init, Test, Step, Body, At)
    ->  for_loop(Pragma, Init, Test, Step, Body, loop(At, "for (...; ~w; ~w)"-[node(Test), node(Step)]), Env, Code)
    ;   statement(Loop, Env, Code)
    ).
translate(break(_), _, 'break;').
translate(continue(_), _, 'continue;').
translate(goto(Name, _), _, ['goto ', Label, ;]) :-
    device_name(Name, Label).
translate(return(none, _), _, 'return;') :- !.
translate(return(Syntax, At), Env, Code) :-
    env_frame(Env, frame(_, returns(Declared, Result), _)),
    expression(Syntax, Env, Given),
    (   Given = v(Effect, void, _)
    ->  Code = ['{ ', Effect, '; return; }']
    ;   (   has_auto(Declared), Declared \= reference(_, _), nonvar(Result)
        ->  Type = Result
        ;   deduced_type(Declared, Given, Type)
        ),
        converted(Type, Given, At, Env, v(Value, Actual, _)),
        ( var(Result) -> Result = Actual ; link_types(Result, Actual, At) ),
        Code = ['return ', Value, ;]
    ).

has_label(Syntax) :-
    Syntax \== none,
    descendant(Syntax, Node),
    functor(Node, Name, _),
    memberchk(Name, [label, case, default]),
    !.

% In a chain of `else if`, each arm but the last has its own test for a mark.
otherwise(none, _, _, []) :- !.
otherwise(Else, Test, Env, [Origin, 'else', Code]) :-
    location(Else, At),
    origin(At, Env, Origin),
    Region = arm(At, "else of if (~w)"-[node(Test)]),
    (   Else = if(_, _, _, _),
        translate(Else, Env, Chain)
    ->  Code = [' ', Chain]
    ;   arm(Region, Else, Env, Code)
    ).

% The test and the step run once for each pass, so they weigh with the body.
loop_body(Region, Header, Body, Env, [' {', Code, ' }']) :-
    code_weight(Header, Weight),
    contents(Body, Env, Plain),
    counted(Region, Env, [cost(Weight), Plain], Code).

for_loop(Pragma, Init, Test, Step, Body, Region, Env0, Code) :-
    (   Init = declare(Declarations, _)
    ->  foldl(local_declaration, Declarations, First, Env0, Env)
    ;   Env = Env0,
        plain_statement(Init, Env, First)
    ),
    ( Test == none -> Truth = [] ; condition(Test, Env, v(Truth, _, _)) ),
    ( Step == none -> Next = [] ; expression(Step, Env, v(Next, _, _)) ),
    (   short_loop(Init, Test, Step, Body, Env, Inner, Trips)
    ->  contents(Body, Inner, Plain),
        code_weight(Plain, Weight),
        Whole is Trips * Weight,
        Repeated = [' {', weighed(Whole, Plain), ' }']
    ;   loop_body(Region, [Truth, Next], Body, Env, Repeated)
    ),
    Code = ['{', First, ' ', Pragma, 'for (; ', weighed(0, [Truth, '; ', Next]), ')', Repeated, ' }'].

range_loop(variable(Name, Type, _, Specifiers, _), Range, Body, At, Env, Code) :-
    range_limits(Range, At, Env, Held, Begin, End),
    Cursor = id(hidden(cursor), At),
    append(Held, [ variable(hidden(end), builtin(auto), End, [], At),
                   variable(hidden(cursor), builtin(auto), Begin, [], At)
                 ], Declarations),
    Element = declare([variable(Name, Type, unary(*, Cursor, At), Specifiers, At)], At),
    for_loop([], declare(Declarations, At), binary('!=', Cursor, id(hidden(end), At), At), unary(++, Cursor, At),
             block([Element, Body], At), loop(At, "for (~w : ~w)"-[Name, node(Range)]), Env, Code).

% Held declares what keeps the range alive.
range_limits(id(Name, _), At, Env, [], Begin, End) :-
    local(Env, Name, parameter(_, container(_), _, _)),
    !,
    method_limits(id(Name, At), At, Begin, End).
range_limits(Range, At, Env, [variable(hidden(range), Written, translated(Value, At), [], At)], Begin, End) :-
    expression(Range, Env, Value),
    Held = id(hidden(range), At),
    (   Value = v([First|Items], list, _)
    ->  load(First, v(_, Element, _)),
        length([First|Items], Size),
        Written = resolved(array(Element, Size))
    ;   Written = reference(const(builtin(auto))),
        ( Value = v(_, array(_, Size), _) -> true ; Size = none )
    ),
    (   Size == none
    ->  method_limits(Held, At, Begin, End)
    ;   ( Size = computed(Code, _) -> Count = v(['(', Code, ')'], long, rvalue) ; integer_value(int, Size, Count) ),
        Begin = Held,
        End = binary(+, Held, translated(Count, At), At)
    ).

method_limits(Object, At, call(member(Object, begin, At), [], At), call(member(Object, end, At), [], At)).
