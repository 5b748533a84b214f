:- module(gpupp_c_expressions,
          [ expression//1,              % -Expression
            assignment//1,              % -Expression
            operators_above//2,         % +Precedence, -Expression
            initialiser_clause//1,      % -Expression
            arguments//1,               % -Expressions
            braces//1,                  % -Expression
            precedence/2                % ?Operator, ?Precedence
          ]).
:- use_module(tokens).
:- use_module(types).
:- use_module(declarations).

/** <module> The grammar of expressions

Precedence climbing, with one token deciding each step. Only a type in
parentheses or in angle brackets is tried and given up again.
*/

%!  precedence(?Operator:atom, ?Precedence:integer) is nondet.
%
%   The binary operators; a higher Precedence binds tighter.
precedence('||', 4).
precedence(&&, 5).
precedence('|', 6).
precedence(^, 7).
precedence(&, 8).
precedence(==, 9).
precedence('!=', 9).
precedence(<, 10).
precedence(>, 10).
precedence(<=, 10).
precedence(>=, 10).
precedence(<<, 11).
precedence(>>, 11).
precedence(+, 12).
precedence(-, 12).
precedence(*, 13).
precedence(/, 13).
precedence('%', 13).

%!  expression(-Expression)// is det.
expression(Expression) -->
    assignment(First),
    commas(First, Expression).

commas(Left, Expression) -->
    punct(',', At),
    !,
    assignment(Right),
    commas(binary(',', Left, Right, At), Expression).
commas(Expression, Expression) --> [].

%!  assignment(-Expression)// is det.
%
%   An expression without a comma outside brackets.
assignment(Expression) -->
    operators_above(0, Left),
    (   punct(Operator, At),
        { assigns(Operator) }
    ->  initialiser_clause(Right),
        { Expression = assign(Operator, Left, Right, At) }
    ;   punct(?, At)
    ->  expression(Then),
        expect(:),
        assignment(Else),
        { Expression = conditional(Left, Then, Else, At) }
    ;   { Expression = Left }
    ).

assigns(=).
assigns(+=).
assigns(-=).
assigns(*=).
assigns(/=).
assigns('%=').
assigns(&=).
assigns('|=').
assigns(^=).
assigns(<<=).
assigns(>>=).

%!  operators_above(+Precedence:integer, -Expression)// is det.
operators_above(Floor, Expression) -->
    unary(First),
    operators(Floor, First, Expression).

operators(Floor, Left, Expression) -->
    punct(Operator, At),
    { precedence(Operator, Precedence),
      Precedence > Floor
    },
    !,
    operators_above(Precedence, Right),
    operators(Floor, binary(Operator, Left, Right, At), Expression).
operators(_, Expression, Expression) --> [].

unary(unary(Operator, Operand, At)) -->
    punct(Operator, At),
    { prefix(Operator) },
    !,
    unary(Operand).
unary(cast(c, Type, Operand, At)) -->
    punct('(', At),
    type_in_parentheses(Type, Certainty),
    starts_operand(Certainty),
    !,
    (   braces(Operand)
    ->  []
    ;   unary(Operand)
    ).
unary(Expression) -->
    keyword(Word, At),
    { memberchk(Word, [sizeof, alignof]) },
    !,
    (   punct('('),
        type_in_parentheses(Type, certain)
    ->  { Operand = type(Type) }
    ;   unary(Operand)
    ),
    { Expression =.. [Word, Operand, At] }.
unary(Expression) -->
    primary(Primary),
    postfix(Primary, Expression).

prefix(+).
prefix(-).
prefix(!).
prefix(~).
prefix(*).
prefix(&).
prefix(++).
prefix(--).

type_in_parentheses(Type, Certainty) -->
    tentative_type(Type, Certainty),
    punct(')').

starts_operand(Certainty) -->
    peek(Kind, Text),
    {   Kind \== punct
    ->  Kind \== end
    ;   Certainty == certain
    ->  ( prefix(Text) ; memberchk(Text, ['(', '{', ::]) )
    ;   memberchk(Text, [!, ~])
    }.

postfix(Left, Expression) -->
    punct(Text, At),
    suffix(Text, At, Left, Longer),
    !,
    postfix(Longer, Expression).
postfix(Expression, Expression) --> [].

suffix('[', At, Array, index(Array, Index, At)) -->
    expression(Index),
    expect(']').
suffix('(', At, Callee, call(Callee, Arguments, Start)) -->
    arguments(Arguments),
    { Callee = id(_, Start) -> true ; Start = At }.
