:- module(gpupp_loop_updates,
          [ update_of/3,                % +Expression, +Fold, -Operands
            guarded_update/3,           % +Statement, +Fold, -Update
            comparison/5,               % +Test, +Operator, -Candidate, -Bound, -Ties
            without_casts/3             % +Expression, +Class, -Plain
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2, select/3]).
:- use_module(effects).

/** <module> The ways to write the update of a reduction

A _fold_ is fold(Name, Operator, Class, Partners), where Partners are the names
that are declared `reduction(at Name)`. Each form here means `x = x op e` for
an e that is the same whatever x holds. Operands are handed back unchecked.
*/

%!  update_of(+Expression, +Fold, -Operands:list) is semidet.
%
%   Expression, whose value is not used, combines Fold's variable with Operands.
%   Those of `found = 1` are [flag(1)], which needs more checks to be an update.
update_of(update(Written, place(parameter(Name), []), Value, _), Fold, [Value]) :-
    Fold = fold(Name, Operator, Class, []),
    (   continues(Written, Operator, Class)
    ;   memberchk(Written-Operator, [('|')-'||', (&)-(&&)]),
        is_truth(Value)
    ),
    !.
update_of(write(place(parameter(Name), []), Value, _), Fold, Operands) :-
    Fold = fold(Name, _, _, []),
    (   combined(Value, Fold, Found, [])
    ->  Operands = Found
    ;   Fold = fold(_, Operator, _, _),
        memberchk(Operator, [min, max, &, '|']),
        ( Value = number(Number) ; Value = op(-, [number(Magnitude)]), Number is -Magnitude )
    ->  Operands = [flag(Number)]
    ).

% `x Written e` is an update for Operator.
continues(Operator, Operator, _).
continues(-, +, _).
continues(/, *, floating(_)).
continues(Written, Operator, boolean) :-
    member(Pair, [('|')-'||', (&)-(&&)]),
    ( Pair = Written-Operator ; Pair = Operator-Written ).

is_truth(op(Operator, _)) :- memberchk(Operator, [<, <=, >, >=, ==, '!=', !, cast(boolean)]).
is_truth(op(helper(_, boolean), _)).
is_truth(op(library(Function), _)) :- memberchk(Function, [isnan, isinf, isfinite, isnormal, signbit]).
is_truth(inlined(_, boolean, _)).
is_truth(read(place(local(_, boolean), []), _)).
is_truth(and(_, _)).
is_truth(or(_, _)).
is_truth(number(Number)) :- between(0, 1, Number).

combined(Expression0, Fold) -->
    { arg(3, Fold, Class),
      without_casts(Expression0, Class, Expression)
    },
    combination(Expression, Fold).

combination(read(place(parameter(Name), []), _), fold(Name, _, _, _)) --> [].
combination(number(Number), fold(_, Operator, Class, _)) -->
    { memberchk(Number-Decisive, [1-'||', 0-(&&)]),
      continues(Decisive, Operator, Class)
    }.
combination(op(Written, [Left, Right]), Fold) -->
    { Fold = fold(_, Operator, Class, _),
      continues(Written, Operator, Class)
    },
    (   combined(Left, Fold), [Right]
    ;   { \+ memberchk(Written, [-, /]) },
        [Left], combined(Right, Fold)
    ).
combination(and(Left, Right), Fold) --> short_circuit(&&, Left, Right, Fold).
combination(or(Left, Right), Fold) --> short_circuit('||', Left, Right, Fold).
combination(op(library(Function), Arguments0), Fold) -->
    { Fold = fold(_, Operator, _, _),
      memberchk(Function-Operator, [min-min, fmin-min, fminf-min, max-max, fmax-max, fmaxf-max]),
      ( Arguments0 = [op(construct, Arguments)] -> true ; Arguments = Arguments0 ),
      select(Argument, Arguments, Others)
    },
    combined(Argument, Fold),
    foldl(operand, Others).
combination(op(library(Function), [Left, Right, Addend]), Fold) -->
    { memberchk(Function, [fma, fmaf]), arg(2, Fold, +) },
    [op(*, [Left, Right])],
    combined(Addend, Fold).
combination(op(library(accumulate), [First, Last, Start]), Fold) -->
    { arg(2, Fold, +) },
    [First, Last],
    combined(Start, Fold).
combination(choice(Test, Then, Else), Fold) -->
    { Fold = fold(_, _, Class, _),
      member(Better-Chosen-Kept, [Test-Then-Else, op(!, [Test])-Else-Then]),
      beats(Better, Fold, Candidate, _),
      same_candidate(Candidate, Chosen, Class),
      combined(Kept, Fold, [], [])
    },
    [Candidate].
