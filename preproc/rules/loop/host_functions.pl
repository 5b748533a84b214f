:- module(gpupp_loop_host_functions,
          [ called_code/3,              % +Tokens, -Function, -Code
            returned_by/3               % +Function, +Location, -Tokens
          ]).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(gpupp), [lazy_source_tokens/2]).
:- use_module(words).

/** <module> A look into the functions that a header calls

They are any C++, so this goes by tokens, and only where it can be sure enough:
a function, or a named lambda that captures by reference, which the loop's own
file defines once.
*/

%!  indexed_file(?Begin:integer) is nondet.
%   The file that starts at Begin has been read.
%!  definition(?Name:atom, ?File:integer, ?Function:pair) is nondet.
%   Function is Parameters-Body, the tokens of a function in File.
:- dynamic indexed_file/1, definition/3.

%!  called_code(+Tokens:list, -Function:atom, -Code:list) is nondet.
%
%   Tokens call Function, directly or not. Code is its tokens, without the names
%   that it declares for itself.
called_code(Tokens, Function, Code) :-
    callees(Tokens, Callees),
    Callees \== [],
    tokens_at(Tokens, At),
    index_file_around(At, File),
    reached(Callees, File, [], Function, Code).

%!  returned_by(+Function:atom, +Location:integer, -Tokens:list) is semidet.
%
%   The body of Function, in the file around Location, is `return Tokens;`.
returned_by(Function, At, Tokens) :-
    index_file_around(At, File),
    findall(Body, definition(Function, File, _-Body), [Only]),
    split_at(;, Only, [[t(name, return, _, _)|Tokens], []]),
    \+ memberchk(directive(_, _, _), Tokens).

index_file_around(At, File) :-
    file_around(At, [File, End]),
    (   indexed_file(File)
    ->  true
    ;   assertz(indexed_file(File)),
        forall(defines([File, End], Name, Definition), assertz(definition(Name, File, Definition)))
    ).

callees(Tokens, Names) :-
    findall(Name,
            ( append(_, [Before, t(name, Name, _, _), t(punct, '(', _, _)|_], [none|Tokens]),
              \+ ( Before = t(_, Access, _, _), memberchk(Access, ['.', ->]) )
            ),
            Names).

reached([Name|Names], File, Seen, Function, Code) :-
    (   \+ memberchk(Name, Seen),
        findall(Each, definition(Name, File, Each), [Parameters-Body])
    ->  append(Parameters, Body, Both),
        exclude(is_directive, Both, Tokens),
        (   Function = Name,
            findall(Own, declares(Tokens, Own), Locals),
            exclude(is_among(Locals), Tokens, Code)
        ;   callees(Tokens, More),
            append(More, Names, Next),
            reached(Next, File, [Name|Seen], Function, Code)
        )
    ;   reached(Names, File, Seen, Function, Code)
    ).

is_among(Names, t(name, Name, _, _)) :-
    memberchk(Name, Names).

defines(Span, Name, Parameters-Body) :-
    lazy_source_tokens(Span, Tokens),
    append(_, [t(name, Name, _, _)|Rest], Tokens),
    \+ memberchk(Name, [if, for, while, switch, catch, constexpr]),
    phrase(function(Parameters, Body), Rest, _).

is_directive(directive(_, _, _)).

function(Parameters, Body) -->
    (   word(=)
    ->  group('[', [t(_, &, _, _)|_]),
        ( group('(', Parameters) -> [] ; { Parameters = [] } )
    ;   group('(', Parameters)
    ),
    specifiers,
    group('{', Body).

specifiers -->
    (   word(Word),
        { memberchk(Word, [const, noexcept, mutable]) }
    ->  specifiers
    ;   []
    ).

% In doubt, a name is the function's own.
declares(Tokens, Name) :-
    append(_, [t(Kind, Before, _, _), t(name, Name, _, _)|_], Tokens),
    (   Kind == name
    ->  \+ memberchk(Before, [return, else, do, not, and, or])
    ;   memberchk(Before, [*, &, >, ','])
    ).
