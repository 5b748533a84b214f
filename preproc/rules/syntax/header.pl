:- module(gpupp_header,
          [ read_level/2,               % +Level0, -Level
            header_text/3,              % +Levels, +Outermost, -Text
            may_declare/2,              % +Levels, +Name
            level_counter/2,            % +Level, -Counter
            fixed_operand/2,            % +Counter, -Tokens
            is_rectangular/1            % +Counters
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/2, append/3, is_set/1, last/2, member/2]).
:- use_module(library(gpupp), [macro_at/3, source_error/3]).
:- use_module(macros).
:- use_module(words).

/** <module> The shape of a loop's header

A level is for(Init, Test, Step, Location), also for a `while`, or
range(Init, Declaration, Range, Location); each part is a list of tokens.
Only shapes are judged here. What a header does is loop/iterations.pl's business.
*/

%!  read_level(+Level0:compound, -Level:compound) is det.
%
%   Level0 is level(Keyword, Tokens, Location), with the tokens in the parentheses.
read_level(level(Keyword, Tokens, At), Level) :-
    split_at(;, Tokens, Pieces),
    (   Keyword == while
    ->  Level = for([], Tokens, [], At)
    ;   Pieces = [Init, Test, Step]
    ->  Level = for(Init, Test, Step, At)
    ;   ( Pieces = [Init, Rest] ; Pieces = [Rest], Init = [] ),
        phrase(( up_to([:], Declaration), word(:), rest(Range) ), Rest)
    ->  Level = range(Init, Declaration, Range, At)
    ;   expand_macros(Tokens, Expanded),
        Expanded \== Tokens
    ->  read_level(level(Keyword, Expanded, At), Level)
    ;   source_error(At, "expected two ';' or a ':' in this loop's header", [])
    ).

%!  header_text(+Levels:list, +Outermost:oneof([whole,started]), -Text:atom) is det.
%
%   If the outermost level is `started`, its first part is left out.
header_text([Outer0|Inner], Outermost, Text) :-
    (   Outermost == started
    ->  Outer0 =.. [Kind, _|Parts],
        Outer =.. [Kind, []|Parts]
    ;   Outer = Outer0
    ),
    maplist(level_text, [Outer|Inner], Texts),
    atomic_list_concat(Texts, ' ', Text).

level_text(Level, Text) :-
    Level =.. [Kind, First, Second, Third, _],
    maplist(tokens_text, [First, Second, Third], [Init, Middle, Last]),
    (   Kind == for
    ->  format(atom(Text), "for (~w; ~w; ~w)", [Init, Middle, Last])
    ;   First == []
    ->  format(atom(Text), "for (~w : ~w)", [Middle, Last])
    ;   format(atom(Text), "for (~w; ~w : ~w)", [Init, Middle, Last])
    ).

%!  may_declare(+Levels:list, +Name:atom) is nondet.
%
%   Name stands where a declaration can, other than in the outermost level's first part.
may_declare([Outer|Inner], Name) :-
    ( arg(2, Outer, Tokens) ; member(Level, Inner), between(1, 2, Part), arg(Part, Level, Tokens) ),
    expand_macros(Tokens, Expanded),
    append(_, [t(Kind, Before, _, _), t(name, Name, _, _)|_], Expanded),
    ( Kind == name ; memberchk(Before, [*, &, &&, >, '[', ',', ')']) ).

name_in(Tokens, Name) :-
    expand_macros(Tokens, Expanded),
    append(Before, [t(name, Name, _, _)|_], Expanded),
    \+ ( last(Before, t(_, Access, _, _)), memberchk(Access, ['.', ->]) ).

%!  level_counter(+Level:compound, -Counter:dict) is semidet.
%
%   Level reads `for (init; i RELATION bound; i += step)` or the like, perhaps with several
%   comparisons joined by `&&`, and neither a bound nor the step names i. Counter has
%
%     - name, at, and init (tokens); step: Sign-Tokens, or Sign-one
%     - comparisons: a list of comparison(Tokens, Relation, Side, Bound). Relation is less, less_equal,
%       greater, greater_equal or not_equal. Side is what is done to i: same, Sign-Tokens or cast(Tokens).
level_counter(for(Init, Test, Step0, At), Counter) :-
    unparenthesised(Step0, StepTokens),
    phrase(step(Name, Step), StepTokens),
    comparisons(Name, Test, Comparisons),
    Counter = _{name: Name, at: At, init: Init, comparisons: Comparisons, step: Step},
    \+ counter_reads(Counter, Name),
    !.

comparisons(Name, Test0, Comparisons) :-
    unparenthesised(Test0, Test),
    (   phrase(( up_to([&&], First), word(&&), rest(Others) ), Test)
    ->  maplist(comparisons(Name), [First, Others], Lists),
        append(Lists, Comparisons)
    ;   comparison(Name, Test, Comparison),
        Comparisons = [Comparison]
    ).

