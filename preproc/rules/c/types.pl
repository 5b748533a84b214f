:- module(gpupp_c_types,
          [ qualified_name//3,          % +Context, -Name, -Kind
            closing_angle//0,
            simple_type//1,             % -Type
            specifiers//4,              % -Type, -Specifiers, -Definitions, ?Tail
            attributes//2,              % -Specifiers, ?Tail
            declarator//4,              % +Base, -Name, -Type, -Location
            type_id//1,                 % -Type
            tentative_type//2,          % -Type, -Certainty
            parameter//1,               % -Variable
            parameters//1,              % -Variables
            starts_specifiers/1         % +Keyword
          ]).
:- use_module(library(apply), [foldl/4, partition/4]).
:- use_module(library(lists), [selectchk/3]).
:- use_module(tokens).
:- use_module(expressions).
:- use_module(declarations).

/** <module> The grammar of names, types and declarators
*/

%!  qualified_name(+Context:oneof([type,expression]), -Name, -Kind:atom)// is semidet.
%
%   Kind is that of the last identifier's token, but `instance` for one of
%   a template. In an expression, `<` opens arguments only after a name that
%   is known as a template.
qualified_name(Context, Name, Kind) -->
    (   punct(::)
    ->  component(Context, within(''), Name, Kind)
    ;   component(Context, first, Name, Kind)
    ).

component(Context, Scope, Name, Kind) -->
    peek(Kind0, _),
    identifier(Identifier, _),
    { in_scope(Scope, Identifier, Name0) },
    (   punct(<),
        { takes_arguments(Context, Kind0, Name0) },
        template_arguments(Arguments),
        ( { is_function_template(Name0) } -> peek(punct, '(') ; [] )
    ->  { Name1 = instance(Name0, Arguments), Kind1 = instance }
    ;   { Name1 = Name0, Kind1 = Kind0 }
    ),
    (   punct(::),
        component(Context, within(Name1), Name, Kind)
    ->  []
    ;   { Name = Name1, Kind = Kind1 }
    ).
component(_, Scope, Name, name) -->
    keyword(operator),
    operator_name(Operator),
    !,
    { in_scope(Scope, Operator, Name) }.

in_scope(first, Name, Name).
in_scope(within(Scope), Name, scoped(Scope, Name)).

takes_arguments(type, _, _) :- !.
takes_arguments(_, template, _) :- !.
takes_arguments(_, _, scoped(Scope, _)) :- memberchk(Scope, [std, scoped('', std), gpupp]), !.
takes_arguments(_, _, scoped(_, Name)) :- atom(Name), sub_atom(Name, _, _, 0, '_v'), !.
takes_arguments(_, _, Name) :- memberchk(Name, [numeric_limits, is_same, array, vector, pair, complex]), !.
takes_arguments(_, _, Name) :- is_function_template(Name).

% Those of std, whose names people also give to variables.
is_function_template(Name) :-
    memberchk(Name, [min, max, clamp, bit_cast]).

operator_name(operator('()')) --> punct('('), punct(')').
operator_name(operator('[]')) --> punct('['), punct(']').
operator_name(operator(Operator)) --> punct(Operator).
operator_name(conversion(Type)) --> specifiers(Type, _, [], []).

template_arguments([Argument|Arguments]) -->
    (   tentative_type(Type, certain),
        peek(punct, Next),
        { memberchk(Next, [',', >, >>]) }
    ->  { Argument = type(Type) }
    ;   \+ closing_angle,
        { precedence(<<, Shift) },
        operators_above(Shift, Argument)
    ),
    (   punct(',')
    ->  template_arguments(Arguments)
    ;   closing_angle,
        { Arguments = [] }
    ),
    !.
template_arguments([]) --> closing_angle.

%!  closing_angle// is semidet.
%
%   A `>`, which may be the first half of a `>>`.
closing_angle --> punct(>), !.
closing_angle, [t(punct, >, At, End)] --> [t(punct, >>, At, End)].

%!  starts_specifiers(+Keyword:atom) is semidet.
starts_specifiers(Word) :-
    word_class(Word, _),
    !.

