:- module(gpupp_loop_flow,
          [ flow/4,                     % +Tree, +Setting, -Uses, -AtEnd
            covers/4,                   % +Name, +Start, +End, +Facts
            compares_as_written/1,      % +Range
            swept/3                     % +Range, +Facts, -Spans
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(assoc), [assoc_to_list/2, empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [append/3, member/2, select/3]).
:- use_module(library(ordsets), [ord_intersection/3, ord_subset/2, ord_union/3]).
:- use_module(effects).
:- use_module(polynomial).

/** <module> What an iteration has surely written, at each use of a parameter

The effect tree becomes a flat list of labels, jumps and uses. Sweeps over that
list carry a set of facts, and keep at each label those that hold on every way
to it. The sets only shrink, so the sweeps end. A fact is

  - assigned(Name, Path), of a value parameter
  - span(Name, Start, Length), of an array, counted in its innermost elements.
    For an array within a value parameter, Name is Parameter-Path.
  - touched(Name, Subscript): that element was read or written

A _range_ is range(Symbol, Low, High, dense or sparse), the values of a counter.
*/

%!  flow(+Tree, +Setting:dict, -Uses:list, -AtEnd) is det.
%
%   Setting has `values` (polynomial.pl), `extents`, with Name-InnerSizes for
%   each array, the `ranges` of collapsed loops, and the `uncertain` roots, which
%   an assignment may write in part only.
%
%   Uses has Use-Facts for each use that can be reached. A Use is use(Kind, Name,
%   Target, Ranges, Location), with Ranges innermost first. Target is part(Path)
%   of a value, or element(FirstSubscript, Offset, whole or part) of an array;
%   what is no polynomial is `unknown`. AtEnd is the facts at the iteration's
%   end, or `unreachable`.
flow(Tree, Setting, Uses, AtEnd) :-
    Context = Setting.put(_{lost: Setting.uncertain, continue: End, break: End, return: End, frame: _, cases: none}),
    flat_statements(Tree, Statements),
    in_stages(Statements, Stages),
    stages(Stages, Context, Code, [label(End)]),
    solve(Code, Uses, AtEnd).

% From the first label or lambda on, statements need not run in order.
in_stages([], []).
in_stages([Statement|Statements], Stages) :-
    (   ( node_in(Statement, label(_)) ; node_in(Statement, deferred(_)) )
    ->  Stages = [block([Statement|Statements])]
    ;   Stages = [Statement|Rest],
        in_stages(Statements, Rest)
    ).

% A pointer that moves casts no doubt on the stages before.
stages([], _) --> [].
stages([Stage|Stages], Context0) -->
    { get_dict(lost, Context0, Earlier),
      findall(Root, access_in(Stage, lost, Root, _, _), Lost, Earlier),
      put_dict(lost, Context0, Lost, Context)
    },
    statement(Stage, Context),
    stages(Stages, Context).

statement(block(Statements), Context) -->
    statements(Statements, Context).
statement(do(Expression), Context) -->
    expression(Context, Expression).
statement(declare(_, Value), Context) -->
    expression(Context, Value).
statement(if(Test, Then, Else), Context) -->
    test(Test, Context, Yes, No),
    [label(Yes)], statement(Then, Context), [jump(End)],
    [label(No)], statement(Else, Context), [label(End)].
statement(switch(Value, Body), Context) -->
    expression(Context, Value),
    [branch(case(Cases)), jump(default(Cases))],
    { put_dict(_{break: End, cases: Cases}, Context, Inner) },
    statement(Body, Inner),
    (   { map_nodes(without_switch, Body, Own), node_in(Own, block(Statements)), memberchk(default, Statements) }
    ->  [label(End)]
    ;   [label(default(Cases)), label(End)]
    ).
statement(case, Context) -->
    { get_dict(cases, Context, Cases) },
    [label(case(Cases))].
statement(default, Context) -->
    { get_dict(cases, Context, Cases) },
    [label(default(Cases))].
statement(loop(When, Test, Body, Step), Context) -->
    loop(When, Test, Body, Step, Context, _).
statement(sweep(Id, Root, Low0, High0, Density, loop(When, Test, Body, Step)), Context) -->
    (   { get_dict(values, Context, Values),
          polynomial(counter(Id, Root), Values, Counter),
          polynomial(Low0, Values, Low),
          polynomial(High0, Values, High)
        }
    ->  { symbol(Symbol, Counter),
          Range = range(Symbol, Low, High, Density),
          get_dict(ranges, Context, Outer),
          put_dict(ranges, Context, [Range|Outer], Inner)
        },
        loop(When, Test, Body, Step, Inner, Turn),
        { after_sweep(Turn, Range, Facts) },
        [facts(Facts)]
    ;   loop(When, Test, Body, Step, Context, _)
    ).
statement(label(Name), Context) --> { get_dict(frame, Context, Frame) }, [label(named(Frame, Name))].
statement(goto(Name), Context) --> { get_dict(frame, Context, Frame) }, [jump(named(Frame, Name))].
statement(break, Context) --> { get_dict(break, Context, Label) }, [jump(Label)].
statement(continue, Context) --> { get_dict(continue, Context, Label) }, [jump(Label)].
statement(return(Value), Context) -->
    { get_dict(return, Context, Target) },
    (   { nonvar(Target), Target = tested(Class, Yes, No) }
    ->  (   { Class == boolean ; Value = number(Number), Number < 128 }
        ->  test(Value, Context, Yes, No)
        ;   test(op(cast(Class), [Value]), Context, Yes, No)
        )
    ;   expression(Context, Value),
        [jump(Target)]
    ).

statements([], _) --> [].
statements([Statement|Statements], Context) -->
    statement(Statement, Context),
    statements(Statements, Context).

without_switch(switch(_, _), opaque).

% Turn is the code of one pass through the body.
loop(When, Test, Body, Step, Context, Turn) -->
    { put_dict(_{break: End, continue: Next}, Context, Inner),
      statement(Body, Inner, Turn, [label(Next)])
    },
    (   { When == after }
    ->  [jump(Start)]
    ;   []
    ),
    [label(Head)], test(Test, Context, Start, End),
    [label(Start)], foldl(instruction, Turn),
    statement(Step, Context), [jump(Head), label(End)].

instruction(Instruction) --> [Instruction].

after_sweep(Turn, Range, Facts) :-
    copy_term(Turn, Code),
    (   compares_as_written(Range),
        \+ leaves_early(Code),
        solve(Code, _, EachTurn),
        EachTurn \== unreachable
    ->  swept(Range, EachTurn, Spans),
        findall(Fact, holds_after(Range, EachTurn, Fact), Kept),
        ord_union(Spans, Kept, Facts)
    ;   Facts = []
    ).

%!  compares_as_written(+Range) is semidet.
%
%   No negative start meets an unsigned bound, which would end the loop at once.
compares_as_written(range(Counter, Low, High, _)) :-
    (   constant(Number, Low),
        Number >= 0
    ->  true
    ;   \+ ( node_in([Counter, Low, High], symbol(_, Class)), Class \= integer(_, signed) )
    ).

leaves_early(Code) :-
    numbervars(Code, 0, _),
    findall(Label, member(label(Label), Code), Labels),
    findall(Target, ( member(jump(Target), Code) ; member(branch(Target), Code) ), Targets),
    sort(Labels, Inside),
    sort(Targets, Wanted),
    \+ ord_subset(Wanted, Inside).

% A loop that surely runs leaves what does not depend on its counter.
holds_after(range(Symbol, Low, High, _), Facts, Fact) :-
    difference(High, Low, Turns),
    constant(Count, Turns),
    Count > 0,
    member(Fact, Facts),
    \+ node_in(Fact, Symbol).

%!  swept(+Range, +Facts:list, -Spans:list) is det.
%
%   Spans are what gets written when Facts hold for each value of Range.
swept(range(Symbol, Low, High, Density), Facts, Spans) :-
    findall(span(Name, Start, Length),
            ( Density == dense,
              member(span(Name, Each, _), Facts),
              linear_in(Symbol, Each, Stride, Base),
              Stride \== [],
              sum(Each, Stride, Next),
              covers(Name, Each, Next, Facts),
              product(Stride, Low, Skipped),
              sum(Base, Skipped, Start),
              difference(High, Low, Turns),
              product(Stride, Turns, Length)
            ),
            Unsorted),
    sort(Unsorted, Spans).

%!  covers(+Name:atom, +Start, +End, +Facts:list) is semidet.
%
%   Spans among Facts lead from the offset Start of the array Name to End.
covers(Name, Start, End, Facts) :-
    select(span(Name, Start, Length), Facts, Others),
    sum(Start, Length, Next),
    (   Next == End
    ;   covers(Name, Next, End, Others)
    ),
    !.

test(and(Left, Right), Context, Yes, No) -->
    !,
    test(Left, Context, Both, No), [label(Both)], test(Right, Context, Yes, No).
test(or(Left, Right), Context, Yes, No) -->
    !,
    test(Left, Context, Yes, Other), [label(Other)], test(Right, Context, Yes, No).
test(op(!, [Operand]), Context, Yes, No) -->
    !,
    test(Operand, Context, No, Yes).
test(op(==, [Operand, number(0)]), Context, Yes, No) -->
    !,
    test(Operand, Context, No, Yes).
test(op('!=', [Operand, number(0)]), Context, Yes, No) -->
    !,
    test(Operand, Context, Yes, No).
% A helper's result may tell whether it has assigned, as in `if (solve(x, &root)) use(root);`.
test(inlined(_, Class, Body), Context, Yes, No) -->
    { memberchk(Class, [boolean, integer(_, _)]) },
    !,
    { put_dict(_{return: tested(Class, Yes, No), frame: _}, Context, Inner) },
    statement(Body, Inner),
    [branch(Yes), jump(No)].
test(number(Number), _, Yes, No) -->
    !,
    (   { Number =:= 0 }
    ->  [jump(No)]
    ;   [jump(Yes)]
    ).
test(Expression, Context, Yes, No) -->
    expression(Context, Expression),
    [branch(Yes), jump(No)].

expression(Context, Expression) -->
    (   effect(Expression, Context)
    ->  []
    ;   []
    ).

effect(read(Place, At), Context) --> access([read], Place, At, Context).
effect(write(Place, Value, At), Context) --> expression(Context, Value), access([write], Place, At, Context).
effect(update(_, Place, Value, At), Context) -->
    expression(Context, Value),
    access([read, write], Place, At, Context).
effect(borrow(Place, At), Context) --> access([borrow], Place, At, Context).
effect(escape(Place, At), Context) --> access([escape], Place, At, Context).
effect(lost(Root, At), Context) --> access([escape], place(Root, []), At, Context).
effect(op(_, Operands), Context) --> foldl(expression(Context), Operands).
effect(sequence(First, Second), Context) --> expression(Context, First), expression(Context, Second).
effect(and(Left, Right), Context) --> test(and(Left, Right), Context, End, End), [label(End)].
effect(or(Left, Right), Context) --> test(or(Left, Right), Context, End, End), [label(End)].
effect(choice(Test, Then, Else), Context) --> statement(if(Test, do(Then), do(Else)), Context).
effect(inlined(_, _, Body), Context) --> function_body(Body, Context, _).
effect(deferred(Body), Context) --> [branch(End)], function_body(Body, Context, End).

function_body(Body, Context, End) -->
    { put_dict(_{return: End, frame: _}, Context, Inner) },
    statement(Body, Inner),
    [label(End)].

access(Kinds, place(Root, Path), At, Context) -->
    foldl(subscript(Context), Path),
    (   { Root = parameter(Name) }
    ->  { target(Name, Path, Context, Target) },
        foldl(use(Name, Target, At, Context), Kinds)
    ;   []
    ).

subscript(Context, Step) -->
    (   { Step = at(Index) }
    ->  expression(Context, Index)
    ;   []
    ).

use(Name, Target, At, Context, Kind) -->
    { _{ranges: Ranges, lost: Lost} :< Context,
      findall(Fact, ( \+ memberchk(parameter(Name), Lost), established(Kind, Name, Target, Fact) ), Facts)
    },
    [use(Kind, Name, Target, Ranges, At), facts(Facts)].

% In the standard order of terms.
established(write, Name, part(Path), assigned(Name, Path)) :-
    \+ memberchk(at(unknown), Path).
established(Kind, Name, element(Subscript, _, _), touched(Name, Subscript)) :-
    memberchk(Kind, [read, write]),
    Subscript = [[symbol(parameter(_), _)]-1].
established(write, Name, part(Path), span(Name-Array, Index, One)) :-
    \+ memberchk(at(unknown), Path),
    append(Array, [at(Index)], Path),
    constant(1, One).
established(write, Name, element(_, Offset, whole), span(Name, Offset, One)) :-
    Offset \== unknown,
    constant(1, One).

target(Name, Path0, Context, Target) :-
    maplist(known_step(Context.values), Path0, Path),
    (   memberchk(Name-Extents, Context.extents),
        Path = [at(First)|Steps]
    ->  (   foldl(offset, Extents, First-Steps, Offset-Rest)
        ->  true
        ;   Offset-Rest = unknown-[]
        ),
        (   Rest == []
        ->  Target = element(First, Offset, whole)
        ;   Target = element(First, Offset, part)
        )
    ;   Target = part(Path)
    ).

known_step(Values, Step0, Step) :-
    (   Step0 = at(Index)
    ->  (   polynomial(Index, Values, Polynomial)
        ->  Step = at(Polynomial)
        ;   Step = at(unknown)
        )
    ;   Step = Step0
    ).

offset(Extent, Outer-[at(Index)|Steps], Offset-Steps) :-
    \+ memberchk(unknown, [Extent, Outer, Index]),
    product(Outer, Extent, Rows),
    sum(Rows, Index, Offset).

solve(Code, Uses, AtEnd) :-
    numbervars(Code, 0, _),
    empty_assoc(Empty),
    solve(Code, Empty, Uses, AtEnd).

solve(Code, Labels0, Uses, AtEnd) :-
    run(Code, [], Final, Labels0, Labels, Found),
    assoc_to_list(Labels0, Before),
    (   assoc_to_list(Labels, Before)
    ->  Uses = Found,
        AtEnd = Final
    ;   solve(Code, Labels, Uses, AtEnd)
    ).

run([], Facts, Facts, Labels, Labels, []).
run([Instruction|Code], Facts0, Facts, Labels0, Labels, Uses) :-
    step(Instruction, Facts0, Facts1, Labels0, Labels1, Uses, Rest),
    run(Code, Facts1, Facts, Labels1, Labels, Rest).

step(label(Label), Facts0, Facts, Labels, Labels) -->
    { arriving(Label, Labels, Arriving),
      meet(Facts0, Arriving, Facts)
    }.
step(branch(Label), Facts, Facts, Labels0, Labels) -->
    { arriving(Label, Labels0, Before),
      meet(Facts, Before, After),
      put_assoc(Label, Labels0, After, Labels)
    }.
step(jump(Label), Facts, unreachable, Labels0, Labels) -->
    step(branch(Label), Facts, _, Labels0, Labels).
step(facts(New), Facts0, Facts, Labels, Labels) -->
    {   Facts0 == unreachable
    ->  Facts = unreachable
    ;   New = [_|_],
        length(Facts0, Count),
        Count > 256                     % Further spans would cost more time than they could save.
    ->  exclude(is_span, New, Needed),
        ord_union(Facts0, Needed, Facts)
    ;   ord_union(Facts0, New, Facts)
    }.
step(use(Kind, Name, Target, Ranges, At), Facts, Facts, Labels, Labels) -->
    (   { Facts == unreachable }
    ->  []
    ;   [use(Kind, Name, Target, Ranges, At)-Facts]
    ).

is_span(span(_, _, _)).

arriving(Label, Labels, Facts) :-
    (   get_assoc(Label, Labels, Found)
    ->  Facts = Found
    ;   Facts = unreachable
    ).

meet(First, Second, Both) :-
    (   First == unreachable
    ->  Both = Second
    ;   Second == unreachable
    ->  Both = First
    ;   ord_intersection(First, Second, Both)
    ).