comparison(Name, Test, comparison(Test, Relation, Side, Bound)) :-
    append(Left, [t(punct, Operator, _, _)|Right], Test),
    (   relation(Operator, Relation, _),
        side(Left, Name, Side),
        Bound = Right
    ;   relation(Operator, _, Relation),
        side(Right, Name, Side),
        Bound = Left
    ),
    is_operand(shift, Bound).

% The operator, its name, and its name with the operands swapped.
relation(<, less, greater).
relation(<=, less_equal, greater_equal).
relation(>, greater, less).
relation(>=, greater_equal, less_equal).
relation('!=', not_equal, not_equal).

step(Name, Sign-one) -->
    ( variable(Name), word(Operator) ; word(Operator), variable(Name) ),
    { memberchk(Operator-Sign, [(++)-(+), (--)-(-)]) }.
step(Name, Step) -->
    variable(Name), word(Operator), rest(Value),
    {   Operator == (=)
    ->  side(Value, Name, Sign-Amount)
    ;   memberchk(Operator-Sign, [(+=)-(+), (-=)-(-)]),
        Amount = Value,
        is_operand(shift, Amount)
    },
    { Amount = [t(number, '1', _, _)] -> Step = Sign-one ; Step = Sign-Amount }.

variable(Name) --> [t(name, Name, At, _)], { \+ macro_at(At, Name, _) }.

side(Tokens0, Name, Side) :-
    unparenthesised(Tokens0, Tokens),
    phrase(changed(Name, Side), Tokens).

changed(Name, same) --> variable(Name).
changed(Name, cast(Type)) --> group('(', Type), variable(Name).
changed(Name, cast(Type)) --> word(static_cast), word(<), up_to([>], Type), word(>), group('(', [t(name, Name, _, _)]).
changed(Name, cast([Type])) -->
    [Type],
    { Type = t(name, Word, _, _), memberchk(Word, [int, long, unsigned, size_t, double, float]) },
    group('(', [t(name, Name, _, _)]).
changed(Name, Sign-Amount) -->
    variable(Name), word(Sign), rest(Amount),
    { memberchk(Sign, [+, -]), is_operand(product, Amount) }.
changed(Name, (+)-Amount) -->
    up_to([+], Amount), word(+), variable(Name),
    { is_operand(product, Amount) }.

% No operator outside brackets binds less tightly than a shift, or than a product.
is_operand(Tightness, Tokens) :-
    Tokens \== [],
    expand_macros(Tokens, Expanded),
    phrase(operand(Tightness), Expanded).

operand(Tightness) -->
    (   group(_, _)
    ->  operand(Tightness)
    ;   [t(name, _, _, _)], template_arguments
    ->  operand(Tightness)
    ;   word(Word)
    ->  { \+ is_looser(Tightness, Word) },
        operand(Tightness)
    ;   []
    ).

is_looser(_, Word) :-
    memberchk(Word, [ <, >, <=, >=, <=>, ==, '!=', &, ^, '|', &&, '||', ?, ',', =, +=, -=, *=, /=, '%=', &=, ^=, '|=',
                      <<=, >>=, and, or, xor, bitand, bitor, not_eq ]).
is_looser(product, Word) :-
    memberchk(Word, [+, -, <<, >>]).

counter_reads(Counter, Name) :-
    fixed_operand(Counter, Tokens),
    name_in(Tokens, Name).

%!  fixed_operand(+Counter:dict, -Tokens:list) is nondet.
%
%   Tokens is a bound, the step, or what a comparison adds to the variable.
fixed_operand(Counter, Tokens) :-
    _{comparisons: Comparisons, step: _-Step} :< Counter,
    ( member(comparison(_, _, Side, Bound), Comparisons), ( Tokens = Bound ; Side = _-Tokens ) ; Tokens = Step ),
    is_list(Tokens).

%!  is_rectangular(+Counters:list(dict)) is semidet.
%
%   An inner loop starts afresh each time, and no level names another's variable.
is_rectangular([Outer|Inner]) :-
    maplist(get_dict(name), [Outer|Inner], Variables),
    is_set(Variables),
    maplist(first_value, Inner, Starts),
    append(Starts, Tokens),
    \+ ( member(Name, Variables),
         ( name_in(Tokens, Name) ; member(Counter, [Outer|Inner]), counter_reads(Counter, Name) )
       ).

first_value(Counter, Value) :-
    _{name: Name, init: Init} :< Counter,
    split_list(expressions, Init, [_]),
    once(append(_, [t(name, Name, _, _)|Value], Init)),
    Value = [t(_, Start, _, _)|_],
    memberchk(Start, [=, '{', '(']).