word_class(void, builtin).
word_class(bool, builtin).
word_class(char, builtin).
word_class(short, builtin).
word_class(int, builtin).
word_class(long, builtin).
word_class(signed, builtin).
word_class(unsigned, builtin).
word_class(float, builtin).
word_class(double, builtin).
word_class(auto, builtin).
word_class(const, specifier).
word_class(volatile, specifier).
word_class('__global', specifier).
word_class(static, specifier).
word_class(extern, specifier).
word_class(inline, specifier).
word_class(constexpr, specifier).
word_class(consteval, specifier).
word_class(typedef, specifier).
word_class(typename, specifier).
word_class(register, specifier).
word_class(mutable, specifier).
word_class(thread_local, specifier).
word_class(explicit, specifier).
word_class(friend, specifier).
word_class(virtual, specifier).
word_class($, specifier).
word_class(struct, tag).
word_class(class, tag).
word_class(union, tag).
word_class(enum, tag).
word_class(decltype, decltype).
word_class(alignas, attribute).
word_class('__attribute__', attribute).

%!  simple_type(-Type)// is semidet.
%
%   A type of one keyword, as in a functional cast.
simple_type(Type) -->
    keyword(Word),
    (   { word_class(Word, builtin) }
    ->  { builtin_type([Word], Type) }
    ;   { Word == decltype }
    ->  decltype(Type)
    ).

decltype(Type) -->
    expect('('),
    (   keyword(auto)
    ->  { Type = reference(builtin(auto)) }
    ;   expression(Expression),
        { Type = decltype(Expression) }
    ),
    expect(')').

%!  specifiers(-Type, -Specifiers:list, -Definitions:list, ?Tail)// is semidet.
%
%   The words before a declarator. Definitions are the structs and enums that
%   they define on the way. Type is `none` before a constructor's name.
specifiers(Type, Specifiers, Definitions, Tail) -->
    words(none, Base0, Words, Definitions, Tail),
    {   Base0 = builtins(Builtins)
    ->  builtin_type(Builtins, Base)
    ;   Base = Base0
    },
    { partition(is_qualifier, Words, Qualifiers, Specifiers),
      foldl(qualify, Qualifiers, Base, Type)
    }.

words(Base0, Base, Words, Definitions, Tail) -->
    keyword(Word, At),
    { word_class(Word, Class), Class \== attribute },
    !,
    word(Class, Word, At, Base0, Base1, Words, Words1, Definitions, Definitions1),
    words(Base1, Base, Words1, Definitions1, Tail).
words(Base0, Base, Words, Definitions, Tail) -->
    attribute(Words, Words1),
    !,
    words(Base0, Base, Words1, Definitions, Tail).
words(none, Base, Words, Definitions, Tail) -->
    here(At),
    qualified_name(type, Name, _),
    { \+ names_operator(Name) },
    !,
    words(named(Name, At), Base, Words, Definitions, Tail).
words(Base, Base, [], Tail, Tail) --> [].

names_operator(scoped(_, Name)) :- !, names_operator(Name).
names_operator(operator(_)).
names_operator(conversion(_)).

word(builtin, Word, _, Base0, builtins([Word|Builtins]), Words, Words, Tail, Tail) -->
    { Base0 == none -> Builtins = [] ; Base0 = builtins(Builtins) }.
word(specifier, Word, _, Base, Base, [Specifier|Words], Words, Tail, Tail) -->
    { Word == ($) -> Specifier = traced ; Specifier = Word }.
word(tag, Word, At, none, named(Name, At), Words, Words, Definitions, Tail) -->
    tagged_type(Word, At, Name, Definitions, Tail).
word(decltype, _, _, none, Type, Words, Words, Tail, Tail) -->
    decltype(Type).

is_qualifier(const).
is_qualifier(volatile).
is_qualifier('__global').

qualify(const, Type, const(Type)).
qualify(volatile, Type, volatile(Type)).
qualify('__global', Type, global(Type)).

builtin_type(Words0, builtin(Builtin)) :-
    (   selectchk(int, Words0, Words1)
    ->  true
    ;   Words1 = Words0
    ),
    msort(Words1, Words),
    builtin(Words, Builtin),
    !.

builtin([], int).
builtin([signed], int).
builtin([unsigned], uint).
builtin([char, signed], schar).
builtin([char, unsigned], uchar).
builtin([short, signed], short).
builtin([short, unsigned], ushort).
builtin([long, signed], long).
builtin([long, unsigned], ulong).
builtin([long, long], llong).
builtin([long, long, signed], llong).
builtin([long, long, unsigned], ullong).
builtin([double, long], ldouble).
builtin([Word], Word).

%!  attributes(-Specifiers:list, ?Tail)// is det.
attributes(Specifiers, Tail) -->
    attribute(Specifiers, Rest),
    !,
    attributes(Rest, Tail).
attributes(Tail, Tail) --> [].

