:- module(gpupp_tables,
          [ table_layout/4,             % +Scene, +Live, -Offsets, -Words
            words_text/2                % +Words, -Text
          ]).
:- use_module(library(apply), [foldl/4, foldl/5]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../code/code').
:- use_module('../code/places', [memory_use/4]).

/** <module> Constants in memory

All of them lie in one array of 64-bit words, so that a pointer among them is a
number that is known here: the tag of runtime/kernels/tagged.cl, and an offset.
*/

%!  table_layout(+Scene:dict, +Live:compound, -Offsets, -Words:list(integer)) is det.
%
%   Offsets is an association from the symbols of the tables that live values name.
table_layout(Scene, Live, Offsets, Words) :-
    findall(Symbol,
            ( (   instruction(Scene, Id, Type, Operation),
                  arg(Id, Live, Mark),
                  nonvar(Mark),
                  \+ ( Operation = call(external(_, _), _), \+ memory_use(Operation, Type, _, _) )
              ;   block(Scene, _, block(_, _, _, _, _, Operation))
              ),
              operand(Operation, global(Symbol))
            ),
            Named),
    tables(Named, Scene, [], Tables),
    foldl(placed, Tables, Pairs, 0, _),
    list_to_assoc(Pairs, Offsets),
    foldl(table_words(Offsets), Tables, Words, []).

tables([], _, Tables, Tables).
tables([Symbol|Symbols], Scene, Known, Tables) :-
    (   \+ memberchk(table(Symbol, _, _, _, _), Known),
        global(Scene, Symbol, Table),
        Table = table(_, _, _, _, Relocations)
    ->  findall(Next, member(relocation(_, global(Next), _), Relocations), Rest, Symbols),
        tables(Rest, Scene, [Table|Known], Tables)
    ;   tables(Symbols, Scene, Known, Tables)
    ).

placed(table(Symbol, _, _, Bytes, _), Symbol-Offset, Offset, Next) :-
    length(Bytes, Size),
    Next is Offset + (Size + 7) // 8 * 8.

table_words(Offsets, table(_, _, _, Bytes, Relocations), Words, Rest) :-
    words(Bytes, 0, Relocations-Offsets, Words, Rest).

words([], _, _, Words, Words).
words([Byte|Bytes], At, Relocations-Offsets, [Word|Words], Rest) :-
    ( length(Own, 8), append(Own, Later, [Byte|Bytes]) -> true ; Own-Later = [Byte|Bytes]-[] ),
    (   memberchk(relocation(At, Target, Addend), Relocations)
    ->  (   Target = global(Symbol),
            get_assoc(Symbol, Offsets, Offset)
        ->  Word is (0x60 << 56) + Offset + Addend
        ;   arg(1, Target, Symbol),
            term_hash(Symbol, Hash),
            Word is Hash + 1
        )
    ;   foldl(with_byte, Own, 0-0, Word-_)
    ),
    Next is At + 8,
    words(Later, Next, Relocations-Offsets, Words, Rest).

with_byte(Byte, Word0-Shift0, Word-Shift) :-
    Word is Word0 \/ (Byte << Shift0),
    Shift is Shift0 + 8.

%!  words_text(+Words:list(integer), -Text:atom) is det.
words_text(Words, Text) :-
    foldl(word_text, Words, Texts, 1, _),
    atomic_list_concat(Texts, Text).

word_text(Word, Text, Count, Next) :-
    Next is Count + 1,
    ( Count mod 6 =:= 0 -> After = '\n' ; After = ' ' ),
    format(atom(Text), "0x~16rUL,~w", [Word, After]).
