:- module(gpupp_loop_reductions,
          [ check_reductions/4          % +Tree, +Folds, +Setting, -Findings
          ]).
:- use_module(library(apply), [foldl/4, maplist/2]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(gpupp), [source_error/3]).
:- use_module(classes).
:- use_module(effects).
:- use_module(pruning).
:- use_module(updates).

/** <module> A reduction's variable may only be updated

A device starts each iteration from the identity, while a host thread keeps one
running value. Both give the serial answer only if nothing depends on what the
variable holds. So each sound use is replaced by one of these nodes, and any
access that is left is an error:

  - folded(Name, Operands, Rest, Ties, L): an update. Rest is what else it runs.
  - glance(Name, Compared, Ties, L): a look at the variable, left to pruning.pl
*/

%!  check_reductions(+Tree, +Folds:list, +Setting:dict, -Findings:list) is det.
%
%   Setting has `common`, `classes` (Name-Class for each parameter), `written`
%   (the arrays that are) and `varying` (the values that differ by iteration).
%   Findings has ties(Name, first or last), prunes(Name) if the body compares
%   with it, not_integer(Name) for the compiler to check, and not_negative(Array)
%   and sets(Name, Number) for what has to be checked at run time.
check_reductions(_, [], _, []) :-
    !.
check_reductions(Tree0, Folds, Setting, Findings) :-
    findall(Copy-Name, bound_copy(Tree0, Folds, Copy, Name), Copies),
    Context = Setting.put(_{folds: Folds, copies: Copies}),
    map_nodes(without_temporaries(Tree0, Folds), Tree0, Tree1),
    rewrite_body(Context, continue, Tree1, Tree),
    maplist(check_leftovers(Tree), Folds),
    maplist(check_operands(Tree, Context), Folds),
    foldl(ties(Tree), Folds, Ties, []),
    check_pruning(Tree, Ties, Context, Arrays),
    findall(prunes(Name), ( node_in(Tree, glance(Name, _, Kind, _)), Kind \== none ), Pruning),
    findall(not_integer(Name), ( member(Fold, Folds), takes_fractions(Tree, Context, Fold), arg(1, Fold, Name) ),
            Fractions),
    foldl(flag(Tree), Folds, Flags, []),
    append([Ties, Arrays, Pruning, Fractions, Flags], Findings).

% `double t = s + e; s = t;` is one update, if nothing else uses t.
without_temporaries(Tree, Folds, [declare(Root, Value), do(write(Place, read(place(Root, []), _), At))|Rest0],
                    [do(write(Place, Value, At))|Rest]) :-
    Place = place(parameter(Name), []),
    memberchk(fold(Name, _, _, _), Folds),
    findall(-, access_in(Tree, _, Root, _, _), [_]),
    map_nodes(without_temporaries(Tree, Folds), Rest0, Rest).

% Assigning a number is an update if it is the only one, and absorbs the variable's earlier value.
flag(Tree, fold(Name, Operator, _, _)) -->
    (   { node_in(Tree, folded(Name, [flag(Number)], _, _, At)) }
    ->  {   (   node_in(Tree, folded(Name, Operands, _, _, _)), Operands \== [flag(Number)]
            ;   node_in(Tree, glance(Name, _, _, _))
            )
        ->  report_misuse(Name, Operator, [], At)
        ;   true
        },
        [sets(Name, Number)]
    ;   []
    ).

% A helper gets the best value so far as an argument.
bound_copy(Tree, Folds, Copy, Name) :-
    member(fold(Name, Operator, Class, _), Folds),
    memberchk(Operator, [min, max]),
    node_in(Tree, declare(Copy, Value)),
    without_casts(Value, Class, read(place(parameter(Name), []), _)),
    \+ changed_in(Tree, Copy).

rewrite(Context, Tree0, Tree) :-
    map_nodes(rewritten(Context), Tree0, Tree).

