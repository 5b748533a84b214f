:- module(gpupp_device_skim,
          [ skim/1,                     % +Span
            is_skimmed/1,               % +Span
            reaches/4,                  % ?File, ?Begin, ?End, ?What
            looks_declared/4,           % ?Name, ?File, ?Location, ?What
            looks_defined/3             % ?Name, ?File, ?Location
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module(library(gpupp)).
:- use_module('../c/tokens', [bracketed//1]).

/** <module> A quick look at a file of plain C++

A file is skimmed once, for braces, namespaces, `using` and things that look
declared. Nothing else of it is understood. File is a file's first location.
*/

%!  reaches(?File, ?Begin, ?End, ?What) is nondet.
%
%   What holds from Begin to End: namespace(Names), class(Name), using(Declaration),
%   lambda(Name), or block(Begin) for a common block in a function.

%!  looks_declared(?Name, ?File, ?Location, ?What) is nondet.
%
%   What is function(Arity) outside classes, and also numeric(Arity) if it takes
%   only numbers; `inside` for a member function or a lambda, and also
%   member_of(Class); `constant`; `other` for a name in capitals; or `included`
%   for the last part of a header's path.

%!  looks_defined(?Name, ?File, ?Location) is nondet.
%
%   A `#define`, active or not.
:- dynamic skimmed/1, reaches/4, looks_declared/4, looks_defined/3.

%!  is_skimmed(+Span:list) is semidet.
is_skimmed([File, _]) :-
    skimmed(File).

%!  skim(+Span:list) is det.
%
%   Span is a whole file.
skim([File, _]) :-
    skimmed(File),
    !.
skim([File, End]) :-
    lazy_source_tokens([File, End], Tokens),
    skim(Tokens, none, File-End, [brace(namespace, [])]),
    assertz(skimmed(File)).

% Each open brace is brace(Kind, Pending), with what lasts until it closes.
skim([], _, File-End, Braces) :-
    forall(member(Brace, Braces), close_brace(Brace, File, End)).
skim([Token|Tokens0], Previous, Span, Braces0) :-
    (   Token = t(Kind, Text, At, _),
        step(Text, Kind, At, Previous, Span, Braces0, Braces, Tokens0, Tokens)
    ->  skim(Tokens, Token, Span, Braces)
    ;   Token = directive(Line, At, _),
        directive(Line, At, Span, Braces0, Braces)
    ->  skim(Tokens0, Token, Span, Braces)
    ;   skim(Tokens0, Token, Span, Braces0)
    ).

directive([t(_, include, _, _)|Line], At, File-_, Braces, Braces) :-
    findall(Text, member(t(_, Text, _, _), Line), Texts),
    atomic_list_concat(Texts, Bracketed),
    sub_atom(Bracketed, 1, _, 1, Path),
    file_base_name(Path, Base),
    assertz(looks_declared(Base, File, At, included)).
directive([t(_, define, _, _), t(name, Name, At, _)|_], _, File-_, Braces, Braces) :-
    assertz(looks_defined(Name, File, At)).
directive([t(_, pragma, _, _), t(_, plan, _, _), t(_, common, _, _), t(_, begin, _, _)], At, _,
          [brace(other, Pending)|Braces], [brace(other, [At-block(At)|Pending])|Braces]).

step('{', punct, _, Previous, _, Braces, [brace(Kind, [])|Braces]) -->
    { Previous = t(string, _, _, _) -> Kind = namespace ; Kind = other }.
step(enum, name, _, _, _, Braces, [brace(enum, [])|Braces]) -->
    before_brace(_).
step(Key, name, _, _, _, Braces, [brace(class(Name), [At-class(Name)])|Braces]) -->
    { Key == struct ; Key == class },
    [t(name, Name, _, _)],
    before_brace(At).
step(::, punct, _, t(name, Class, _, _), File-Last, Braces, Braces, Tokens, Tokens) :-
    Braces = [brace(namespace, _)|_],
    Tokens = [t(name, _, _, _)|Rest],
    Rest = [t(punct, '(', _, _)|_],
    phrase(( bracketed(_), before_brace(Begin) ), Rest, Body),
    bracketed(_, [t(punct, '{', Begin, Begin)|Body], After),
    ( After = [Next|_] -> once(( Next = t(_, _, End, _) ; Next = directive(_, End, _) )) ; End = Last ),
    assertz(reaches(File, Begin, End, class(Class))).
step(auto, name, At, _, _, [brace(other, Pending)|Braces], [brace(other, [At-lambda(Name)|Pending])|Braces],
     Tokens, Tokens) :-
    Tokens = [t(name, Name, _, _), t(punct, =, _, _), t(punct, '[', _, _)|_].
step(Word, name, _, _, File-_, Braces, Braces, Tokens, Tokens) :-
    starts_declaration(Word),
    !,
    ( memberchk(Word, [const, constexpr]) -> What = constant ; What = other ),
    declarators(What, File, Tokens).
step(namespace, name, At, _, _, [brace(Kind, Pending)|Braces], [brace(Kind, [At-using(Alias)|Pending])|Braces]) -->
    [t(name, Name, _, _), t(punct, =, _, _)],
    path([First|Rest]),
    { foldl(scoped, Rest, First, Target), Alias = namespace_alias(Name, Target, At) }.
step('}', punct, At, _, File-_, [Brace, Outer|Braces], [Outer|Braces]) -->
    { close_brace(Brace, File, At) }.
step(namespace, name, At, Previous, _, Braces, [brace(namespace, [At-namespace(Names)])|Braces]) -->
    path(Written),
    [t(punct, '{', _, _)],
    { Previous = t(_, inline, _, _) -> Names = [] ; Names = Written }.
step(using, name, At, _, _, [brace(Kind, Pending)|Braces], [brace(Kind, [At-using(Using)|Pending])|Braces]) -->
    (   [t(name, namespace, _, _)]
    ->  { Using = using_namespace(Name, At) }
    ;   { Using = using(Name, At) }
    ),
    path([First|Rest]),
    [t(punct, ;, _, _)],
    { foldl(scoped, Rest, First, Name) }.
step(Name, name, At, Previous, File-_, Braces, Braces, Tokens, Tokens) :-
    Tokens = [t(punct, After, _, _)|_],
    Braces = [brace(Kind, _)|_],
    declaration(After, Previous, Name, Kind, What),
    ( What = function(Arity) -> defined_arity(Tokens, Arity, Parameters) ; true ),
    assertz(looks_declared(Name, File, At, What)),
    (   integer(Arity), takes_numbers(Parameters)
    ->  assertz(looks_declared(Name, File, At, numeric(Arity)))
    ;   What == inside, Kind = class(Class)
    ->  assertz(looks_declared(Name, File, At, member_of(Class)))
    ;   true
    ).

starts_declaration(const).
starts_declaration(constexpr).
starts_declaration(auto).
starts_declaration(size_t).
starts_declaration(Word) :- is_number_word(Word).

is_number_word(int).
is_number_word(long).
is_number_word(short).
is_number_word(unsigned).
is_number_word(char).
is_number_word(bool).
is_number_word(float).
is_number_word(double).

% Notes the names that a declaration gives, from any of its first words on.
declarators(What, File, Tokens0) :-
    (   declarator(Name, At, Next, Tokens0, Tokens1)
    ->  (   What == constant, memberchk(Next, [=, '{'])
        ->  assertz(looks_declared(Name, File, At, constant))
        ;   upcase_atom(Name, Name)
        ->  assertz(looks_declared(Name, File, At, other))
        ;   true
        ),
        ( next_declarator(Tokens1, Tokens) -> declarators(What, File, Tokens) ; true )
    ;   true
    ).

declarator(Name, At, Next, [t(Kind, Text, Begin, _)|Tokens0], Tokens) :-
    (   Kind == name,
        Tokens0 = [t(punct, Next, _, _)|_],
        memberchk(Next, [',', ;, =, '(', ')', '[', '{', :])
    ->  Name-At-Tokens = Text-Begin-Tokens0
    ;   ( Kind == name ; memberchk(Text, [*, &, ::]) )
    ->  declarator(Name, At, Next, Tokens0, Tokens)
    ).

% A parameter list is left to its own type words, and so is a function's body.
next_declarator --> [t(punct, ',', _, _)], !, \+ ( [t(name, _, _, _), t(name, _, _, _)] ).
next_declarator --> [t(punct, '(', _, _), t(punct, ')', _, _)], !, next_declarator.
next_declarator --> bracketed(_), !, \+ [t(name, _, _, _)], \+ [t(punct, '{', _, _)], next_declarator.
next_declarator --> [t(_, Text, _, _)], { \+ memberchk(Text, [;, ')', '}', <, >]) }, next_declarator.

takes_numbers([t(_, First, _, _)|Tokens]) :-
    (   First == const
    ->  takes_numbers(Tokens)
    ;   is_number_word(First),
        \+ memberchk(t(punct, *, _, _), Tokens),
        ( append(_, [t(punct, ',', _, _)|Rest], Tokens) -> takes_numbers(Rest) ; true )
    ).

defined_arity(Tokens, Arity, Parameters) :-
    (   bracketed(Parameters, Tokens, [t(_, Next, _, _)|_]),
        Next \== (;)
    ->  findall(comma, member(t(punct, ',', _, _), Parameters), Commas),
        length([last|Commas], Arity)
    ;   Arity = none
    ).

declaration('(', t(name, Type, _, _), _, Kind, What) :-
    !,
    \+ is_operator_word(Type),
    ( Kind == namespace -> What = function(_) ; What = inside ).
declaration(=, t(name, auto, _, _), _, other, inside) :-
    !.
declaration(After, Previous, Name, Kind, other) :-
    upcase_atom(Name, Name),
    (   (   Kind == enum, memberchk(Previous, [t(_, ',', _, _), t(_, enum, _, _)])
        ;   memberchk(After, [=, '[', '.', ->, '(', '{'])
        ;   After == (;), Previous = t(_, ',', _, _)
        )
    ->  true
    ;   Previous = t(name, Type, _, _)
    ->  \+ is_operator_word(Type)
    ).

is_operator_word(Word) :-
    memberchk(Word, [return, case, else, do, sizeof, and, or, not]).

before_brace(At) --> [t(punct, '{', At, _)], !.
before_brace(At) --> [t(Kind, Text, _, _)], { Kind == name ; Text == (:) ; Text == (::) }, !, before_brace(At).

path([Name|Names]) -->
    ( [t(punct, ::, _, _)] -> [] ; [] ),
    [t(name, Name, _, _)],
    !,
    path(Names).
path([]) --> [].

scoped(Name, Scope, scoped(Scope, Name)).

close_brace(brace(_, Pending), File, End) :-
    reverse(Pending, InOrder),
    forall(member(Begin-What, InOrder), assertz(reaches(File, Begin, End, What))).
