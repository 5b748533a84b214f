:- module(gpupp_body_macros,
          [ check_body_end/1,           % +Span
            function_names/2            % +Span, -Names
          ]).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(ordsets), [ord_intersection/3, ord_union/4]).
:- use_module(library(gpupp)).
:- use_module(macros).
:- use_module(words).

/** <module> What macros hide in a body
*/

%!  function_names(+Span:list, -Names:list(atom)) is det.
%
%   Of `__func__` and `__FUNCTION__`, those that the body may expand to.
function_names(Span, Names) :-
    source_tokens(Span, Tokens),
    Span = [At, _],
    reached_words(Tokens, At, [], Words),
    ord_intersection(['__FUNCTION__', '__func__'], Words, Names).

reached_words(Tokens, At, Known, Words) :-
    findall(Word, member(t(name, Word, _, _), Tokens), Found),
    sort(Found, Sorted),
    ord_union(Known, Sorted, All, New),
    findall(Token, ( member(Word, New), macro_at(At, Word, macro(_, Replacement)), member(Token, Replacement) ), Further),
    ( Further == [] -> Words = All ; reached_words(Further, At, All, Words) ).

%!  check_body_end(+Span:list) is det.
%
%   The scanner does not see what a function-like macro stands for. After one that is a whole statement, it would
%   take the next statement for a part of the body.
check_body_end(Span) :-
    lazy_source_tokens(Span, Tokens),
    (   Tokens \= [t(_, '{', _, _)|_],
        \+ ( member(directive([t(_, Word, _, _)|_], _, _), Tokens), memberchk(Word, [else, elif]) ),
        exclude(is_directive, Tokens, Code),
        statement_macro(Code, [], t(_, Name, At, _))
    ->  source_error(At, "the macro '~w' ends this gpu loop's body, which gpupp cannot see"-[Name], ["write ';' after it"])
    ;   true
    ).

is_directive(directive(_, _, _)).

% Followers may come after a statement within the body.
statement_macro([Token|Tokens], Followers, Macro) :-
    (   Token = t(name, _, _, _),
        phrase(group('(', _), Tokens, Rest),
        Rest = [t(_, Next, _, _)|_],
        \+ memberchk(Next, [;, else|Followers]),
        once(append(Call, Rest, [Token|Tokens])),
        expand_macros(Call, Expansion),
        is_statement(Expansion)
    ->  Macro = Token
    ;   member(Opener, ['(', '[', '{']),
        phrase(group(Opener, _), [Token|Tokens], Rest)
    ->  statement_macro(Rest, Followers, Macro)
    ;   Token = t(_, do, _, _)
    ->  statement_macro(Tokens, [while], Macro)
    ;   statement_macro(Tokens, Followers, Macro)
    ).

is_statement(Tokens) :-
    last(Tokens, t(_, Last, _, _)),
    (   Last == (;)
    ;   Last == '}',
        Tokens = [t(_, First, _, _)|_],
        memberchk(First, ['{', if, for, while, switch])
    ).
