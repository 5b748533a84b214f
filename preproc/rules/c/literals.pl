:- module(gpupp_c_literals,
          [ integer_literal/3,          % +Text, -Value, -Type
            floating_literal/3,         % +Text, -Digits, -Type
            literal_bytes/2,            % +Text, -Bytes
            quoted/2,                   % +Text, -Literal
            integer_operation/4         % +Operator, +Left, +Right, -Value
          ]).
:- use_module(library(apply), [exclude/3, foldl/4]).
:- use_module(library(lists), [append/3, member/2]).

/** <module> The values of literals, on a machine whose `long` has 64 bits
*/

%!  integer_literal(+Text:atom, -Value:integer, -Type:atom) is semidet.
%
%   Type is int, uint, long, ulong, llong or ullong.
integer_literal(Text, Value, Type) :-
    plain_codes(Text, Codes),
    radix(Radix, Codes, Digits),
    digits(Radix, 0, Value, Digits, SuffixCodes),
    atom_codes(Suffix, SuffixCodes),
    suffix_types(Suffix, Types),
    member(Type, Types),
    largest(Type, Largest),
    Value =< Largest,
    \+ ( Radix =:= 10, Types = [Signed|_], is_unsigned(Type), \+ is_unsigned(Signed), Type \== ullong ),
    !.

