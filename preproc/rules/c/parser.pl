:- module(gpupp_c_parser,
          [ parse_statement/3,          % +Tokens, +Known, -Statement
            parse_expression/3,         % +Tokens, +Known, -Expression
            parse_type/3,               % +Tokens, +Known, -Type
            parse_parameter/3,          % +Tokens, +Known, -Variable
            parse_declarations/3,       % +Tokens, +Known, -Declarations
            declared_names/2            % +Tokens, -Known
          ]).
:- use_module(library(lists), [last/2]).
:- use_module(library(gpupp), [source_error/3]).
:- use_module(tokens).
:- use_module(expressions).
:- use_module(statements).
:- use_module(types).
:- use_module(declarations).

/** <module> Preprocessed tokens to a syntax tree

The grammar is the part of C++ that can run on a device. Its input comes from
preprocess/5. `Known` is a list of type(Name) and template(Name) for names that
are declared outside the tokens. It settles `(a) - b` and `a < b > (c)`, and
may be `[]`: `T x` and `T *p` are declarations whatever T is. One entry may be
ask(Goal), where call(Goal, Name, Entry) gives more.

The last argument of every expression, statement and declaration is a Location
`L`. Parentheses leave no node. An absent part is `none`.

## Names

An atom, scoped(Scope, Name) for `a::b` (Scope is '' for `::b`),
instance(Name, Arguments) for `a<...>` where an argument is type(Type) or an
expression, operator(Op), conversion(Type), or anonymous(L). `auto [a, b] = e`
declares a variable hidden(Role), and references to its members position(N).

## Types

  - builtin(B): void, bool, char, schar, uchar, short, ushort, int, uint, long,
    ulong, llong, ullong, float, double, ldouble or auto
  - named(Name, L), decltype(Expression)
  - const(T), volatile(T), global(T) for `__global`
  - pointer(T), reference(T), array(T, Size), function(Result, Parameters)

## Expressions

  - literal(Kind, Text, L): Kind is number, char, string, bool or nullptr. Text
    is the spelling, and for a string the list of adjacent spellings.
  - id(Name, L), which includes `this`
  - unary(Op, E, L) for `+ - ! ~ * & ++ --`, and postfix(Op, E, L)
  - binary(Op, A, B, L), which includes `&&`, `||` and the comma
  - assign(Op, Target, Value, L): Op is `=`, `+=` and so on
  - conditional(Test, Then, Else, L)
  - call(Callee, Arguments, L), index(Array, Index, L)
  - member(Object, Name, L); `p->m` is member(unary(*, p, L), m, L)
  - cast(Style, Type, E, L): Style is c, static_cast, const_cast or
    reinterpret_cast
  - construct(Type, Initialiser, L) for `int(x)` and `T{x}`; `T(x)` is a call
  - sizeof(Operand, L), alignof(Operand, L): Operand is type(Type) or an
    expression
  - braces(Items, L): an item is an expression or designated(Member, E, L)
  - throw(E, L), lambda(Captures, Function, L): Captures are tokens, and Function
    is a function/6 declaration

## Statements

  - block(Statements, L), empty(L), expression(E, L), declare(Declarations, L)
  - if(Test, Then, Else, L), switch(E, Body, L)
  - while(Test, Body, L), do(Body, Test, L)
  - for(Init, Test, Step, Body, L): Init is a statement
  - range_for(Variable, Range, Body, L)
  - case(E, Statement, L), default(Statement, L), label(Name, Statement, L)
  - break(L), continue(L), return(E, L), goto(Name, L)
  - unroll(Count, Statement, L) for `#pragma unroll`

A declaration in a condition, or before one, becomes a statement of its own in
a block, so a Test is always an expression.

## Declarations

  - variable(Name, Type, Initialiser, Specifiers, L). An Initialiser is none,
    an expression (braces/2 with or without `=`), or parens(Arguments, L).
    Specifiers holds words such as static and constexpr, `traced` for `$`,
    alignas(Operand), attribute(Name) and bit_field.
  - function(Name, Result, Parameters, Body, Specifiers, L). Parameters are
    variables. Body is a block, none, defaulted, deleted,
    constructor(MemberInitialisers, Block), or unparsed(Error).
  - alias(Name, Type, L), using(Name, L), using_namespace(Name, L)
  - record(Name, Members, Specifiers, L): Specifiers has struct, class or union,
    and Members may have access(Word, L) and the functions `constructor` and
    `destructor`
  - enum(Name, Scoped, Underlying, Enumerators, L), of enumerator(Name, E, L)
  - namespace(Name, Declarations, L), namespace_alias(Name, Target, L)
  - template(Parameters, Declaration, L): a parameter is
    typename(Name, Default) or a variable
  - unparsed(Names, Error, L): beyond this grammar, which matters only if the
    device needs one of Names. Error is syntax(L, Message, Notes).
*/

%!  parse_statement(+Tokens:list, +Known:list, -Statement) is det.
%!  parse_expression(+Tokens:list, +Known:list, -Expression) is det.
%!  parse_type(+Tokens:list, +Known:list, -Type) is det.
%!  parse_parameter(+Tokens:list, +Known:list, -Variable) is det.
%
%   Parse all of Tokens, which are not empty, or report a syntax error at the
%   user's token. A parameter is one declarator with its type, such as
%   `const float a[n][4]`; its Name is `none` if it has none.
parse_statement(Tokens, Known, Statement) :-
    parse(statement(Statement), Tokens, Known).

parse_expression(Tokens, Known, Expression) :-
    parse(expression(Expression), Tokens, Known).

parse_type(Tokens, Known, Type) :-
    parse(required(type_id(Type), "a type"), Tokens, Known).

parse_parameter(Tokens, Known, Variable) :-
    parse(required(parameter(Variable), "a type and a name"), Tokens, Known).

%!  parse_declarations(+Tokens:list, +Known:list, -Declarations:list) is det.
%
%   Parse the declarations of a file or a namespace. What cannot be parsed
%   comes back as unparsed/3, for the host compiler may well know it.
parse_declarations([], _, []) :-
    !.
parse_declarations(Tokens, Known, Declarations) :-
    parse(outer_declarations(Declarations), Tokens, Known).

parse(Grammar, Tokens, Known) :-
    last(Tokens, t(_, _, Last, End)),
    classify_tokens(Tokens, Known, Input, [t(end, '', Last, End)]),
    catch(phrase((Grammar, expect_end), Input),
          syntax(At, Message, Notes),
          source_error(At, Message, Notes)),
    !.