combination(choice(Test, Then, Else), Fold) -->
    combined(Then, Fold),
    combined(Else, Fold),
    [op(cast(boolean), [Test])].

operand(Operand) --> [Operand].

% Whether the right side is evaluated must not matter.
short_circuit(Written, Left, Right, Fold) -->
    { Fold = fold(_, Operator, Class, _),
      continues(Written, Operator, Class)
    },
    (   combined(Left, Fold), { is_pure(Right) }, [Right]
    ;   [Left], combined(Right, Fold)
    ).

%!  without_casts(+Expression, +Class, -Plain) is det.
%
%   Plain lacks the conversions around Expression that lose nothing of a Class.
without_casts(Expression, Class, Plain) :-
    (   Expression = op(cast(To), [Inner]),
        holds_all(To, Class)
    ->  without_casts(Inner, Class, Plain)
    ;   Plain = Expression
    ).

holds_all(Class, Class).
holds_all(auto, _).
holds_all(other(_), _).
holds_all(floating(double), floating(float)).
holds_all(integer(Wide, signed), integer(Narrow, _)) :- Wide > Narrow.

same_candidate(First0, Second0, Class) :-
    without_casts(First0, Class, First),
    without_casts(Second0, Class, Second),
    (   First = write(place(Root, []), _, _)                    % `if ((v = f(i)) < best) best = v;`
    ->  Second = read(place(Root, []), _)
    ;   same_value(First, Second)
    ).

%!  comparison(+Test, +Operator, -Candidate, -Bound, -Ties) is nondet.
%
%   Test holds if Candidate is a better min or max than Bound. Ties is `last`
%   if it also holds where they are equal, and otherwise `first`.
comparison(op(!, [op(Relation, Operands)]), Operator, Candidate, Bound, Ties) :-
    memberchk(Relation-Opposite, [(<)-(>=), (<=)-(>), (>)-(<=), (>=)-(<)]),
    comparison(op(Opposite, Operands), Operator, Candidate, Bound, Ties).
comparison(op(Relation, [Left, Right]), Operator, Candidate, Bound, Ties) :-
    memberchk(Relation-Ties-Lesser-Greater,
              [(<)-first-Left-Right, (<=)-last-Left-Right, (>)-first-Right-Left, (>=)-last-Right-Left]),
    memberchk(Operator-Candidate-Bound, [min-Lesser-Greater, max-Greater-Lesser]).

beats(Test, fold(Name, Operator, Class, _), Candidate, Ties) :-
    comparison(Test, Operator, Candidate, Bound, Ties),
    without_casts(Bound, Class, read(place(parameter(Name), []), _)).

%!  guarded_update(+Statement, +Fold, -Update) is semidet.
%
%   Statement is a form of `if (v < best) { best = v; where = i; }`. Update is
%   guarded(Candidate, Ties, Conditions, Others, Location), where Others are the
%   statements beside the assignment to Fold's variable.
guarded_update(Statement, Fold, guarded(Candidate, Ties, Conditions, Others, At)) :-
    Fold = fold(Name, _, Class, _),
    Statement = if(_, _, _),
    guards(Statement, Tests, [], Statements),
    append(Before, [Test|After], Tests),
    beats(Test, Fold, Candidate, Ties),
    is_pure(After),
    select(do(write(place(parameter(Name), []), Value, At)), Statements, Others),
    same_candidate(Candidate, Value, Class),
    !,
    append(Before, After, Conditions).

guards(Statement, Tests, Tail, Statements) :-
    flat_statements(Statement, Flat),
    (   Flat = [if(Test, Then, Else)],
        (   flat_statements(Else, [])
        ->  Condition-Arm = Test-Then
        ;   flat_statements(Then, [])
        ->  Condition-Arm = op(!, [Test])-Else
        )
    ->  conjuncts(Condition, Tests, Inner),
        guards(Arm, Inner, Tail, Statements)
    ;   Tests = Tail,
        Statements = Flat
    ).

conjuncts(and(Left, Right)) --> !, conjuncts(Left), conjuncts(Right).
conjuncts(op(!, [or(Left, Right)])) --> !, conjuncts(op(!, [Left])), conjuncts(op(!, [Right])).
conjuncts(op(!, [op(!, [Test])])) --> !, conjuncts(Test).
conjuncts(Test) --> [Test].
