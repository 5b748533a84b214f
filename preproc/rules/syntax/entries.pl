:- module(gpupp_entries,
          [ read_entries/2,             % +Pieces, -Entries
            is_array_entry/1            % +Entry
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, last/2, member/2, select/3]).
:- use_module(library(gpupp)).
:- use_module(macros).
:- use_module(words).

/** <module> The list in `gpu<...>`

An entry is a dict with these keys:

  - name: the text of a variable or, for a size, of any member; at; number, from 1
  - kind: value, global, local, pivot, reduction(Operator), at(Reduction), independent, or member for `.values[n]`,
    which has `member`, `size` and `rows`
  - type: the tokens of its type or its elements' type, without `const`; [] if none is given

An array has these too:

  - size: its tokens, `one` for `*p`, or `whole` if the variable knows it
  - first: the tokens before the colon of `p[first:count]`, or `none`
  - rows: the tokens of each inner size
  - container: the tokens of a container's type, or `none`
*/

%!  read_entries(+Pieces:list(list), -Entries:list(dict)) is det.
read_entries(Pieces, Entries) :-
    foldl(read_entry, Pieces, Entries, 1, _),
    foldl(check_name, Entries, [], _),
    maplist(check_partner(Entries), Entries),
    (   append(_, [First|Rest], Entries),
        First.kind == pivot,
        member(Second, Rest),
        Second.kind == pivot
    ->  source_error(Second.at, "a loop has only one '_pivot' array", ["make this one '_global'"])
    ;   true
    ).

%!  is_array_entry(+Entry:dict) is semidet.
is_array_entry(Entry) :-
    memberchk(Entry.kind, [global, local, pivot]).

read_entry(Tokens0, Entry, Number, Next) :-
    Next is Number + 1,
    exclude(is_restrict, Tokens0, Tokens1),
    marker_first(Tokens1, Tokens),
    Tokens0 = [t(_, _, Start, _)|_],
    (   Tokens = [t(name, independent, _, _)]
    ->  Entry = _{name: independent, at: Start, number: Number, kind: independent, type: []}
    ;   phrase(( word('.'), [t(name, Member, _, _)], sizes([Size|Rows]) ), Tokens),
        \+ memberchk([], [Size|Rows])
    ->  atom_concat('.', Member, Name),
        Entry = _{name: Name, at: Start, number: Number, kind: member, type: [], member: Member, size: Size, rows: Rows}
    ;   phrase(( kind(Kind), up_to(['['], Declaration), sizes(Sizes) ), Tokens),
        type_and_name(Declaration, Type, Name, At),
        \+ ( Kind == value, Type == [], Sizes == [] )
    ->  check_words(Type),
        shaped(Kind, Type, Sizes, _{name: Name, at: At, number: Number, kind: Kind}, Entry)
    ;   source_error(Start, "expected a pointer and its size, a reduction, 'independent', or a type and a name",
                     ["a list reads 'gpu<p[n], reduction(+) sum>', with commas between its entries"])
    ).

% The name is the longest path of members that ends the declaration.
type_and_name(Declaration, Type, Name, At) :-
    append(Type, Path, Declaration),
    Path = [t(name, First, At, _)|Members],
    \+ is_type_keyword(First),
    \+ is_qualifier(t(name, First, _, _)),
    phrase(members, Members),
    !,
    \+ last(Type, t(_, ::, _, _)),
    tokens_text(Path, Name).

members --> [].
members --> word(Access), { memberchk(Access, ['.', ->, ::]) }, [t(name, _, _, _)], members.

% As in `const _global T`, `T _global` and `_global _pivot T`.
marker_first(Tokens0, Tokens) :-
    partition(is_marker, Tokens0, Markers, Rest),
    (   (   Markers = [Marker]
        ;   select(Global, Markers, [Marker]),
            phrase(( array_kind(global), array_kind(pivot) ), [Global, Marker])
        )
    ->  Tokens = [Marker|Rest]
    ;   Tokens = Tokens0
    ).

is_marker(Token) :-
    phrase(array_kind(_), [Token]).

is_word(Text, t(_, Text, _, _)).

is_restrict(t(_, Text, _, _)) :-
    memberchk(Text, ['__restrict', '__restrict__']).

kind(Kind) -->
    (   array_kind(Kind)
    ->  []
    ;   word(reduction, At),
        group('(', Tokens)
    ->  { reduction_kind(Tokens, At, Kind) }
    ;   { Kind = value }
    ).

array_kind(Kind) -->
    word(Word),
    { memberchk(Word-Kind, ['_global'-global, '__global'-global, '_local'-local, '_pivot'-pivot]) }.

reduction_kind(Tokens0, At, Kind) :-
    (   Tokens0 = [t(_, at, _, _), t(name, Partner, _, _)]
    ->  Kind = at(Partner)
    ;   ( Tokens = Tokens0 ; expand_macros(Tokens0, Tokens) ),
        Tokens = [t(_, Operator, _, _)],
        memberchk(Operator, [+, *, min, max, &, '|', ^, &&, '||'])
    ->  Kind = reduction(Operator)
    ;   tokens_text(Tokens0, Text),
        source_error(At, "'~w' is not an operator for a reduction"-[Text],
                     ["use one of + * min max & | ^ && ||, or 'at' and the name of a min or max reduction"])
    ).

sizes([Size|Sizes]) -->
    group('[', Size),
    !,
    sizes(Sizes).
sizes([]) --> [].

