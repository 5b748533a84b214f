:- module(gpupp_tokens,
          [ number_atom/2,              % ?Number, ?Atom
            read_token/2,               % +In, -Token
            read_token_from_atom/2      % +Atom, -Token
          ]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [member/2]).
:- use_module(arithmetic, [whole_as_integer/2]).
:- use_module(nil, [atom_as_nil/2, nil_as_atom/2]).

/** <module> The dialect's readers of numbers and tokens
*/

%!  number_atom(+Number:number, -Atom:atom) is det.
%!  number_atom(?Number:number, +Atom:atomic) is semidet.
%   Atom spells Number, in decimal. Fails if Atom is no number.
number_atom(Number, Atom) :-
    var(Atom),
    !,
    must_be(atomic, Number),
    atom_string(Number, Text),
    atom_string(Atom, Text).
number_atom(Number, Atom) :-
    atomic(Atom),
    setup_call_cleanup(open_string(Atom, In), read_whole_number(In, Value), close(In)),
    Number = Value.

read_whole_number(In, Number) :-
    phrase(sign(In), Codes, Unsigned),
    digit_ahead(In, ""),
    phrase(unsigned(In), Unsigned),
    at_end_of_stream(In),
    codes_number(Codes, Number).

%!  read_token(+In:stream, -Token) is det.
%   Token is the next one after white space: a number, `var(Name)` for a
%   capitalised word, `string(Text)` for quoted text, `punct(Char)` for a
%   bracket or bar, `punct(end_of_file)`, or else a word or one character.
read_token(In, Token) :-
    phrase(run(space, In), _),
    peek_char(In, First),
    token(First, In, Found),
    Token = Found.

%!  read_token_from_atom(+Atom:atomic, -Token) is det.
%   Token is the first of Atom, as for read_token/2.
read_token_from_atom(Atom, Token) :-
    nil_as_atom(Atom, Text),
    setup_call_cleanup(open_string(Text, In), read_token(In, Token), close(In)).

token(end_of_file, _, Token) =>
    Token = punct(end_of_file).
token(First, In, Token), is_class(digit, First) =>
    phrase(unsigned(In), Codes),
    codes_number(Codes, Token).
token(First, In, Token), is_class(word, First) =>
    phrase(run(word, In), Codes),
    atom_codes(Word, Codes),
    (   First @>= 'A', First @=< 'Z'
    ->  Token = var(Word)
    ;   Token = Word
    ).
token(Quote, In, Token), memberchk(Quote, ['"', '''']) =>
    get_code(In, QuoteCode),
    phrase(quoted(QuoteCode, In), Codes),
    atom_codes(Quoted, Codes),
    atom_as_nil(Quoted, Text),
    Token = string(Text).
token(_, In, Token) =>
    get_char(In, Char),
    (   sub_atom('()[]{}|', _, 1, _, Char)
    ->  Token = punct(Char)
    ;   Token = Char
    ).

codes_number(Codes, Number) :-
    number_codes(Read, Codes),
    whole_as_integer(Read, Number).

% These describe the codes that they take from the stream In.
next(In) -->
    { get_code(In, Code) },
    [Code].

run(Class, In) -->
    (   { peek_char(In, Char), Char \== end_of_file, is_class(Class, Char) }
    ->  next(In),
        run(Class, In)
    ;   []
    ).

sign(In) -->
    (   { peek_char(In, Char), memberchk(Char, [+, -]) }
    ->  next(In)
    ;   []
    ).

unsigned(In) -->
    run(digit, In),
    (   { digit_ahead(In, ".") }
    ->  next(In),
        run(digit, In)
    ;   []
    ),
    (   { exponent_mark(Mark), digit_ahead(In, Mark) }
    ->  next(In),
        sign(In),
        run(digit, In)
    ;   []
    ).

exponent_mark(Mark) :-
    member(Mark, ["e", "e+", "e-", "E", "E+", "E-"]).

digit_ahead(In, Prefix) :-
    string_length(Prefix, PrefixLength),
    Length is PrefixLength + 1,
    peek_string(In, Length, Ahead),
    string_concat(Prefix, Rest, Ahead),
    sub_atom(Rest, 0, 1, 0, Char),
    is_class(digit, Char).

% A backslash hides the next character, and stays: the text is usually written back as C++.
quoted(Quote, In) -->
    { get_code(In, Code) },
    (   { Code == Quote ; Code == -1 }
    ->  []
    ;   { Code == 0'\\, \+ at_end_of_stream(In) }
    ->  [Code],
        next(In),
        quoted(Quote, In)
    ;   [Code],
        quoted(Quote, In)
    ).

% Bytes above 127 are parts of letters, whatever their meaning in Latin-1.
is_class(digit, Char) =>
    Char @>= '0', Char @=< '9'.
is_class(word, Char) =>
    char_code(Char, Code),
    ( Code > 127 -> true ; code_type(Code, csym) ).
is_class(space, Char) =>
    char_code(Char, Code),
    Code =< 32.
