:- module(gpupp_device_checks,
          [ host_checks/4,              % +Assumptions, +Facts, +Location, -Text
            failing_check/3             % +Location, +Message, -Text
          ]).
:- use_module(library(apply), [foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(gpupp), [macro_at/3]).
:- use_module('../c/literals', [quoted/2]).
:- use_module('../c/macros').
:- use_module('../c/printer').
:- use_module(records).
:- use_module(scopes).
:- use_module(types).

/** <module> C++ that fails to compile if the device's code took the wrong thing for granted

The checks stand at the loop, and use include/gpupp/device_checks.h.
*/

%!  host_checks(+Assumptions:list, +Facts:list, +Location:integer, -Text:string) is det.
%
%   Assumptions come from preprocess/5 and Facts from emit_body/4.
host_checks(Assumptions, Facts, At, Text) :-
    findall(Name-Where,
            ( member(used(Name, Definition, Where), Assumptions), still_holds(At, Name, Definition) ),
            Uses),
    sort(1, @<, Uses, Macros),
    phrase(( foldl(macro_check(At), Macros),
             foldl(condition_check(At), Assumptions),
             foldl(fact_check(At), Facts)
           ),
           Pieces),
    print_pieces(Pieces, Text).

%!  failing_check(+Location:integer, +Message:string, -Text:string) is det.
failing_check(At, Message, Text) :-
    phrase(must_hold(At, [false], "~w"-[Message]), Pieces),
    print_pieces(Pieces, Text).

must_hold(At, Condition, Format-Arguments) -->
    { format(string(Message), Format, Arguments),
      string_concat("gpupp: ", Message, Whole),
      quoted(Whole, Literal)
    },
    [at(At), 'static_assert('], foldl(piece, Condition), [', ', Literal, ');'].

piece(Piece) --> [Piece].

% A macro that has changed by the time of the loop cannot be checked there.
still_holds(_, '__cplusplus', _) :-
    !.
still_holds(At, Name, Definition) :-
    (   macro_at(At, Name, macro(Parameters, Tokens))
    ->  Definition = macro(Parameters, Earlier),
        maplist(arg(2), Tokens, Words),
        maplist(arg(2), Earlier, Words)
    ;   Definition == none
    ).

% The compiler expands both sides, and with them the macros of system headers.
macro_check(At, Name-Where) -->
    { macro_at(At, Name, macro(Parameters, _)),
      sample_use(Name, Parameters, At, Use),
      catch(expand_macros(Use, Expansion), source_error(_, _, _), fail),
      \+ memberchk(t(_, Name, _, _), Expansion),
      \+ names_its_place([Name], [], At),
      maplist(spaced, [Use, Expansion], [Left, Right])
    },
    !,
    must_hold(Where, ['GPUPP_SAME_TOKENS((', Left, '), (', Right, '))'],
              "the compiler gives the macro ~w another value than gpupp saw; give both the same -D~w=..."-[Name, Name]).
macro_check(_, _) --> [].

% One of Names leads to __LINE__ or __FILE__.
names_its_place([Name|Names], Seen, At) :-
    (   memberchk(Name, ['__LINE__', '__FILE__'])
    ->  true
    ;   \+ memberchk(Name, Seen),
        macro_at(At, Name, macro(_, Tokens))
    ->  findall(Inner, member(t(name, Inner, _, _), Tokens), Next, Names),
        names_its_place(Next, [Name|Seen], At)
    ;   names_its_place(Names, Seen, At)
    ).

sample_use(Name, none, At, [t(name, Name, At, At)]) :- !.
sample_use(Name, Parameters, At, [t(name, Name, At, At), t(punct, '(', At, At)|Tokens]) :-
    findall(Token,
            ( nth1(Position, Parameters, _),
              atom_concat(gpupp_argument, Position, Argument),
              member(Token, [t(punct, ',', At, At), t(name, Argument, At, At)])
            ),
            Separated),
    ( Separated = [_|Arguments] -> true ; Arguments = [] ),
    append(Arguments, [t(punct, ')', At, At)], Tokens).

spaced(Tokens, Text) :-
    maplist(arg(2), Tokens, Words),
    atomic_list_concat(Words, ' ', Text).

condition_check(At, decided(Tokens, Truth, Uses, Where)) -->
    { partition(is_same_at(At), Uses, Shared, Changed),
      Shared \== []
    },
    !,
    { as_decided(Tokens, Shared, Changed, Settled),
      spaced(Settled, Condition),
      ( Truth == true -> Negation = (!) ; Negation = '' ),
      format(atom(If), '#if ~w(~w)', [Negation, Condition]),
      findall(Name, member(used(Name, _, _), Shared), Repeated),
      sort(Repeated, Names),
      atomic_list_concat(Names, ', ', List)
    },
    [line(If)],
    must_hold(Where, [false],
              "the compiler takes another branch here than gpupp did; give both the same -D for ~w"-[List]),
    [line('#endif')].
condition_check(_, _) --> [].

is_same_at(At, used(Name, Definition, _)) :-
    Definition \= per_side(_),
    still_holds(At, Name, Definition).

% A condition that means at the loop what Tokens meant in their place.
as_decided(Tokens, Shared, Changed, Settled) :-
    no_macros(Empty),
    foldl(left_to_compiler, Shared, Empty, Hidden),
    foldl(as_it_was, Changed, Hidden, Macros),
    tests_settled(Tokens, Changed, Tested),
    expand_macros(Tested, Macros, Settled, _).

left_to_compiler(used(Name, _, _), Macros0, Macros) :-
    put_macro(Name, 0, none, Macros0, Macros).

as_it_was(used(Name, Definition, At), Macros0, Macros) :-
    ( is_undefined(Definition) -> Then = macro(none, [t(number, '0', At, At)]) ; Then = Definition ),
    put_macro(Name, 0, Then, Macros0, Macros).

is_undefined(none).
is_undefined(per_side(none)).

tests_settled([], _, []).
tests_settled([Token|Tokens0], Changed, [Settled|Tested]) :-
    (   Token = t(name, defined, At, End),
        Tokens0 = [t(name, Name, _, _)|Tokens],
        memberchk(used(Name, Definition, _), Changed)
    ->  ( is_undefined(Definition) -> Digit = '0' ; Digit = '1' ),
        Settled = t(number, Digit, At, End)
    ;   Settled = Token,
        Tokens = Tokens0
    ),
    tests_settled(Tokens, Changed, Tested).

fact_check(_, no_macro(Name, At)) -->
    !,
    { atom_concat('#ifdef ', Name, If) },
    [line(If)],
    must_hold(At, [false], "the compiler defines the macro ~w and gpupp did not; give both the same -D"-[Name]),
    [line('#endif')].

fact_check(_, macro(Name, At)) -->
    !,
    { atom_concat('#ifndef ', Name, If) },
    [line(If)],
    must_hold(At, [false],
              "'~w' is neither a parameter of the gpu loop, nor declared in a common block, nor a macro"-[Name]),
    [line('#endif')],
    must_hold(At, ['GPUPP_IS_ONE_OPERAND(', Name, ')'],
              "put the macro ~w in parentheses, or give gpupp -D~w=... too"-[Name, Name]).
fact_check(_, needs(assertions)) -->
    !,
    [ line('#undef GPUPP_ASSERTIONS'), line('#ifdef NDEBUG'), line('#define GPUPP_ASSERTIONS false'),
      line('#else'), line('#define GPUPP_ASSERTIONS true'), line('#endif')
    ].
fact_check(_, means(Kind, Name, Host, At)) -->
    !,
    { sameness(Kind, Name, Host, Condition) },
    must_hold(At, Condition,
              "here '~w' is not the common block's; list it in gpu<...>, or give one of the two another name"-[Name]).
fact_check(At, is_number(Type)) -->
    !,
    { host_type(Type, Host) },
    must_hold(At, ['::gpupp::detail::is_device_number<', Host, '>'],
              "the loop computes with ~w, which is no number here; name the struct in its place"-[Host]).
fact_check(At, is_one_of(Type, Structs)) -->
    !,
    { maplist(host_type, [Type|Structs], [Host|Others]),
      atomic_list_concat([Host|Others], ', ', List)
    },
    must_hold(At, ['::gpupp::detail::is_one_of<', List, '>'],
              "a call in the loop does not suit ~w on the device; put the struct in a common block"-[Host]).
fact_check(At, struct(_, Id)) -->
    { host_type(record(Id, []), Host),
      record_fields(Id, 0, _, Fields),
      maplist(field_spelling(Host), Fields, Types)
    },
    !,
    { record_alignment(Id, Alignment),
      ( is_union(Id) -> Check = has_union_layout ; Check = has_struct_layout ),
      atomic_list_concat([Host, Alignment|Types], ', ', Arguments),
      (   ( in_library(Id) ; is_union(Id) ; has_private_fields(Id) )
      ->  Offsets = []
      ;   maplist(field_offset(Host), Fields, Offsets)
      ),
      atomic_list_concat(Offsets, ', ', List),
      ( in_library(Id) -> Where = At ; syntax(Id, record(_, _, _, Where)) )
    },
    must_hold(Where, ['::gpupp::detail::', Check, '<', Arguments, '>({', List, '})'],
              "~w has another layout on the device; look for #pragma pack and for members under #if"-[Host]).
fact_check(_, _) --> [].

sameness(object, Name, Host, ['::gpupp::detail::is_same_object(', Name, ', ', Host, ')']).
sameness(function, Name, Host, ['::gpupp::detail::is_same_function(', Host, ', ', Name, ')']).
sameness(enumerator, Name, Host, ['::std::is_same_v<decltype(', Name, '), decltype(', Host, ')>']).
sameness(type, Name, Host, ['::std::is_same_v<', Name, ', ', Host, '>']).

field_spelling(Record, field(Name, Type, _), Text) :-
    (   host_type(Type, Known)
    ->  Text = Known
    ;   format(atom(Text), 'decltype(~w::~w)', [Record, Name])
    ).

field_offset(Record, field(Name, _, _), Text) :-
    format(atom(Text), '__builtin_offsetof(~w, ~w)', [Record, Name]).
