:- module(gpupp_c_tokens,
          [ classify_tokens/4,          % +Tokens, +Known, -Input, ?Tail
            declared_names/2,           % +Tokens, -Known
            punct//1, punct//2,         % ?Text, -Location
            keyword//1, keyword//2,     % ?Word, -Location
            identifier//2,              % -Name, -Location
            peek//2,                    % ?Kind, ?Text
            here//1,                    % -Location
            expect//1,                  % +Punctuator
            expect_end//0,
            required//2,                % :Grammar, +What
            expected//1,                % +What
            unsupported/3,              % +Location, +What, +WayOut
            bracketed//1                % -Tokens
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [append/3, member/2, selectchk/3]).

/** <module> The grammar's terminals

Before parsing, a name becomes a `keyword`, a `type`, a `template` or stays a
`name`. Scopes play no part in that, so the grammar takes any of the last three
wherever it needs an identifier. Errors are thrown as syntax(L, Message, Notes).
*/

:- meta_predicate required(//, +, ?, ?).

%!  classify_tokens(+Tokens:list, +Known:list, -Input:list, ?Tail) is det.
classify_tokens(Tokens, Known, Input, Tail) :-
    declared_names(Tokens, Declared),
    (   selectchk(ask(Goal), Known, Listed)
    ->  findall(Found, ( member(t(name, Name, _, _), Tokens), call(Goal, Name, Found) ), Names, Listed)
    ;   Names = Known
    ),
    append(Names, Declared, All),
    empty_assoc(Empty),
    foldl(put_kind, All, Empty, Kinds),
    foldl(classify(Kinds), Tokens, Input, Tail).

put_kind(type(Name), Kinds0, Kinds) :-
    (   get_assoc(Name, Kinds0, template)
    ->  Kinds = Kinds0
    ;   put_assoc(Name, Kinds0, type, Kinds)
    ).
put_kind(template(Name), Kinds0, Kinds) :-
    put_assoc(Name, Kinds0, template, Kinds).

classify(_, t(name, Name, Begin, End), [t(keyword, $, Begin, End), t(keyword, Word, Begin, End)|Tail], Tail) :-
    atom_concat($, Word, Name),
    reserved(Word),
    !.
classify(Kinds, t(name, Name, Begin, End), [t(Kind, Text, Begin, End)|Tail], Tail) :-
    !,
    (   reserved(Name)
    ->  Kind = keyword, Text = Name
    ;   spelling(Name, Kind, Text)
    ->  true
    ;   get_assoc(Name, Kinds, Kind)
    ->  Text = Name
    ;   standard_type(Name)
    ->  Kind = type, Text = Name
    ;   Kind = name, Text = Name
    ).
classify(_, t(punct, $, Begin, End), [t(keyword, $, Begin, End)|Tail], Tail) :-
    !.
classify(_, Token, [Token|Tail], Tail).

term_expansion(reserved(Words), Clauses) :-
    findall(reserved(Word), member(Word, Words), Clauses).

reserved([ $, alignas, alignof, asm, auto, bool, break, case, catch, char, class, const,
           const_cast, consteval, constexpr, continue, decltype, default, delete, do, double,
           dynamic_cast, else, enum, explicit, extern, false, float, for, friend, goto, if,
           inline, int, long, mutable, namespace, new, noexcept, nullptr, operator, private,
           protected, public, register, reinterpret_cast, return, short, signed, sizeof, static,
           static_assert, static_cast, struct, switch, template, thread_local, throw, true, try,
           typedef, typeid, typename, union, unsigned, using, virtual, void, volatile, while,
           '__attribute__', '__restrict', '__global'
         ]).

spelling(and, punct, &&).
spelling(or, punct, '||').
spelling(not, punct, !).
spelling(xor, punct, ^).
spelling(bitand, punct, &).
spelling(bitor, punct, '|').
spelling(compl, punct, ~).
spelling(not_eq, punct, '!=').
spelling(and_eq, punct, &=).
spelling(or_eq, punct, '|=').
spelling(xor_eq, punct, ^=).
spelling('__restrict__', keyword, '__restrict').
spelling('__inline', keyword, inline).
spelling('__inline__', keyword, inline).
spelling('__typeof__', keyword, decltype).

standard_type(Name) :-
    sub_atom(Name, _, 2, 0, '_t'),
    (   memberchk(Name, [size_t, ssize_t, ptrdiff_t])
    ->  true
    ;   member(Sign, [int, uint]),
        atom_concat(Sign, Rest, Name),
        memberchk(Rest, ['8_t', '16_t', '32_t', '64_t', ptr_t, max_t])
    ->  true
    ).

%!  declared_names(+Tokens:list, -Known:list) is det.
%
%   Known has type(Name) and template(Name) for what Tokens declare.
declared_names([], []).
declared_names([t(_, Word, _, _)|Tokens], Known) :-
    (   declares(Word, Tokens, Known, Rest)
    ->  true
    ;   Known = Rest
    ),
    declared_names(Tokens, Rest).

declares(struct, Tokens) --> tag(Tokens).
declares(class, Tokens) --> tag(Tokens).
declares(union, Tokens) --> tag(Tokens).
declares(enum, Tokens) --> tag(Tokens).
declares(typename, Tokens) --> tag(Tokens).
declares(using, [t(name, Name, _, _), t(punct, =, _, _)|_]) --> [type(Name)].
declares(typedef, Tokens) --> typedef_names(Tokens).
declares(template, [t(punct, <, _, _)|Tokens]) -->
    { template_name(Tokens, 1, Name) },
    [template(Name)].

tag([t(name, Name, _, _)|_]) --> [type(Name)].

typedef_names([t(name, Name, _, _), t(punct, Next, _, _)|Tokens]) -->
    { memberchk(Next, [;, ',', '[']) },
    !,
    [type(Name)],
    typedef_names([t(punct, Next, _, _)|Tokens]).
typedef_names(Tokens) -->
    { bracketed(_, Tokens, Rest) },
    !,
    typedef_names(Rest).
typedef_names([t(_, Text, _, _)|Tokens]) -->
    { Text \== (;) },
    !,
    typedef_names(Tokens).
typedef_names(_) --> [].

template_name([t(name, Name, _, _), t(punct, Next, _, _)|_], 0, Name) :-
    memberchk(Next, ['(', '{', =, ;, :]),
    !.
template_name([t(_, Text, _, _)|Tokens], Depth0, Name) :-
    Text \== (;),
    (   Text == (<) -> Depth is Depth0 + 1
    ;   Text == (>) -> Depth is Depth0 - 1
    ;   Text == (>>) -> Depth is Depth0 - 2
    ;   Depth = Depth0
    ),
    template_name(Tokens, Depth, Name).

%!  punct(?Text:atom)// is semidet.
%!  punct(?Text:atom, -Location)// is semidet.
punct(Text) --> [t(punct, Text, _, _)].
punct(Text, At) --> [t(punct, Text, At, _)].

%!  keyword(?Word:atom)// is semidet.
%!  keyword(?Word:atom, -Location)// is semidet.
keyword(Word) --> [t(keyword, Word, _, _)].
keyword(Word, At) --> [t(keyword, Word, At, _)].

%!  identifier(-Name:atom, -Location)// is semidet.
identifier(Name, At) -->
    [t(Kind, Name, At, _)],
    { identifier_kind(Kind) }.

identifier_kind(name).
identifier_kind(type).
identifier_kind(template).

%!  peek(?Kind:atom, ?Text:atom)// is semidet.
%!  here(-Location)// is det.
%
%   Look at the next token and leave it.
peek(Kind, Text, Tokens, Tokens) :-
    Tokens = [t(Kind, Text, _, _)|_].

here(At, Tokens, Tokens) :-
    Tokens = [t(_, _, At, _)|_].

%!  expect(+Punctuator:atom)// is det.
%!  expect_end// is det.
%!  required(:Grammar, +What:string)// is det.
%!  expected(+What:string)// is det.
%
%   Take what must come next, or throw a syntax error.
expect(Text) --> punct(Text), !.
expect(Text) -->
    { format(string(What), "'~w'", [Text]) },
    expected(What).

expect_end --> [t(end, _, _, _)], !.
expect_end --> expected("nothing more").

required(Grammar, _) --> phrase(Grammar), !.
required(_, What) --> expected(What).

expected(What) -->
    [t(Kind, Text, At, _)],
    {   Kind == end
    ->  format(string(Message), "expected ~w after this", [What])
    ;   format(string(Message), "expected ~w before '~w'", [What, Text])
    },
    { throw(syntax(At, Message, [])) }.

%!  unsupported(+Location, +What:string, +WayOut:string) is det.
%
%   Throw the error for good C++ that a device cannot run.
unsupported(At, What, WayOut) :-
    format(string(Message), "~w cannot run on the device", [What]),
    throw(syntax(At, Message, [WayOut])).

%!  bracketed(-Tokens:list)// is semidet.
%
%   An opening bracket and all up to its partner; Tokens lie between the two.
bracketed(Tokens) -->
    punct(Open),
    { depth_change(Open, 1) },
    inside(1, Tokens).

inside(Depth0, Tokens) -->
    [Token],
    {   Token = t(punct, Text, _, _),
        depth_change(Text, Change)
    ->  Depth is Depth0 + Change
    ;   Depth = Depth0
    },
    (   { Depth =:= 0 }
    ->  { Tokens = [] }
    ;   { Tokens = [Token|Rest] },
        inside(Depth, Rest)
    ).

depth_change('(', 1).
depth_change('[', 1).
depth_change('{', 1).
depth_change(')', -1).
depth_change(']', -1).
depth_change('}', -1).