% A type has one name in it, or keywords. A name before that is a misspelt
% marker, and a name after it an entry that lacks its comma.
check_words(Tokens) :-
    phrase(up_to([<], Outer), Tokens, _),
    exclude(is_qualifier, Outer, Words),
    (   Words = [t(name, Word, At, _), Next|_],
        \+ is_type_keyword(Word),
        ( Next = t(name, _, _, _) ; Word \== decltype, is_word('(', Next) ),
        ( sub_atom(Word, 0, _, _, '_') ; \+ ( Words = [_, _, _|_], Next = t(name, Name, _, _),
                                              \+ is_type_keyword(Name) ) )
    ->  source_error(At, "'~w' is neither a type nor a kind of entry"-[Word],
                     ["the kinds are '_global', '_local', '_pivot' and 'reduction(op)'"])
    ;   append(_, [t(name, Name, At, _), t(name, _, _, _)|_], Words),
        \+ is_type_keyword(Name)
    ->  source_error(At, "expected ',' after '~w'"-[Name], [])
    ;   true
    ).

is_qualifier(t(_, Word, _, _)) :-
    memberchk(Word, [const, volatile, typename, struct, class, enum, union]).

is_type_keyword(Word) :-
    memberchk(Word, [bool, char, short, int, long, signed, unsigned, float, double]).

shaped(Kind, Declared, Sizes, Base, Entry) :-
    exclude(is_word(&), Declared, Tokens),
    (   memberchk(Kind, [global, local, pivot])
    ->  array_shape(Tokens, Sizes, Base, Element, Shape),
        typed(Element, Base.put(Shape), Entry),
        check_array(Entry)
    ;   Sizes \== []
    ->  shaped(global, Declared, Sizes, Base.put(kind, global), Entry)
    ;   has_word(auto, Tokens)
    ->  source_error(Base.at, "an entry cannot be 'auto'", ["write the type of '~w', or leave it out"-[Base.name]])
    ;   typed(Tokens, Base, Entry)
    ).

array_shape(Tokens, [], _, Element, _{size: one, first: none, rows: [], container: none}) :-
    pointee(Tokens, Element),
    !.
array_shape(Tokens, [], _, Element, _{size: whole, first: none, rows: [], container: Tokens}) :-
    container(Tokens, _, Element),
    !.
array_shape(Tokens, [Outer|Inner], _, Tokens, _{size: Size, first: First, rows: Rows, container: none}) :-
    !,
    maplist(inner_size, Inner, Rows),
    (   Outer == []
    ->  Size-First = whole-none
    ;   \+ has_word(?, Outer),
        split_at(:, Outer, [Before, Size]),
        Size \== []
    ->  ( Before == [] -> First = none ; First = Before )
    ;   Size-First = Outer-none
    ).
array_shape(_, [], Base, _, _) :-
    source_error(Base.at, "the size of '~w' is unknown"-[Base.name],
                 ["write '~w[n]', or '~w[]' for a container"-[Base.name, Base.name]]).

% OpenACC writes `a[0:n][0:m]`.
inner_size(Tokens, Size) :-
    (   \+ has_word(?, Tokens),
        split_at(:, Tokens, [First, Count])
    ->  (   First = [t(_, Text, At, _)|_], ( Text \== '0' ; First = [_, _|_] )
        ->  source_error(At, "a row starts at 0", ["state how far it reaches from there"])
        ;   Size = Count
        )
    ;   Size = Tokens
    ).

pointee(Tokens, Pointee) :-
    append(Pointee, [t(_, *, _, _)|After], Tokens),
    ( After == [] ; After = [t(_, const, _, _)] ),
    !.

% The element of a const container is const.
container(Tokens, Template, Element) :-
    phrase(( up_to([<], Name), word(<), rest(After) ), Tokens),
    last(Name, t(_, Template, _, _)),
    memberchk(Template, [vector, array, span]),
    append(Inside, [t(_, Closer, Begin, End)|Qualifiers], After),
    ( Qualifiers == [] ; Qualifiers = [t(_, const, _, _)] ),
    (   Closer == (>)
    ->  Arguments = Inside
    ;   Closer == (>>),
        append(Inside, [t(punct, >, Begin, End)], Arguments)
    ),
    split_list(types, Arguments, [First|_]),
    !,
    (   Template \== span,
        ( member(Const, Name) ; member(Const, Qualifiers) ),
        is_word(const, Const)
    ->  Element = [Const|First]
    ;   Element = First
    ).

typed(Tokens, Base, Base.put(type, Type)) :-
    without_const(Tokens, Type).

without_const(Tokens, Plain) :-
    (   ( Tokens = [t(_, const, _, _)|Rest] ; append(Rest, [t(_, const, _, _)], Tokens) )
    ->  without_const(Rest, Plain)
    ;   Plain = Tokens
    ).

check_array(Array) :-
    (   memberchk([], Array.rows)
    ->  source_error(Array.at, "an inner size of '~w' is missing"-[Array.name], [])
    ;   Array.kind == local,
        Array.size == whole
    ->  source_error(Array.at, "the size of each iteration's part of '~w' is unknown"-[Array.name],
                     ["write '_local T ~w[m]', or '_local T *~w' for one element each"-[Array.name, Array.name]])
    ;   true
    ).

check_name(Entry, Seen, [Name|Seen]) :-
    Name = Entry.name,
    (   memberchk(Name, Seen)
    ->  source_error(Entry.at, "'~w' is in the list already"-[Name], [])
    ;   true
    ).

check_partner(Entries, Entry) :-
    (   Entry.kind = at(Name),
        \+ ( member(Partner, Entries),
             get_dict(name, Partner, Name),
             get_dict(kind, Partner, reduction(Operator)),
             memberchk(Operator, [min, max])
           )
    ->  source_error(Entry.at, "'~w' is not a min or max reduction of this loop"-[Name],
                     ["write 'reduction(min) double best, reduction(at best) long where'"])
    ;   true
    ).