attribute([alignas(Operand)|Tail], Tail) -->
    keyword(alignas),
    expect('('),
    (   tentative_type(Type, certain)
    ->  { Operand = type(Type) }
    ;   assignment(Operand)
    ),
    expect(')').
attribute(Specifiers, Tail) -->
    (   keyword('__attribute__')
    ->  []
    ;   \+ \+ ( punct('['), punct('[') )
    ),
    bracketed(Tokens),
    { foldl(attribute_name, Tokens, Specifiers, Tail) }.

attribute_name(t(Kind, Name, _, _), Specifiers, Tail) :-
    (   Kind == name
    ->  Specifiers = [attribute(Name)|Tail]
    ;   Specifiers = Tail
    ).

%!  declarator(+Base, -Name, -Type, -Location)// is det.
%
%   Name is `none` for an abstract declarator. A function's parameters are
%   left for the caller, which alone can tell them from an initialiser.
declarator(Base, Name, Type, At) -->
    pointers(Base, Pointee),
    (   punct('('),
        peek(punct, Next),
        { memberchk(Next, [*, &]) },
        declarator(Inner, Name, Type, At),
        punct(')'),
        peek(punct, After),
        { memberchk(After, ['[', '(']) }
    ->  (   punct('(')
        ->  parameters(Parameters),
            { Inner = function(Pointee, Parameters) }
        ;   extents(Pointee, Inner)
        )
    ;   here(At),
        (   qualified_name(expression, Name, _)
        ->  []
        ;   punct('('), [t(name, Name, _, _)], punct(')')       % As in `int (max)(int a, int b)`.
        ->  []
        ;   { Name = none }
        ),
        extents(Pointee, Type)
    ).

pointers(Base, Type) -->
    punct(Text),
    { indirection(Text, Base, Pointer) },
    !,
    pointer_qualifiers(Pointer, Qualified),
    pointers(Qualified, Type).
pointers(Type, Type) --> [].

indirection(*, Type, pointer(Type)).
indirection(&, Type, reference(Type)).
indirection(&&, Type, reference(const(Type))).

pointer_qualifiers(Type0, Type) -->
    keyword(Word),
    (   { memberchk(Word, ['__restrict', $]) }
    ->  { Type1 = Type0 }
    ;   { qualify(Word, Type0, Type1) }
    ),
    !,
    pointer_qualifiers(Type1, Type).
pointer_qualifiers(Type, Type) --> [].

extents(Base, array(Element, Size)) -->
    punct('['),
    \+ punct('['),
    !,
    (   punct(']')
    ->  { Size = none }
    ;   expression(Size),
        expect(']')
    ),
    extents(Base, Element).
extents(Type, Type) --> [].

%!  type_id(-Type)// is semidet.
type_id(Type) -->
    specifiers(Base, _, [], []),
    { Base \== none },
    declarator(Base, none, Type, _),
    !.

%!  tentative_type(-Type, -Certainty:oneof([certain,possible]))// is semidet.
%
%   A type where an expression could stand too. It is `possible` if it is just
%   a name that is not known as a type.
tentative_type(Type, Certainty) -->
    (   peek(keyword, Word)
    ->  { starts_specifiers(Word), Certainty0 = certain },
        type_id(Type)
    ;   here(At),
        qualified_name(expression, Name, Kind),
        pointer_qualifiers(named(Name, At), Base),
        (   { Kind == name }
        ->  pointers(Base, Type),
            { Type = named(_, _) -> Certainty0 = possible ; Certainty0 = certain }
        ;   declarator(Base, none, Type, _),
            { Certainty0 = certain }
        )
    ),
    !,
    { Certainty = Certainty0 }.

%!  parameter(-Variable)// is semidet.
parameter(variable(Name, Type, Default, Specifiers, At)) -->
    specifiers(Base, Specifiers, [], []),
    { Base \== none },
    declarator(Base, Name, Type, At),
    attributes(_, []),
    (   punct(=)
    ->  initialiser_clause(Default)
    ;   { Default = none }
    ),
    !.

%!  parameters(-Variables:list)// is semidet.
%
%   What follows the `(` of a function's declarator, with its `)`.
parameters([]) --> punct(')'), !.
parameters([]) --> keyword(void), punct(')'), !.
parameters(Parameters) --> more_parameters(Parameters).

more_parameters([Parameter|Parameters]) -->
    parameter(Parameter),
    (   punct(',')
    ->  more_parameters(Parameters)
    ;   punct(')'),
        { Parameters = [] }
    ).
