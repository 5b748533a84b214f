:- module(gpupp_loop_parameters,
          [ read_parameters/3,          % +Pieces, +Known, -Parameters
            with_hidden_rows/3,         % +Common, +Parameter0, -Parameter
            value_parameter/5,          % +Name, +TypeTokens, +Location, +Known, -Parameter
            parameter_named/3,          % +Name, +Parameters, -Parameter
            is_array/1,                 % +Parameter
            is_reduction/1              % +Parameter
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, last/2, member/2, select/3]).
:- use_module(library(gpupp)).
:- use_module('../c/macros', [expand_macros/2, tokens_text/2]).
:- use_module('../c/parser', [parse_type/3]).
:- use_module('../c/tree', [node_text/2]).
:- use_module(common, [declarations_of/3]).
:- use_module(words).

/** <module> The parameters in `gpu<...>`

A parameter is a dict with these keys:

  - name, at
  - kind: value, global, local, pivot, reduction(Operator) or at(Reduction)
  - spelling: the tokens of its type or its elements' type, without `const`
  - type: the same as a syntax tree
  - const: true or false

An array has these too:

  - size: its tokens, `one` for `*p`, or `whole` if the variable knows it
  - rows: the tokens of each inner size
  - container: the tokens of a container's type, or `none`
  - unmarked, if it is listed like a value. The body may then only read it.
*/

%!  read_parameters(+Pieces:list(list), +Known:list, -Parameters:list(dict)) is det.
read_parameters(Pieces, Known, Parameters) :-
    maplist(read_parameter(Known), Pieces, Parameters),
    foldl(check_name, Parameters, [], _),
    maplist(check_partner(Parameters), Parameters),
    (   append(_, [First|Rest], Parameters),
        First.kind == pivot,
        member(Second, Rest),
        Second.kind == pivot
    ->  source_error(Second.at, "a loop has only one '_pivot' array", ["make this one '_global'"])
    ;   true
    ).

%!  with_hidden_rows(+Common, +Parameter0:dict, -Parameter:dict) is det.
%
%   After `typedef double Vec[3]`, the array `Vec v[n]` is `double v[n][3]`.
with_hidden_rows(Common, Parameter0, Parameter) :-
    (   _{type: named(Name, At), rows: Rows0} :< Parameter0,
        declarations_of(Name, Common, [alias(_, Type, _)]),
        Type = array(_, _)
    ->  extents(Type, At, Element, Extents),
        append(Rows0, Extents, Rows),
        syntax_tokens(type(Element), At, Spelling),
        put_dict(_{type: Element, spelling: Spelling, rows: Rows}, Parameter0, Parameter1),
        with_hidden_rows(Common, Parameter1, Parameter)
    ;   Parameter = Parameter0
    ).

extents(Type, At, Element, Extents) :-
    (   Type = array(Inner, Size)
    ->  syntax_tokens(Size, At, Extent),
        Extents = [Extent|More],
        extents(Inner, At, Element, More)
    ;   Element = Type,
        Extents = []
    ).

syntax_tokens(Syntax, At, Tokens) :-
    node_text(Syntax, Text),
    text_tokens(Text, At, Tokens).

%!  value_parameter(+Name:atom, +TypeTokens:list, +Location:integer, +Known:list, -Parameter:dict) is det.
value_parameter(Name, TypeTokens, At, Known, Parameter) :-
    exclude(is_word(&), TypeTokens, Plain),
    typed(Plain, Known, _{name: Name, at: At, kind: value}, Parameter).

%!  parameter_named(+Name:atom, +Parameters:list(dict), -Parameter:dict) is semidet.
parameter_named(Name, Parameters, Parameter) :-
    member(Parameter, Parameters),
    get_dict(name, Parameter, Name),
    !.

%!  is_array(+Parameter:dict) is semidet.
is_array(Parameter) :-
    memberchk(Parameter.kind, [global, local, pivot]).

%!  is_reduction(+Parameter:dict) is semidet.
is_reduction(Parameter) :-
    memberchk(Parameter.kind, [reduction(_), at(_)]).

read_parameter(Known, Tokens0, Parameter) :-
    exclude(is_restrict, Tokens0, Tokens1),
    marker_first(Tokens1, Tokens),
    tokens_at(Tokens0, Start),
    (   phrase(( kind(Kind), up_to(['['], Declaration), sizes(Sizes) ), Tokens),
        append([First|Others], [t(name, Name, At, _)], Declaration),
        \+ memberchk(Name, [int, long, short, char, float, double, bool, unsigned, const]),
        \+ last([First|Others], t(_, ::, _, _))
    ->  check_plain_name([First|Others], Name, At),
        check_words([First|Others]),
        shaped(Kind, [First|Others], Sizes, Known, _{name: Name, at: At, kind: Kind}, Parameter)
    ;   source_error(Start, "expected a type and a name, and then any sizes",
                     ["parameters read 'int i, _global float a[n]', with commas between them"])
    ).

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

