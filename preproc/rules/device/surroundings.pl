:- module(gpupp_device_surroundings,
          [ surroundings/2,             % +Location, -Levels
            declared_in_input/2,        % +Name, -Location
            declares_function/4,        % +Location, +Name, -Where, -Arity
            is_declared_inside/1,       % +Name
            precedes/2,                 % +Location1, +Location2
            surely_visible/2            % +Declaration, +Use
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module(library(gpupp)).
:- use_module('../c/tokens', [bracketed//1]).

/** <module> What the plain C++ around a block or a loop says about names

A file is skimmed once, for braces, namespaces, `using` and things that look
declared. Nothing else of it is understood.
*/

%   These cache the skimming; File is the first location of a file.
:- dynamic
    skimmed/1,                          % File
    reaches/4,                          % File, Begin, End, namespace(Names) | using(Declaration)
    looks_declared/4.                   % Name, File, Location, function(Arity) | inside | other

%!  surroundings(+Location:integer, -Levels:list) is det.
%
%   Levels are in force at Location, in source order: namespace(Name) for each
%   namespace around it, and using/2 and using_namespace/2 as in the syntax tree.
surroundings(At, Levels) :-
    (   file_of(At, Span)
    ->  skim(Span),
        Span = [File, _],
        findall(Begin-Level, level(File, At, Begin, Level), Found),
        keysort(Found, Sorted),
        findall(Level, member(_-Level, Sorted), Levels)
    ;   Levels = []
    ).

level(File, At, Begin, Level) :-
    reaches(File, Begin, End, What),
    Begin < At,
    At < End,
    (   What = namespace(Names)
    ->  member(Name, Names),
        Level = namespace(Name)
    ;   What = using(Level)
    ).

%!  declared_in_input(+Name:atom, -Location:integer) is semidet.
declared_in_input(Name, At) :-
    input_spans(Spans),
    member(Span, Spans),
    source_text(Span, Text),
    once(sub_string(Text, _, _, _, Name)),
    skim(Span),
    Span = [File, _],
    looks_declared(Name, File, At, _),
    !.

%!  declares_function(+Location:integer, +Name:atom, -Where:integer, -Arity) is nondet.
%
%   The file of Location declares a function Name before it, outside any
%   class. Arity counts the parameters of a definition, and is `none` otherwise.
declares_function(At, Name, Where, Arity) :-
    looks_declared(Name, File, Where, function(Arity)),
    Where < At,
    file_of(At, [File, _]),
    \+ ( reaches(File, Begin, End, namespace(_)), Begin < Where, Where < End, End < At ).

%!  is_declared_inside(+Name:atom) is semidet.
%
%   A file with a block or a loop has a member function or a lambda Name.
is_declared_inside(Name) :-
    looks_declared(Name, _, _, inside),
    !.

%!  precedes(+Location1:integer, +Location2:integer) is semidet.
%
%   Both are in one file, in this order.
precedes(First, Second) :-
    First < Second,
    source_position(First, File, _, _),
    source_position(Second, File, _, _).

%!  surely_visible(+Declaration:integer, +Use:integer) is semidet.
%
%   The compiler meets Declaration first, provided that files include headers
%   before their own code.
surely_visible(Declaration, Use) :-
    (   precedes(Declaration, Use)
    ->  true
    ;   input_spans([Main|_]),
        \+ file_of(Declaration, Main),
        ( file_of(Use, Main) -> true ; Declaration < Use )
    ).

file_of(At, Span) :-
    input_spans(Spans),
    member(Span, Spans),
    Span = [Begin, End],
    between(Begin, End, At),
    !.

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
    ;   skim(Tokens0, Token, Span, Braces0)
    ).

step('{', punct, _, Previous, _, Braces, [brace(Kind, [])|Braces]) -->
    { Previous = t(string, _, _, _) -> Kind = namespace ; Kind = other }.
step(enum, name, _, _, _, Braces, [brace(enum, [])|Braces]) -->
    before_brace.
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
    ( What = function(Arity) -> defined_arity(Tokens, Arity) ; true ),
    assertz(looks_declared(Name, File, At, What)).

defined_arity(Tokens, Arity) :-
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
    (   ( Kind == enum ; memberchk(After, [=, '[', '.', ->]) ; After == (;), Previous = t(_, ',', _, _) )
    ->  true
    ;   Previous = t(name, Type, _, _)
    ->  \+ is_operator_word(Type)
    ).

is_operator_word(Word) :-
    memberchk(Word, [return, case, else, do, sizeof, and, or, not]).

before_brace --> [t(punct, '{', _, _)], !.
before_brace --> [t(Kind, Text, _, _)], { Kind == name ; Text == (:) ; Text == (::) }, !, before_brace.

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