% `if (v >= best) continue; best = v;` is a guarded update if the body ends there.
rewrite_body(Context, Exit, Body0, Body) :-
    flat_statements(Body0, Statements0),
    (   append(Before, [if(Test, Leave, Else)|After], Statements0),
        flat_statements(Leave, [Exit]),
        flat_statements(Else, []),
        Guarded = if(op(!, [Test]), block(After), block([])),
        member(Fold, Context.folds),
        guarded_update(Guarded, Fold, _)
    ->  append(Before, [Guarded], Statements)
    ;   Statements = Statements0
    ),
    rewrite(Context, block(Statements), Body).

rewritten(Context, loop(When, Test0, Body0, Step0), loop(When, Test, Body, Step)) :-
    rewrite(Context, Test0-Step0, Test-Step),
    rewrite_body(Context, continue, Body0, Body).
rewritten(Context, inlined(Text, Class, Body0), inlined(Text, Class, Body)) :-
    rewrite_body(Context, return(opaque), Body0, Body).
rewritten(Context, do(Expression0), do(Expression)) :-
    discarded(Expression0, Context, Expression).
rewritten(Context, declare(Copy, _), declare(Copy, opaque)) :-
    memberchk(Copy-_, Context.copies).
rewritten(Context, if(Test, Then, Else), do(folded(Name, Candidates, Rest, Ties-Parts, At))) :-
    member(Fold, Context.folds),
    guarded_update(if(Test, Then, Else), Fold, guarded(Candidate, Ties, Conditions, Others, At)),
    Fold = fold(Name, _, _, Partners),
    foldl(partner_statement(Partners, Context), Others, Assigned, []),
    findall(Part, member(Part-_, Assigned), Unsorted),
    sort(Unsorted, Parts),
    findall(Value, member(_-Value, Assigned), Values),
    rewrite(Context, [Candidate]-[Conditions, Values], Candidates-Rest).
% `if (!any) any = e;` is `any = any || e;`.
rewritten(Context, if(Test, Then, Else), Statement) :-
    flat_statements(Then, [do(write(Place, Value, At))]),
    flat_statements(Else, []),
    Place = place(parameter(Name), []),
    memberchk(fold(Name, Operator, boolean, _), Context.folds),
    Old = read(Place, _),
    memberchk(Operator-Test-New, ['||'-op(!, [Old])-or(Old, Value), (&&)-Old-and(Old, Value)]),
    rewrite(Context, do(write(Place, New, At)), Statement).
rewritten(Context, op(Relation, Operands), glance(Name, Compared, Ties, At)) :-
    member(fold(Name, Operator, Class, _), Context.folds),
    (   comparison(op(Relation, Operands), Operator, Compared0, Bound, Ties)
    ;   comparison(op(!, [op(Relation, Operands)]), Operator, Compared0, Bound, Ties)
    ),
    without_casts(Bound, Class, read(place(Root, []), At)),
    ( Root = parameter(Name) ; memberchk(Root-Name, Context.copies) ),
    rewrite(Context, Compared0, Compared).
rewritten(Context, read(place(parameter(Name), []), At), glance(Name, none, none, At)) :-
    memberchk(fold(Name, Operator, _, _), Context.folds),
    memberchk(Operator, [&&, '||']).
rewritten(Context, read(place(Copy, []), At), read(place(parameter(Name), []), At)) :-
    memberchk(Copy-Name, Context.copies).

discarded(Expression0, Context, Expression) :-
    (   member(Fold, Context.folds),
        update_of(Expression0, Fold, Operands0)
    ->  arg(1, Fold, Name),
        once(access_in(Expression0, _, _, _, At)),
        rewrite(Context, Operands0, Operands),
        Expression = folded(Name, Operands, [], none, At)
    ;   as_statement(Expression0, Statement0)
    ->  rewrite(Context, Statement0, Statement),
        Expression = inlined("", auto, Statement)
    ;   rewrite(Context, Expression0, Expression)
    ).

as_statement(sequence(First, Second), block([do(First), do(Second)])).
as_statement(and(Test, Then), if(Test, do(Then), block([]))).
as_statement(or(Test, Else), if(Test, block([]), do(Else))).
as_statement(choice(Test, Then, Else), if(Test, do(Then), do(Else))).
as_statement(op(cast(_), [Expression]), do(Expression)).

