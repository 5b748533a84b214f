:- module(gpupp_c_statements,
          [ statement//1                % -Statement
          ]).
:- use_module(library(lists), [append/3]).
:- use_module(tokens).
:- use_module(types).
:- use_module(expressions).
:- use_module(declarations).

/** <module> The grammar of statements
*/

%!  statement(-Statement)// is det.
statement(Statement) -->
    attributes(Attributes, []),
    [t(Kind, Text, At, _)],
    { \+ memberchk(alignas(_), Attributes) },
    statement(Kind, Text, At, Statement),
    !.
statement(label(Name, Statement, At)) -->
    identifier(Name, At),
    punct(:),
    !,
    labelled(Statement).
statement(Statement) -->
    ( peek(punct, '[') -> attributes(_, []) ; [] ),
    simple_statement(Statement),
    expect(;).

statement(punct, '{', At, block(Statements, At)) --> statements(Statements).
statement(punct, ;, At, empty(At)) --> [].
statement(unroll, Count, At, unroll(Count, Statement, At)) --> statement(Statement).
statement(keyword, Word, At, Statement) --> after_keyword(Word, At, Statement).

statements([]) --> punct('}'), !.
statements(_) --> peek(end, _), !, expected("'}'").
statements([Statement|Statements]) -->
    statement(Statement),
    statements(Statements).

labelled(empty(At)) --> peek(punct, '}'), !, here(At).
labelled(Statement) --> statement(Statement).

after_keyword(if, At, Statement) -->
    ( keyword(constexpr) -> [] ; [] ),
    selector(Before, Test),
    statement(Then),
    (   keyword(else)
    ->  statement(Else)
    ;   { Else = none }
    ),
    { preceded(Before, if(Test, Then, Else, At), At, Statement) }.
after_keyword(switch, At, Statement) -->
    selector(Before, Value),
    statement(Body),
    { preceded(Before, switch(Value, Body, At), At, Statement) }.
after_keyword(while, At, Statement) -->
    expect('('),
    condition(Before, Test),
    expect(')'),
    statement(Body),
    {   Before == []
    ->  Statement = while(Test, Body, At)
    ;   tested_inside(Before, Test, Body, At, Inside),
        Statement = for(empty(At), none, none, Inside, At)
    }.
after_keyword(do, At, do(Body, Test, At)) -->
    statement(Body),
    required(keyword(while), "'while'"),
    expect('('),
    expression(Test),
    expect(')'),
    expect(;).
after_keyword(for, At, Statement) -->
    expect('('),
    for_statement(At, Statement).
after_keyword(case, At, case(Value, Statement, At)) -->
    assignment(Value),
    expect(:),
    labelled(Statement).
after_keyword(default, At, default(Statement, At)) -->
    expect(:),
    labelled(Statement).
after_keyword(break, At, break(At)) --> expect(;).
after_keyword(continue, At, continue(At)) --> expect(;).
after_keyword(return, At, return(Value, At)) -->
    (   peek(punct, ;)
    ->  { Value = none }
    ;   braces(Value)
    ->  []
    ;   expression(Value)
    ),
    expect(;).
after_keyword(goto, At, goto(Label, At)) -->
    required(identifier(Label, _), "a label"),
    expect(;).

for_statement(At, range_for(Variable, Range, Body, At)) -->
    starts_declaration(statement),
    range_variable(Variable, Parts),
    !,
    initialiser_clause(Range),
    expect(')'),
    statement(Written),
    { Parts == [] -> Body = Written ; Body = block([declare(Parts, At), Written], At) }.
for_statement(At, Statement) -->
    (   peek(punct, ;)
    ->  { Init = empty(At) }
    ;   simple_statement(Init)
    ),
    expect(;),
    (   peek(punct, ;)
    ->  { Before = [], Test = none }
    ;   condition(Before, Test)
    ),
    expect(;),
    (   peek(punct, ')')
    ->  { Step = none }
    ;   expression(Step)
    ),
    expect(')'),
    statement(Body),
    {   Before == []
    ->  Statement = for(Init, Test, Step, Body, At)
    ;   tested_inside(Before, Test, Body, At, Inside),
        Statement = for(Init, none, Step, Inside, At)
    }.

range_variable(variable(Name, Type, none, Specifiers, At), Parts) -->
    specifiers(Base, Specifiers, [], []),
    (   binding_names(Base, Name, Type, At, Parts, [])
    ->  []
    ;   declarator(Base, Name, Type, At),
        { Parts = [] }
    ),
    punct(:).

% The parentheses of an if or a switch. Before are the statements in them.
selector(Before, Test) -->
    expect('('),
    (   \+ \+ ( starts_declaration(statement), has_semicolon )
    ->  simple_statement(Init),
        expect(;),
        condition(Rest, Test),
        { Before = [Init|Rest] }
    ;   condition(Before0, Test0),
        (   punct(;, At)
        ->  condition(Rest, Test),
            { Before = [expression(Test0, At)|Rest] }
        ;   { Before = Before0, Test = Test0 }
        )
    ),
    expect(')').

has_semicolon --> punct(;), !.
has_semicolon --> bracketed(_), !, has_semicolon.
has_semicolon --> \+ punct(')'), [_], has_semicolon.

condition([declare(Declarations, At)], id(Name, NameAt)) -->
    starts_declaration(condition),
    !,
    here(At),
    local_declarations(Declarations),
    (   { Declarations = [variable(Name, _, _, _, NameAt)] }
    ->  []
    ;   expected("';'")
    ).
condition([], Test) --> expression(Test).

preceded([], Statement, _, Statement) :- !.
preceded(Before, Statement, At, block(Statements, At)) :-
    append(Before, [Statement], Statements).

tested_inside([Declaration], Test, Body, At, block([Declaration, Exit, Body], At)) :-
    Exit = if(unary(!, Test, At), break(At), none, At).

simple_statement(declare(Declarations, At)) -->
    starts_declaration(statement),
    !,
    here(At),
    local_declarations(Declarations).
simple_statement(expression(Expression, At)) -->
    here(At),
    expression(Expression).

% Looks ahead. `a * b = c` and `a * b;` make no sense as expressions, so they
% declare b even if a is not known as a type.
starts_declaration(Place) -->
    \+ \+ declaration_start(Place).

declaration_start(Place) -->
    keyword(Word),
    !,
    (   { memberchk(Word, [using, static_assert, namespace]) }
    ->  []
    ;   { starts_specifiers(Word) },
        (   { Place == condition, Word \== decltype }
        ->  \+ punct('('),
            \+ punct('{')
        ;   []
        )
    ).
declaration_start(_) -->
    punct('['),
    !,
    punct('[').
declaration_start(Place) -->
    qualified_name(expression, _, Kind),
    (   ( identifier(_, _) ; keyword(_) )
    ->  []
    ;   punct('(')
    ->  { Kind \== name, Place == statement },
        ( punct(*) ; punct(&) ),
        identifier(_, _),
        punct(')'),
        punct('[')
    ;   indirections(Kind),
        identifier(_, _),
        punct(Next),
        { follows_declarator(Place, Kind, Next) }
    ).

indirections(Kind) -->
    (   punct(*)
    ;   punct(&)
    ;   punct(&&),
        { Kind \== name }
    ;   keyword(const)
    ;   keyword('__restrict')
    ),
    !,
    ( indirections(Kind) -> [] ; [] ).

follows_declarator(_, _, =).
follows_declarator(_, _, '{').
follows_declarator(statement, _, Next) :- memberchk(Next, [;, ',', :, '[']).
follows_declarator(statement, Kind, '(') :- Kind \== name.
