:- module(gpupp_c_declarations,
          [ outer_declarations//1,      % -Declarations
            local_declarations//1,      % -Declarations
            tagged_type//5,             % +Keyword, +Location, -Name, -Definitions, ?Tail
            binding_names//6,           % +Base, -Whole, -Type, -Location, -Parts, ?Tail
            lambda_function//2          % +Location, -Function
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(tokens).
:- use_module(types).
:- use_module(expressions).
:- use_module(statements).

/** <module> The grammar of declarations

A Place is `outer` (a file or a namespace), record(Name) or `local`. Outside a
function, a declaration that fails is skipped and kept as unparsed/3.
*/

%!  outer_declarations(-Declarations:list)// is det.
outer_declarations(Declarations) -->
    declarations(outer, Declarations, Rest),
    (   punct('}')                      % It closes a namespace that began before these tokens.
    ->  outer_declarations(Rest)
    ;   { Rest = [] }
    ).

declarations(_, Tail, Tail) -->
    ( peek(end, _) ; peek(punct, '}') ),
    !.
declarations(Place, Declarations, Tail, Tokens0, Tokens) :-
    catch(required(declaration(Place, Declarations, Rest), "a declaration", Tokens0, Tokens1),
          syntax(At, Message, Notes),
          skipped(syntax(At, Message, Notes), Declarations, Rest, Tokens0, Tokens1)),
    declarations(Place, Rest, Tail, Tokens1, Tokens).

skipped(Error, [unparsed(Names, Error, At)|Tail], Tail) -->
    here(At),
    skip(Names).

% Names has the name that the skipped declaration seems to declare, if any.
skip([]) --> punct(;), !.
skip([]) --> ( peek(end, _) ; peek(punct, '}') ), !.
skip([]) --> peek(punct, '{'), bracketed(_), !.
skip([]) --> punct(=), !, skip(_).
skip([]) --> peek(punct, '('), bracketed(_), !, skip(_).
skip(Names) --> bracketed(_), !, skip(Names).
skip([Name]) -->
    identifier(Name, _),
    peek(punct, Next),
    { memberchk(Next, ['(', '{', '[', =, ;, :]) },
    !,
    skip(_).
skip([operator(Operator)]) --> keyword(operator), punct(Operator), !, skip(_).
skip(Names) --> keyword(template), punct(<), !, skip_to_angle, skip(Names).
skip(Names) --> [_], skip(Names).

skip_to_angle --> ( closing_angle ; peek(end, _) ), !.
skip_to_angle --> [_], skip_to_angle.

%!  local_declarations(-Declarations:list)// is det.
%
%   A declaration in a function, without its `;`.
local_declarations(Declarations) -->
    required(simple_declaration(local, Declarations, []), "a declaration").

declaration(_, Tail, Tail) --> punct(;), !.
declaration(record(_), Declarations, Tail) -->
    keyword(Access, At),
    { memberchk(Access, [public, private, protected]) },
    !,
    expect(:),
    { Declarations = [access(Access, At)|Tail] }.
declaration(outer, Declarations, Tail) -->
    keyword(extern),
    [t(string, _, _, _)],
    !,
    (   punct('{')
    ->  declarations(outer, Declarations, Tail),
        closing_brace
    ;   declaration(outer, Declarations, Tail)
    ).
declaration(outer, Declarations, Tail) -->
    (   keyword(inline)
    ->  { Inline = true }
    ;   { Inline = false }
    ),
    keyword(namespace, At),
    namespace(Inline, At, Declarations, Tail),
    !.
declaration(Place, Declarations, Tail) -->
    traced(Traced),
    keyword(template, At),
    !,
    expect(<),
    template_parameters(Parameters),
    unread(Traced),
    declaration(Place, Inner, []),
    { findall(template(Parameters, Declaration, At), member(Declaration, Inner), Declarations, Tail) }.
declaration(Place, Declarations, Tail) -->
    simple_declaration(Place, Found, []),
    (   { Found = [function(_, _, _, Body, _, _)], compound(Body) }
    ->  []
    ;   expect(;)
    ),
    { append(Found, Tail, Declarations) }.

traced([Token]) --> [Token], { Token = t(keyword, $, _, _) }, !.
traced([]) --> [].

unread(Front, Tokens0, Tokens) :-
    append(Front, Tokens0, Tokens).

closing_brace --> peek(end, _), !.     % The namespace goes on after these tokens.
closing_brace --> expect('}').

namespace(_, _, Declarations, Tail) -->
    punct('{'),
    !,
    declarations(outer, Declarations, Tail),
    closing_brace.
namespace(Inline, At, [namespace(Name, Inner, At)|Rest], Tail) -->
    identifier(Name, _),
    (   punct(::)
    ->  namespace(false, At, Inner, [])
    ;   peek(punct, '{'),
        namespace(false, At, Inner, [])
    ),
    { Inline == true -> Rest = [using_namespace(Name, At)|Tail] ; Rest = Tail }.

template_parameters([]) --> punct(>), !.
template_parameters([Parameter|Parameters]) -->
    required(template_parameter(Parameter), "a template parameter"),
    (   punct(',')
    ->  template_parameters(Parameters)
    ;   required(closing_angle, "'>'"),
        { Parameters = [] }
    ).

template_parameter(typename(Name, Default)) -->
    (   ( keyword(typename) ; keyword(class) )
    ->  []
    ;   identifier(std, _), punct(::), identifier(Concept, _),
        { memberchk(Concept, [integral, floating_point, signed_integral, unsigned_integral]) }
    ),
    !,
    identifier(Name, _),
    (   punct(=)
    ->  type_id(Default)
    ;   { Default = none }
    ).
template_parameter(variable(Name, Type, Default, [], At)) -->
    specifiers(Type, _, [], []),
    identifier(Name, At),
    (   punct(=)
    ->  { precedence(<<, Shift) },
        operators_above(Shift, Default)
    ;   { Default = none }
    ).

simple_declaration(_, Tail, Tail) -->
    keyword(static_assert),
    !,
    bracketed(_).
simple_declaration(_, [namespace_alias(Name, Target, At)|Tail], Tail) -->
    keyword(namespace, At),
    !,
    identifier(Name, _),
    expect(=),
    qualified_name(type, Target, _).
simple_declaration(_, Declarations, Tail) -->
    keyword(using, At),
    !,
    using(At, Declarations, Tail).
simple_declaration(Place, [Function|Tail], Tail) -->
    special_member(Place, Function),
    !.
simple_declaration(Place, Declarations, Tail) -->
    specifiers(Base, Specifiers, Declarations, Rest),
    { Base \== none },
    (   peek(punct, ;)
    ->  { anonymous_member(Place, Base, Declarations, Rest, Tail) }
    ;   declarators(Place, Base, Specifiers, Rest, Tail)
    ).

anonymous_member(record(_), named(anonymous(At), _), Declarations, _, _) :-
    nonvar(Declarations),
    Declarations = [record(_, _, _, _)|_],
    !,
    unsupported(At, "an anonymous struct or union", "give the member a name").
anonymous_member(_, _, _, Tail, Tail).

using(At, [using_namespace(Name, At)|Tail], Tail) -->
    keyword(namespace),
    !,
    qualified_name(type, Name, _).
using(_, Declarations, Tail) -->
    identifier(Name, At),
    punct(=),
    !,
    specifiers(Base, _, Declarations, [alias(Name, Type, At)|Tail]),
    declarator(Base, none, Type, _).
using(At, [using(Name, At)|Declarations], Tail) -->
    qualified_name(type, Name, _),
    (   punct(',')
    ->  using(At, Declarations, Tail)
    ;   { Declarations = Tail }
    ).

% The functions that have no result type. A constructor's name is `constructor`.
special_member(Place, Function) -->
    { Place \== local },
    function_words(Specifiers),
    here(At),
    (   punct(~)
    ->  identifier(_, _),
        { Name = destructor, Result = builtin(void) }
    ;   qualified_name(type, Written, _),
        { special_name(Place, Written, Name, Result) }
    ),
    punct('('),
    parameters(Parameters),
    function(Name, Result, Parameters, Specifiers, At, Function).

function_words([Specifier|Specifiers]) -->
    keyword(Word),
    { memberchk(Word-Specifier, [ ($)-traced, inline-inline, explicit-explicit, constexpr-constexpr,
                                  virtual-virtual ])
    },
    !,
    function_words(Specifiers).
function_words([]) --> [].

special_name(record(Name), Name, constructor, builtin(void)).
special_name(record(_), conversion(Type), conversion(Type), Type).
special_name(outer, scoped(Name, Name), scoped(Name, constructor), builtin(void)).

declarators(local, Base, Specifiers, [variable(Whole, Type, Initialiser, Specifiers, At)|Parts], Tail) -->
    binding_names(Base, Whole, Type, At, Parts, Tail),
    !,
    initialiser(Initialiser).
declarators(Place, Base, Specifiers0, [Declaration|Declarations], Tail) -->
    declarator(Base, Name, Type, At),
    (   { Name \== none }
    ->  []
    ;   expected("a name")
    ),
    attributes(Specifiers, Specifiers0),
    declared(Place, Name, Type, Specifiers, At, Declaration),
    (   punct(',')
    ->  declarators(Place, Base, Specifiers0, Declarations, Tail)
    ;   { Declarations = Tail }
    ).

%!  binding_names(+Base, -Whole, -Type, -Location, -Parts:list, ?Tail)// is semidet.
%
%   The `[a, b]` of a structured binding. Parts declare the names as references
%   into the variable Whole, of Type.
binding_names(Base, hidden(Role), Type, At, Parts, Tail) -->
    (   punct(&)
    ->  { Type = reference(Base) }
    ;   punct(&&)
    ->  { Type = reference(const(Base)) }
    ;   { Type = Base }
    ),
    punct('[', At),
    peek(_, First),
    { atom_concat(binding_of_, First, Role) },
    bound_names(id(hidden(Role), At), 0, Parts, Tail).

bound_names(Whole, Position, [variable(Name, reference(builtin(auto)), Part, [], At)|Parts], Tail) -->
    identifier(Name, At),
    { Part = member(Whole, position(Position), At), Next is Position + 1 },
    (   punct(',')
    ->  bound_names(Whole, Next, Parts, Tail)
    ;   punct(']'),
        { Parts = Tail }
    ).

declared(_, Name, Type, Specifiers, At, alias(Name, Type, At)) -->
    { memberchk(typedef, Specifiers) },
    !.
declared(Place, Name, Type, Specifiers, At, Function) -->
    { Place \== local },
    punct('('),
    parameters(Parameters),
    \+ looks_like_arguments(Place, Parameters, Type),
    !,
    function(Name, Type, Parameters, Specifiers, At, Function).
declared(record(_), Name, Type, Specifiers, At, variable(Name, Type, none, [bit_field|Specifiers], At)) -->
    punct(:),
    !,
    assignment(_).
declared(_, Name, Type, Specifiers, At, variable(Name, Type, Initialiser, Specifiers, At)) -->
    initialiser(Initialiser).

% `const T x(a, b);` defines a constant, though it could declare a function.
looks_like_arguments(outer, [variable(none, named(_, _), _, _, _)|_], const(_)) -->
    punct(;).

initialiser(Value) --> punct(=), !, initialiser_clause(Value).
initialiser(Value) --> braces(Value), !.
initialiser(parens(Arguments, At)) --> punct('(', At), !, arguments(Arguments).
initialiser(none) --> [].

%!  lambda_function(+Location, -Function)// is det.
%
%   What follows the captures of a lambda.
lambda_function(At, function(operator('()'), Result, Parameters, Body, Specifiers, At)) -->
    (   punct('(')
    ->  required(parameters(Parameters), "parameters")
    ;   { Parameters = [] }
    ),
    function_suffix(builtin(auto), Result, Specifiers, []),
    required(peek(punct, '{'), "'{'"),
    statement(Body).

function(Name, Result0, Parameters, Specifiers0, At,
         function(Name, Result, Parameters, Body, Specifiers, At)) -->
    function_suffix(Result0, Result, Specifiers, Specifiers0),
    function_body(Body).

function_suffix(Result0, Result, [Word|Specifiers], Tail) -->
    keyword(Word),
    { memberchk(Word, [const, noexcept, mutable, constexpr]) },
    !,
    ( peek(punct, '('), bracketed(_) -> [] ; [] ),
    function_suffix(Result0, Result, Specifiers, Tail).
function_suffix(_, Result, Specifiers, Tail) -->
    punct(->),
    !,
    required(type_id(Result), "a type"),
    attributes(Specifiers, Tail).
function_suffix(Result, Result, Specifiers, Tail) -->
    attributes(Specifiers, Tail).

function_body(defaulted) --> punct(=), keyword(default), !.
function_body(deleted) --> punct(=), [_], !.
function_body(Body) -->
    punct(:),
    !,
    member_initialisers(Initialisers),
    block(Block),
    { Block = unparsed(_) -> Body = Block ; Body = constructor(Initialisers, Block) }.
function_body(Body) --> peek(punct, '{'), !, block(Body).
function_body(none) --> [].

block(Body, Tokens0, Tokens) :-
    catch(statement(Body, Tokens0, Tokens),
          syntax(At, Message, Notes),
          ( Body = unparsed(syntax(At, Message, Notes)),
            bracketed(_, Tokens0, Tokens)
          )).

member_initialisers([Name-Initialiser|Initialisers]) -->
    required(identifier(Name, _), "a member's name"),
    required(( initialiser(Initialiser), { Initialiser \== none } ), "'('"),
    (   punct(',')
    ->  member_initialisers(Initialisers)
    ;   { Initialisers = [] }
    ).

%!  tagged_type(+Keyword:atom, +Location, -Name, -Definitions:list, ?Tail)// is det.
%
%   What follows `struct`, `class`, `union` or `enum`.
tagged_type(enum, At, Name, Definitions, Tail) -->
    !,
    (   ( keyword(class) ; keyword(struct) )
    ->  { Scoped = true }
    ;   { Scoped = false }
    ),
    tag(At, Name),
    (   punct(:)
    ->  required(type_id(Underlying), "a type")
    ;   { Underlying = none }
    ),
    (   punct('{')
    ->  enumerators(Enumerators),
        { Definitions = [enum(Name, Scoped, Underlying, Enumerators, At)|Tail] }
    ;   { Definitions = Tail }
    ).
tagged_type(Keyword, At, Name, Definitions, Tail) -->
    attributes(Specifiers, After),
    tag(At, Name),
    ( identifier(final, _) -> [] ; [] ),
    (   punct(:, Colon)
    ->  { unsupported(Colon, "a class with a base class", "make the base a member") }
    ;   punct('{')
    ->  declarations(record(Name), Members, []),
        expect('}'),
        attributes(After, [Keyword]),
        { Definitions = [record(Name, Members, Specifiers, At)|Tail] }
    ;   { Definitions = Tail }
    ).

tag(_, Name) --> qualified_name(type, Name, _), !.
tag(At, anonymous(At)) --> [].

enumerators([]) --> punct('}'), !.
enumerators([enumerator(Name, Value, At)|Enumerators]) -->
    required(identifier(Name, At), "a name"),
    attributes(_, []),
    (   punct(=)
    ->  assignment(Value)
    ;   { Value = none }
    ),
    (   punct(',')
    ->  enumerators(Enumerators)
    ;   expect('}'),
        { Enumerators = [] }
    ).