% Part-Value for an assignment to a partner. Each winner must assign the same
% parts, or a host thread would show what an earlier winner left.
partner_statement(Partners, Context, Statement) -->
    (   { Statement = do(write(place(parameter(Name), Path), Value, _)) }
    ->  { memberchk(Name, Partners), is_pure(Value), is_same_each_time(Path, Context),
          map_nodes(without_counter, Path, Steps)
        },
        [(Name-Steps)-Value]
    ;   { Statement = do(op(library(Function), Arguments)),
          copies(Function, Arguments, Target, Source, Extent)
        }
    ->  { Target =.. [_, place(parameter(Name), Path), _],
          Path = [_|_],
          memberchk(Name, Partners),
          is_same_each_time(Path-Extent, Context),
          map_nodes(without_place, Extent, Length)
        },
        [(Name-Path-Length)-Source]
    ;   { Statement = sweep(_, _, Low, High, _, loop(_, _, Body, _)) }
    ->  { is_same_each_time(Low-High, Context), flat_statements(Body, Statements) },
        { \+ access_in(Statements, write, parameter(_), [], _) },     % The loop may have no turn.
        foldl(partner_statement(Partners, Context), Statements)
    ;   { Statement = declare(_, Value), is_pure(Value) },
        [none-Value]
    ).

copies(copy, [First, Last, Target], Target, First, Start-End) :-
    First = escape(place(Root, Start), _),
    Last = escape(place(Root, End), _).
copies(memcpy, [Target, Source, Size], Target, Source, Size).

without_place(read(Place, _), Place).

without_counter(counter(_, _), counter).

is_same_each_time(Tree, Context) :-
    \+ node_in(Tree, inlined(_, _, _)),
    forall(access_in(Tree, Kind, Root, _, _),
           ( Kind == read,
             ( Root = constant(_) ; Root = parameter(Name), \+ memberchk(Name, Context.varying) )
           )).

check_leftovers(Tree, fold(Name, Operator, _, Partners)) :-
    (   access_in(Tree, _, parameter(Name), _, At)
    ->  report_misuse(Name, Operator, Partners, At)
    ;   member(Partner, Partners),
        access_in(Tree, _, parameter(Partner), _, At)
    ->  update_example(Operator, Name, Partners, Example),
        source_error(At, "'~w' can only be assigned together with '~w'"-[Partner, Name],
                     ["write '~w'"-[Example]])
    ;   true
    ).

report_misuse(Name, Operator, Partners, At) :-
    update_example(Operator, Name, Partners, Example),
    source_error(At, "'~w' is a reduction(~w), so the body can only update it"-[Name, Operator],
                 [ "write the update as a statement of its own, such as '~w'"-[Example],
                   "the value of '~w' is not known until the loop has ended"-[Name]
                 ]).

update_example(Operator, Name, Partners, Example) :-
    (   memberchk(Operator-Relation, [min-(<), max-(>)])
    ->  (   Partners = [Partner|_]
        ->  format(string(Example), "if (v ~w ~w) { ~w = v; ~w = i; }", [Relation, Name, Name, Partner])
        ;   format(string(Example), "if (v ~w ~w) ~w = v;", [Relation, Name, Name])
        )
    ;   memberchk(Operator, [&&, '||'])
    ->  format(string(Example), "~w = ~w ~w v;", [Name, Name, Operator])
    ;   format(string(Example), "~w ~w= v;", [Name, Operator])
    ).

ties(Tree, fold(Name, _, _, Partners)) -->
    (   { Partners == [] }
    ->  []
    ;   { findall(Ties-Parts-At,
                  ( node_in(Tree, folded(Name, _, _, Ties-Assigned, At)),
                    findall(Part, ( member(Part, Assigned), Part \== none ), Parts)
                  ),
                  Sites)
        },
        same_ties(Sites, Name)
    ).

same_ties([], Name) --> [ties(Name, first)].
same_ties([Ties-Parts-First|Sites], Name) -->
    {   member(Site-At, Sites),
        Site \== Ties-Parts
    ->  source_error(At, "this update of '~w' differs from an earlier one"-[Name],
                     [note(First, "each must compare in the same way, and assign the same variables")])
    ;   true
    },
    [ties(Name, Ties)].