suffix('.', _, Object, member(Object, Name, At)) -->
    member_name(Name, At).
suffix(->, Arrow, Pointer, member(unary(*, Pointer, Arrow), Name, At)) -->
    member_name(Name, At).
suffix(++, At, Operand, postfix(++, Operand, At)) --> [].
suffix(--, At, Operand, postfix(--, Operand, At)) --> [].

member_name(Name, At) -->
    ( keyword(template) -> [] ; [] ),
    here(At),
    required(qualified_name(expression, Name, _), "a member's name").

%!  arguments(-Expressions:list)// is det.
%
%   What follows the `(` of a call, with its `)`.
arguments([]) --> punct(')'), !.
arguments(Arguments) --> more_arguments(Arguments).

more_arguments([Argument|Arguments]) -->
    initialiser_clause(Argument),
    (   punct(',')
    ->  more_arguments(Arguments)
    ;   expect(')'),
        { Arguments = [] }
    ).

%!  initialiser_clause(-Expression)// is det.
%
%   An initialiser clause: braces or an assignment expression.
initialiser_clause(Expression) --> braces(Expression), !.
initialiser_clause(Expression) --> assignment(Expression).

%!  braces(-Expression)// is semidet.
braces(braces(Items, At)) -->
    punct('{', At),
    items(Items).

items([]) --> punct('}'), !.
items([Item|Items]) -->
    item(Item),
    (   punct(',')
    ->  items(Items)
    ;   expect('}'),
        { Items = [] }
    ).

item(designated(Member, Value, At)) -->
    punct('.'),
    identifier(Member, At),
    !,
    ( punct(=) -> [] ; [] ),
    initialiser_clause(Value).
item(Value) --> initialiser_clause(Value).

primary(Expression) -->
    [t(Kind, Text, At, _)],
    primary(Kind, Text, At, Expression),
    !.
primary(Expression) -->
    here(At),
    qualified_name(expression, Name, _),
    !,
    (   braces(Braces)
    ->  { Expression = construct(named(Name, At), Braces, At) }
    ;   { Expression = id(Name, At) }
    ).
primary(construct(Type, Initialiser, At)) -->
    here(At),
    simple_type(Type),
    (   braces(Initialiser)
    ->  []
    ;   punct('(', Open),
        arguments(Arguments),
        { Initialiser = parens(Arguments, Open) }
    ),
    !.
primary(_) --> expected("an expression").

primary(number, Text, At, literal(number, Text, At)) --> [].
primary(char, Text, At, literal(char, Text, At)) --> [].
primary(string, Text, At, literal(string, [Text|Texts], At)) --> strings(Texts).
primary(punct, '(', _, Expression) -->
    expression(Expression),
    expect(')').
primary(punct, '[', At, lambda(Captures, Function, At), Tokens0, Tokens) :-
    bracketed(Captures, [t(punct, '[', At, At)|Tokens0], Tokens1),
    lambda_function(At, Function, Tokens1, Tokens).
primary(keyword, Word, At, Expression) --> after_keyword(Word, At, Expression).

strings([Text|Texts]) --> [t(string, Text, _, _)], !, strings(Texts).
strings([]) --> [].

after_keyword(true, At, literal(bool, true, At)) --> [].
after_keyword(false, At, literal(bool, false, At)) --> [].
after_keyword(nullptr, At, literal(nullptr, nullptr, At)) --> [].
after_keyword(throw, At, throw(Value, At)) -->
    (   peek(punct, ;)
    ->  { Value = none }
    ;   assignment(Value)
    ).
after_keyword(Style, At, cast(Style, Type, Operand, At)) -->
    { memberchk(Style, [static_cast, const_cast, reinterpret_cast]) },
    expect(<),
    required(type_id(Type), "a type"),
    required(closing_angle, "'>'"),
    expect('('),
    expression(Operand),
    expect(')').
after_keyword(Word, At, _) -->
    { way_out(Word, WayOut),
      format(string(What), "'~w'", [Word]),
      unsupported(At, What, WayOut)
    }.

way_out(new, "use an array of fixed size, or a _local parameter").
way_out(delete, "use an array of fixed size, or a _local parameter").
way_out(try, "record the failure in an array or a reduction, and act on it after the loop").
way_out(dynamic_cast, "keep the kind of an object in a member, and switch on it").
way_out(typeid, "keep the kind of an object in a member, and switch on it").
way_out(asm, "write it in C++").