check_plain_name(Before, Name, At) :-
    (   last(Before, t(_, Access, _, _)),
        memberchk(Access, ['.', ->])
    ->  source_error(At, "a parameter must be a plain name, and '~w' is a member of something"-[Name],
                     ["give it a name before the loop, as in 'auto& ~w = object~w~w;'"-[Name, Access, Name]])
    ;   true
    ).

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
% marker, and a name after it a parameter that lacks its comma.
check_words(Tokens) :-
    phrase(up_to([<], Outer), Tokens, _),
    exclude(is_qualifier, Outer, Words),
    (   Words = [t(name, Word, At, _), Next|_],
        \+ is_type_keyword(Word),
        ( Next = t(name, _, _, _) ; Word \== decltype, is_word('(', Next) ),
        ( sub_atom(Word, 0, _, _, '_') ; \+ ( Words = [_, _, _|_], Next = t(name, Name, _, _),
                                              \+ is_type_keyword(Name) ) )
    ->  source_error(At, "'~w' is neither a type nor a kind of parameter"-[Word],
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

shaped(Kind, Declared, Sizes, Known, Base, Parameter) :-
    exclude(is_word(&), Declared, Tokens),
    (   memberchk(Kind, [global, local, pivot])
    ->  array_shape(Tokens, Sizes, Base, Element, Shape),
        typed(Element, Known, Base.put(Shape), Parameter),
        check_array(Parameter)
    ;   Kind \== value,
        Sizes \== []
    ->  source_error(Base.at, "the array '~w' cannot be a reduction"-[Base.name],
                     ["declare it '_global', and update its elements with 'gpupp::atomic_add' or the like"])
    ;   Sizes \== []
    ->  shaped(global, Declared, Sizes, Known, Base.put(_{kind: global, unmarked: true}), Parameter)
    ;   ( pointee(Tokens, _) ; container(Tokens, vector, _) ; container(Tokens, span, _) )
    ->  source_error(Base.at, "'~w' is an array or a pointer, so it cannot be passed as a value"-[Base.name],
                     ["declare it with '_global' and its size, as in '_global float ~w[n]'"-[Base.name]])
    ;   has_word(auto, Tokens)
    ->  source_error(Base.at, "a parameter cannot be 'auto'", ["write the type of '~w'"-[Base.name]])
    ;   typed(Tokens, Known, Base, Parameter)
    ).

array_shape(Tokens, [], _, Element, _{size: one, rows: [], container: none}) :-
    pointee(Tokens, Element),
    !.
array_shape(Tokens, [], _, Element, _{size: whole, rows: [], container: Tokens}) :-
    container(Tokens, _, Element),
    !.
array_shape(Tokens, [First|Rows], _, Tokens, _{size: Size, rows: Rows, container: none}) :-
    !,
    (   First == []
    ->  Size = whole
    ;   Size = First
    ).
array_shape(_, [], Base, _, _) :-
    source_error(Base.at, "the size of '~w' is unknown"-[Base.name],
                 ["write '~w[n]', or '~w[]' for a container, with the elements' type before it"-
                  [Base.name, Base.name]]).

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

typed(Tokens, Known, Base, Parameter) :-
    without_const(Tokens, Spelling, Const),
    (   Spelling == []
    ->  source_error(Base.at, "'~w' has no type"-[Base.name], [])
    ;   expand_macros(Spelling, Expanded),
        parse_type(Expanded, Known, Type)
    ),
    Parameter = Base.put(_{spelling: Spelling, type: Type, const: Const}).

without_const(Tokens, Plain, Const) :-
    (   ( Tokens = [t(_, const, _, _)|Rest] ; append(Rest, [t(_, const, _, _)], Tokens) )
    ->  Const = true,
        without_const(Rest, Plain, _)
    ;   Const = false,
        Plain = Tokens
    ).

check_array(Array) :-
    (   ( Array.type = pointer(_) ; container(Array.spelling, vector, _) )
    ->  source_error(Array.at, "the elements of '~w' point elsewhere, where a device cannot follow"-[Array.name],
                     ["keep all rows in one array, and index it with '[i * m + j]'"])
    ;   memberchk([], Array.rows)
    ->  source_error(Array.at, "an inner size of '~w' is missing"-[Array.name], [])
    ;   Array.kind == local,
        Array.size == whole
    ->  source_error(Array.at, "the size of each iteration's part of '~w' is unknown"-[Array.name],
                     ["write '_local T ~w[m]', or '_local T *~w' for one element each"-[Array.name, Array.name]])
    ;   true
    ).

check_name(Parameter, Seen, [Name|Seen]) :-
    Name = Parameter.name,
    (   memberchk(Name, Seen)
    ->  source_error(Parameter.at, "'~w' is a parameter already"-[Name], [])
    ;   true
    ).

check_partner(Parameters, Parameter) :-
    (   Parameter.kind = at(Name),
        \+ ( parameter_named(Name, Parameters, Partner),
             get_dict(kind, Partner, reduction(Operator)),
             memberchk(Operator, [min, max])
           )
    ->  source_error(Parameter.at, "'~w' is not a min or max reduction of this loop"-[Name],
                     ["write 'reduction(min) double best, reduction(at best) long where'"])
    ;   true
    ).
