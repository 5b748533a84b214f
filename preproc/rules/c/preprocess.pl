:- module(gpupp_c_preprocess,
          [ preprocess/3,               % +Span, +View, -Tokens
            preprocess/5,               % +Span, +State0, -State, -Tokens, -Assumptions
            chosen_tokens/3,            % +Raw, -Tokens, -Assumptions
            first_state/2               % +View, -State
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module(library(gpupp)).
:- use_module(literals).
:- use_module(macros).
:- use_module(parser, [parse_expression/3]).
:- use_module(tokens, [bracketed//1]).

/** <module> Raw source to the tokens that one side compiles

A first walk decides the conditionals and notes each #define. The tokens that
are left are then expanded in one go. `#pragma unroll` becomes a token of the
kind `unroll`; other pragmas and #error are the host compiler's business.

What was taken for granted is handed back for the host compiler to confirm:

  - used(Name, Definition, Location): a macro was expanded
  - decided(Tokens, Truth, Uses, Location): a condition came out as Truth, and
    depended on the used/3 terms in Uses
*/

%!  first_state(+View:oneof([host,device]), -State) is det.
first_state(View, []-Macros) :-
    (   View == device
    ->  Definition = macro(none, [t(number, '1', 0, 0)])
    ;   Definition = none
    ),
    no_macros(Empty),
    put_macro('__GPU__', 0, per_side(Definition), Empty, Macros).

%!  preprocess(+Span:list, +View:oneof([host,device]), -Tokens:list) is det.
%!  preprocess(+Span:list, +State0, -State, -Tokens:list, -Assumptions:list) is det.
%
%   State0 comes from first_state/2, or is the State after an earlier span, whose
%   open conditionals go on in this one.
preprocess(Span, View, Tokens) :-
    first_state(View, State),
    preprocess(Span, State, _, Tokens, _).

preprocess(Span, Groups0-Macros0, Groups-Macros, Tokens, Assumptions) :-
    source_tokens(Span, Raw),
    phrase(select(Raw, Groups0-Macros0, Groups-Macros1, Selected), Assumptions, Uses),
    expand_macros(Selected, Macros1, Expanded, Uses),
    without_pragmas(Expanded, Tokens),
    lasting_macros(Macros1, Macros).

without_pragmas([], []).
without_pragmas([Token|Tokens0], Tokens) :-
    (   Token = t(name, '_Pragma', _, _),
        bracketed(_, Tokens0, Rest)
    ->  without_pragmas(Rest, Tokens)
    ;   Tokens = [Token|More],
        without_pragmas(Tokens0, More)
    ).

%!  chosen_tokens(+Raw:list, -Tokens:list, -Assumptions:list) is det.
%
%   Tokens are those that the conditionals in Raw leave for the host, unexpanded.
chosen_tokens(Raw, Tokens, Assumptions) :-
    first_state(host, State),
    once(phrase(select(Raw, State, _, Tokens), Assumptions)).

% Each open conditional is group(State, Sides). State is `taking`, `waiting` for
% a true branch, or `done`; Sides is `per_side` once __GPU__ has had a say.
select([], State, State, []) --> !.
select(Raw0, State0, State, Tokens) -->
    { idle_conditional(Raw0, Raw) },
    !,
    select(Raw, State0, State, Tokens).
select([Token|Raw], Groups0-Macros0, State, Tokens) -->
    (   { Token = directive([t(_, Word, _, _)|Line], At, End) }
    ->  directive(Word, Line, At-End, Groups0, Groups, Macros0, Macros, Tokens, Rest)
    ;   {   Token = t(_, _, _, _),
            is_taking(Groups0)
        ->  Tokens = [Token|Rest]
        ;   Tokens = Rest
        },
        { Groups = Groups0, Macros = Macros0 }
    ),
    select(Raw, Groups-Macros, State, Rest).

% One that changes nothing for the device, so the compiler may decide it as it likes.
idle_conditional -->
    [directive([t(_, Word, _, _)|_], _, _)],
    { memberchk(Word, [if, ifdef, ifndef]) },
    idle_lines.

idle_lines --> [directive([t(_, endif, _, _)|_], _, _)], !.
idle_lines --> idle_conditional, !, idle_lines.
idle_lines -->
    [directive([t(_, Word, _, _)|Line], _, _)],
    {   Word == define
    ->  Line = [t(_, Name, _, _)|_], fallback_for_library(Name)
    ;   Word == include
    ->  Line = [t(_, Header, _, _)|_], sub_atom(Header, 0, _, _, <)
    ;   Word == pragma
    ->  \+ memberchk(t(_, unroll, _, _), Line)
    ;   memberchk(Word, [else, elif, error, warning])
    },
    idle_lines.

is_taking([]).
is_taking([group(taking, _)|_]).

directive(Word, Line, At-_, Groups0, Groups, Macros, Macros, Tail, Tail) -->
    conditional(Word, Line, At, Macros, Groups0, Groups),
    !.
directive(Word, [t(name, Name, _, NameEnd)|Line], At-End, Groups, Groups, Macros0, Macros, Tail, Tail) -->
    { memberchk(Word, [define, undef]) },
    !,
    {   is_taking(Groups)
    ->  definition(Word, NameEnd, Line, Definition),
        define(Name, End, Definition, Groups, Macros0, Macros)
    ;   memberchk(group(_, per_side), Groups)
    ->  % macro_at/3 may have read this line, so pin what holds before it.
        macro_definition(Macros0, At, Name, Before),
        ( Before = per_side(Definition) -> true ; Definition = Before ),
        define(Name, End, Definition, Groups, Macros0, Macros)
    ;   Macros = Macros0
    }.
directive(pragma, Line, At-End, Groups, Groups, Macros, Macros, [t(unroll, Count, At, End)|Tail], Tail) -->
    { is_taking(Groups),
      unroll_count(Line, Macros, Count)
    },
    !.
directive(_, _, _, Groups, Groups, Macros, Macros, Tail, Tail) --> [].

unroll_count([t(_, 'GCC', _, _)|Line], Macros, Count) :-
    unroll_count(Line, Macros, Count).
unroll_count([t(_, unroll, _, _)], _, none).
unroll_count([t(_, unroll, _, _)|Line], Macros, Count) :-
    expand_macros(Line, Macros, Tokens, _),
    ( Tokens = [t(number, Text, _, _)] ; Tokens = [_, t(number, Text, _, _), _] ),
    integer_literal(Text, Count, _),
    Count > 0.

define(Name, From, Definition, Groups, Macros0, Macros) :-
    (   memberchk(group(_, per_side), Groups)
    ->  put_macro(Name, From, per_side(Definition), Macros0, Macros)
    ;   put_macro(Name, From, Definition, Macros0, Macros)
    ).

definition(undef, _, _, none).
definition(define, NameEnd, Line, macro(Parameters, Body)) :-
    (   Line = [t(punct, '(', NameEnd, _)|_],
        bracketed(Tokens, Line, Body)
    ->  maplist(arg(2), Tokens, Words),
        exclude(==(','), Words, Parameters)
    ;   Parameters = none,
        Body = Line
    ).

conditional(endif, _, _, _, Groups0, Groups) -->
    { Groups0 = [_|Groups] -> true ; Groups = [] }.
conditional(else, _, _, _, [group(State0, Sides)|Groups], [group(State, Sides)|Groups]) -->
    { State0 == waiting -> State = taking ; State = done }.
conditional(Word, Line, At, Macros, Groups, [Group|Groups]) -->
    { condition(Word, Line, At, Condition) },
    (   { is_taking(Groups) }
    ->  decide(Condition, At, Macros, both, Group)
    ;   { Group = group(done, both) }
    ).
conditional(Word, Line, At, Macros, [group(State, Sides)|Groups], [Group|Groups]) -->
    { atom_concat(el, If, Word),
      condition(If, Line, At, Condition)
    },
    (   { State == waiting }
    ->  decide(Condition, At, Macros, Sides, Group)
    ;   { Group = group(done, Sides) }
    ).

condition(if, Line, _, Line).
condition(ifdef, [Name|_], At, [t(name, defined, At, At), Name]).
condition(ifndef, [Name|_], At, [t(punct, !, At, At), t(name, defined, At, At), Name]).

decide(Condition, At, Macros0, Sides0, group(State, Sides)) -->
    { with_least_standard(Macros0, At, Macros),
      phrase(without_defined(Condition, Macros, Plain, Shared), Tested),
      expand_macros(Plain, Macros, Expanded, Expansions),
      phrase(without_defined(Expanded, Macros, Settled, _), _),
      phrase(without_names(Settled, Numeric), Undefined),
      foldl(append, [Tested, Expansions, Undefined], [], Uses),
      (   Numeric \== [],
          parse_expression(Numeric, [], Expression),
          value(Expression, Value)
      ->  true
      ;   source_error(At, "this condition has no integer value", [])
      ),
      ( Value =:= 0 -> Truth = false, State = waiting ; Truth = true, State = taking ),
      ( memberchk(used(_, per_side(_), _), Uses) -> Sides = per_side ; Sides = Sides0 )
    },
    [decided(Shared, Truth, Uses, At)].

with_least_standard(Macros0, At, Macros) :-
    (   macro_definition(Macros0, At, '__cplusplus', none)
    ->  put_macro('__cplusplus', 0, macro(none, [t(number, '201703L', At, At)]), Macros0, Macros)
    ;   Macros = Macros0
    ).

% Shared keeps each `defined` that must come out the same for the host.
without_defined([], _, [], []) --> [].
without_defined([Token|Tokens], Macros, [Plain|Plains], Shared) -->
    (   { Token = t(name, defined, At, End),
          (   Tokens = [Operand|Rest], Operand = t(name, Name, _, _)
          ;   Tokens = [_, Operand, t(punct, ')', _, _)|Rest], Operand = t(name, Name, _, _)
          )
        }
    ->  { macro_definition(Macros, At, Name, Definition),
          ( memberchk(Definition, [none, per_side(none)]) -> Digit = '0' ; Digit = '1' ),
          Plain = t(number, Digit, At, End),
          ( Definition = per_side(_) -> Shared = [Plain|More] ; Shared = [Token, Operand|More] )
        },
        [used(Name, Definition, At)]
    ;   { Plain = Token, Shared = [Token|More], Rest = Tokens }
    ),
    without_defined(Rest, Macros, Plains, More).

without_names([], []) --> [].
without_names([Token|Tokens], [Numeric|Numerics]) -->
    (   { Token = t(name, Name, At, End), \+ memberchk(Name, [true, false, and, or, not]) }
    ->  { Numeric = t(number, '0', At, End),
          ( Tokens = [t(punct, '(', _, _)|_], bracketed(_, Tokens, Rest) -> true ; Rest = Tokens )
        },
        (   { Name == '__GPU__' }
        ->  [used(Name, per_side(none), At)]
        ;   [used(Name, none, At)]
        )
    ;   { Numeric = Token, Rest = Tokens }
    ),
    without_names(Rest, Numerics).

value(literal(number, Text, _), Value) :- integer_literal(Text, Value, _).
value(literal(char, Text, _), Value) :- literal_bytes(Text, [Value]).
value(literal(bool, Text, _), Value) :- ( Text == true -> Value = 1 ; Value = 0 ).
value(unary(Operator, Operand, _), Value) :-
    value(Operand, Right),
    memberchk(Operator-Left-Binary, [(+)-0-(+), (-)-0-(-), (!)-0-(==), (~)-(-1)-(^)]),
    integer_operation(Binary, Left, Right, Value).
value(binary(Operator, A, B, _), Value) :-
    value(A, Left),
    (   Operator == &&, Left =:= 0
    ->  Value = 0
    ;   Operator == '||', Left =\= 0
    ->  Value = 1
    ;   value(B, Right),
        integer_operation(Operator, Left, Right, Value)
    ).
value(conditional(Test, Then, Else, _), Value) :-
    value(Test, Truth),
    ( Truth =\= 0 -> value(Then, Value) ; value(Else, Value) ).