plain_codes(Text, Codes) :-
    downcase_atom(Text, Lower),
    atom_codes(Lower, Written),
    exclude(==(0'\'), Written, Codes).

radix(16) --> "0x", !.
radix(2) --> "0b", !.
radix(8) --> "0", !.
radix(10) --> [].

digits(Radix, Value0, Value) -->
    digit(Radix, Weight),
    !,
    { Value1 is Value0 * Radix + Weight },
    digits(Radix, Value1, Value).
digits(_, Value, Value) --> [].

digit(Radix, Weight) -->
    [Code],
    { code_type(Code, xdigit(Weight)), Weight < Radix }.

suffix_types('', [int, uint, long, ulong, ullong]).
suffix_types(u, [uint, ulong]).
suffix_types(l, [long, ulong, ullong]).
suffix_types(z, [long]).
suffix_types(ll, [llong, ullong]).
suffix_types(Suffix, [ulong]) :- memberchk(Suffix, [ul, lu, uz, zu]).
suffix_types(Suffix, [ullong]) :- memberchk(Suffix, [ull, llu]).

is_unsigned(Type) :- sub_atom(Type, 0, 1, _, u).

largest(int, 0x7fffffff).
largest(uint, 0xffffffff).
largest(long, 0x7fffffffffffffff).
largest(ulong, 0xffffffffffffffff).
largest(llong, 0x7fffffffffffffff).
largest(ullong, 0xffffffffffffffff).

%!  floating_literal(+Text:atom, -Digits:atom, -Type:atom) is semidet.
%
%   Digits is Text without suffix and separators. Type is float, double or
%   ldouble.
floating_literal(Text, Digits, Type) :-
    plain_codes(Text, Codes),
    (   append(`0x`, Mantissa, Codes)
    ->  phrase((mantissa(16), "p", exponent), Mantissa, Suffix)
    ;   phrase((mantissa(10), ( "e" -> exponent ; [] )), Codes, Suffix),
        ( memberchk(0'., Codes) ; memberchk(0'e, Codes) )
    ),
    memberchk(Suffix-Type, [``-double, `f`-float, `l`-ldouble]),
    append(Front, Suffix, Codes),
    !,
    atom_codes(Digits, Front).

mantissa(Radix) -->
    digits(Radix, 0, _),
    ( "." -> digits(Radix, 0, _) ; [] ).

exponent -->
    ( ( "+" ; "-" ) -> [] ; [] ),
    digit(10, _),
    digits(10, 0, _).

%!  literal_bytes(+Text:atom, -Bytes:list) is semidet.
%
%   Bytes are those of a narrow character or string literal, without the
%   final zero.
literal_bytes(Text, Bytes) :-
    atom_codes(Text, Codes),
    once(phrase(literal(Bytes), Codes)).

literal(Bytes, [0'R, 0'"|Codes], []) :-
    !,
    once(append(Delimiter, [0'(|Rest], Codes)),
    append([0')|Delimiter], `"`, Closer),
    append(Bytes, Closer, Rest).
literal(Bytes) -->
    [Quote],
    { memberchk(Quote, `"'`) },
    characters(Quote, Bytes).

characters(Quote, []) --> [Quote], !.
characters(Quote, [Byte|Bytes]) -->
    (   "\\"
    ->  escape(Byte)
    ;   [Byte]
    ),
    characters(Quote, Bytes).

escape(Byte) --> "x", !, digits(16, 0, Value), { Byte is Value /\ 255 }.
escape(Byte) -->
    digit(8, First),
    !,
    (   digit(8, Second)
    ->  (   digit(8, Third)
        ->  { Byte is (First * 64 + Second * 8 + Third) /\ 255 }
        ;   { Byte is First * 8 + Second }
        )
    ;   { Byte = First }
    ).
escape(Byte) -->
    [Code],
    {   memberchk(Code-Byte, [0'a-7, 0'b-8, 0't-9, 0'n-10, 0'v-11, 0'f-12, 0'r-13, 0'e-27])
    ->  true
    ;   \+ memberchk(Code, `uU`),
        Byte = Code
    }.

%!  quoted(+Text:text, -Literal:atom) is det.
%
%   Literal is a string literal for the bytes of Text, without trigraphs.
quoted(Text, Literal) :-
    string_codes(Text, Bytes),
    foldl(escaped, Bytes, Codes, `"`),
    atom_codes(Literal, [0'"|Codes]).

escaped(Byte, Codes, Tail) :-
    (   memberchk(Byte, `"\\?`)
    ->  Codes = [0'\\, Byte|Tail]
    ;   Byte =:= 0'\n
    ->  Codes = [0'\\, 0'n|Tail]
    ;   between(32, 126, Byte)
    ->  Codes = [Byte|Tail]
    ;   format(codes(Codes, Tail), '\\~|~`0t~8r~3+', [Byte])
    ).

%!  integer_operation(+Operator:atom, +Left:integer, +Right:integer, -Value:integer) is semidet.
%
%   C's binary Operator without a limit on width. Fails where C has no value.
integer_operation(+, A, B, Value) :- Value is A + B.
integer_operation(-, A, B, Value) :- Value is A - B.
integer_operation(*, A, B, Value) :- Value is A * B.
integer_operation(/, A, B, Value) :- B =\= 0, Value is A // B.
integer_operation('%', A, B, Value) :- B =\= 0, Value is A rem B.
integer_operation(&, A, B, Value) :- Value is A /\ B.
integer_operation('|', A, B, Value) :- Value is A \/ B.
integer_operation(^, A, B, Value) :- Value is A xor B.
integer_operation(<<, A, B, Value) :- between(0, 63, B), Value is A << B.
integer_operation(>>, A, B, Value) :- between(0, 63, B), Value is A >> B.
integer_operation(==, A, B, Value) :- truth(A =:= B, Value).
integer_operation('!=', A, B, Value) :- truth(A =\= B, Value).
integer_operation(<, A, B, Value) :- truth(A < B, Value).
integer_operation(>, A, B, Value) :- truth(A > B, Value).
integer_operation(<=, A, B, Value) :- truth(A =< B, Value).
integer_operation(>=, A, B, Value) :- truth(A >= B, Value).
integer_operation(&&, A, B, Value) :- truth(A * B =\= 0, Value).
integer_operation('||', A, B, Value) :- truth(A \/ B =\= 0, Value).

truth(Comparison, Value) :-
    (   call(Comparison)
    ->  Value = 1
    ;   Value = 0
    ).
