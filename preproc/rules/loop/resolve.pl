:- module(gpupp_loop_resolve,
          [ loop_scope/4,               % +Parameters, +Constants, +Common, -Scope
            resolve_statement/3,        % +Statement, +Scope, -Tree
            declaration//5,             % +Variable, +Meaning, +Scope0, -Scope, +Location
            fresh_number/2              % +Scope, -Number
          ]).
:- use_module(library(apply), [foldl/4, foldl/5]).
:- use_module(library(assoc), [empty_assoc/1, put_assoc/4]).
:- use_module(library(lists), [member/2]).
:- use_module(common).
:- use_module(effects).
:- use_module(meaning).
:- use_module(parameters, [is_array/1, is_reduction/1]).

/** <module> Statements of the syntax tree to the effect tree

A _scope_ is a dict. Its `names` map each name to what it means (meaning.pl).
*/

%!  loop_scope(+Parameters:list(dict), +Constants:list(atom), +Common, -Scope:dict) is det.
%
%   The scope of a loop's body. Constants are the template's.
loop_scope(Parameters, Constants, Common, Scope) :-
    empty_assoc(Empty),
    foldl(bind_constant, Constants, Empty, Outer),
    foldl(bind_parameter, Parameters, Outer, Names),
    findall(Operator, ( member(Parameter, Parameters), get_dict(kind, Parameter, reduction(Operator)) ),
            Operators),
    findall(Name, ( member(Array, Parameters), is_array(Array), Array.kind \== local, Name = Array.name ), Shared),
    findall(Name, ( member(Fold, Parameters), is_reduction(Fold), Name = Fold.name ), Folded),
    Scope = _{names: Names, common: Common, reductions: Operators, folded: Folded, shared: Shared, calls: [],
              result: value, counts: counts(0, 0)}.

bind_constant(Name, Names0, Names) :-
    put_assoc(Name, Names0, value(template_constant(Name)), Names).

bind_parameter(Parameter, Names0, Names) :-
    Root = parameter(Parameter.name),
    (   is_array(Parameter)
    ->  length(Parameter.rows, Rank),
        Meaning = handle(pointer(Root, [at(number(0))], Rank))
    ;   Parameter.kind = element(Array, Index)
    ->  length(Parameter.rows, Rank),
        Element = pointer(parameter(Array), [at(read(place(parameter(Index), []), Parameter.at))], Rank),
        target_of(Element, Parameter.at, Meaning)
    ;   Meaning = place(Root, [])
    ),
    put_assoc(Parameter.name, Names0, Meaning, Names).

%!  fresh_number(+Scope:dict, -Number:integer) is det.
fresh_number(Scope, Number) :-
    get_dict(counts, Scope, Counts),
    arg(1, Counts, Last),
    Number is Last + 1,
    nb_setarg(1, Counts, Number).

%!  resolve_statement(+Statement, +Scope:dict, -Tree) is det.
resolve_statement(Statement, Scope, Tree) :-
    statement(Statement, Scope, _, Trees, []),
    (   Trees = [Single]
    ->  Tree = Single
    ;   Tree = block(Trees)
    ).

statement(none, Scope, Scope) --> [].
statement(empty(_), Scope, Scope) --> [].
statement(block(Statements, _), Scope, Scope) -->
    { statements(Statements, Scope, Trees, []) },
    [block(Trees)].
statement(expression(Expression, _), Scope, Scope) -->
    { resolve_value(Expression, Scope, Tree) },
    [do(Tree)].
statement(declare(Declarations, _), Scope0, Scope) -->
    declarations(Declarations, Scope0, Scope).
statement(if(Test0, Then0, Else0, _), Scope, Scope) -->
    { resolve_value(Test0, Scope, Test),
      resolve_statement(Then0, Scope, Then),
      resolve_statement(Else0, Scope, Else)
    },
    [if(Test, Then, Else)].
statement(switch(Value0, Body0, _), Scope, Scope) -->
    { resolve_value(Value0, Scope, Value),
      resolve_statement(Body0, Scope, Body)
    },
    [switch(Value, Body)].
statement(while(Test, Body, _), Scope, Scope) -->
    { loop(before, Test, Body, none, Scope, Loop) },
    [Loop].
statement(do(Body, Test, _), Scope, Scope) -->
    { loop(after, Test, Body, none, Scope, Loop) },
    [Loop].
statement(for(Init, Test, Step, Body, _), Scope, Scope) -->
    { statement(Init, Scope, Inner, Trees, Rest),
      loop(before, Test, Body, Step, Inner, Loop),
      Rest = [Last],
      (   Trees = [Start, _],
          sweep(Start, Loop, Inner, Sweep)
      ->  Last = Sweep
      ;   Last = Loop
      )
    },
    [block(Trees)].
statement(range_for(Variable, Range, Body0, At), Scope, Scope) -->
    { meaning(index(Range, opaque(At), At), Scope, Element),
      declaration(Variable, Element, Scope, Inner, At, Trees, [Body]),
      resolve_statement(Body0, Inner, Body)
    },
    [loop(before, opaque, block(Trees), block([]))].
statement(case(_, Statement, _), Scope0, Scope) --> [case], statement(Statement, Scope0, Scope).
statement(default(Statement, _), Scope0, Scope) --> [default], statement(Statement, Scope0, Scope).
statement(label(Name, Statement, _), Scope0, Scope) --> [label(Name)], statement(Statement, Scope0, Scope).
statement(unroll(_, Statement, _), Scope0, Scope) --> statement(Statement, Scope0, Scope).
statement(break(_), Scope, Scope) --> [break].
statement(continue(_), Scope, Scope) --> [continue].
statement(goto(Label, _), Scope, Scope) --> [goto(Label)].
statement(return(Expression, At), Scope, Scope) -->
    {   meaning(Expression, Scope, Meaning),
        (   get_dict(result, Scope, reference)
        ->  exposed(escape, Meaning, At, Tree)
        ;   value_of(Meaning, At, Tree)
        )
    },
    [return(Tree)].

statements([], _) --> [].
statements([Statement|Statements], Scope0) -->
    statement(Statement, Scope0, Scope),
    statements(Statements, Scope).

loop(When, Test0, Body0, Step0, Scope, loop(When, Test, Body, do(Step))) :-
    (   Test0 == none
    ->  Test = number(1)
    ;   resolve_value(Test0, Scope, Test)
    ),
    resolve_statement(Body0, Scope, Body),
    resolve_value(Step0, Scope, Step).

% Nothing but the loop's own header may move its variable, or enter its body.
sweep(Start, loop(before, Test, Body0, do(Step)), Scope, Sweep) :-
    ( Start = declare(Root, First) ; Start = do(write(place(Root, []), First, _)) ),
    Step = update(Sign, place(Root, []), number(Stride), _),
    Stride > 0,
    Test = op(Relation, [read(place(Root, []), _), Bound]),
    bounds(Sign, Relation, First, Bound, Low, High),
    \+ changed_in(Body0, Root),
    \+ can_be_entered(Body0),
    fresh_number(Scope, Id),
    map_nodes(as_counter(Root, Id), Body0, Body),
    (   Stride =:= 1
    ->  Density = dense
    ;   Density = sparse
    ),
    Sweep = sweep(Id, Root, Low, High, Density, loop(before, Test, Body, do(Step))).

bounds(+, <, First, Bound, First, Bound).
bounds(+, <=, First, Bound, First, op(+, [Bound, number(1)])).
bounds(-, >=, First, Bound, Bound, op(+, [First, number(1)])).
bounds(-, >, First, Bound, op(+, [Bound, number(1)]), op(+, [First, number(1)])).

as_counter(Root, Id, read(place(Root, []), _), counter(Id, Root)).

can_be_entered(Body) :-
    map_nodes(without_own_labels, Body, Outer),
    node_in(Outer, block(Statements)),
    member(Statement, Statements),
    memberchk(Statement, [case, default, label(_)]).

without_own_labels(inlined(_, _, _), opaque).
without_own_labels(switch(_, Body), block(Labels)) :-
    findall(label(Name), node_in(Body, label(Name)), Labels).

declarations([], Scope, Scope) --> [].
declarations([Declaration|Declarations], Scope0, Scope) -->
    (   { Declaration = alias(_, _, _) }
    ->  { get_dict(common, Scope0, Common0),
          with_alias(Declaration, Common0, Common),
          put_dict(common, Scope0, Common, Scope1)
        }
    ;   { Declaration = variable(_, Type, Initialiser, _, At) }
    ->  { initial_meaning(Type, Initialiser, Scope0, Meaning) },
        declaration(Declaration, Meaning, Scope0, Scope1, At)
    ;   { Declaration = enum(_, false, _, Enumerators, _) }
    ->  { foldl(bind_enumerator, Enumerators, Scope0, Scope1) }
    ;   { Scope1 = Scope0 }
    ),
    declarations(Declarations, Scope1, Scope).

bind_enumerator(enumerator(Name, _, _), Scope0, Scope) :-
    bind(Name, value(opaque), Scope0, Scope).

initial_meaning(Type, Initialiser, Scope, Meaning) :-
    type_class(Type, Scope.common, Class),
    (   Initialiser == none
    ->  Meaning = none
    ;   Class = record(_),
        Type \= reference(_),
        ( Initialiser = parens(_, At) ; Initialiser = braces(_, At) )
    ->  meaning(construct(Type, Initialiser, At), Scope, Meaning)
    ;   ( Initialiser = parens([Single], _) ; Initialiser = braces([Single], _) ),
        Class \== array
    ->  meaning(Single, Scope, Meaning)
    ;   meaning(Initialiser, Scope, Meaning)
    ).

%!  declaration(+Variable, +Meaning, +Scope0:dict, -Scope:dict, +Location:integer)// is det.
%
%   The statements that declare Variable with the initial Meaning, or `none`.
declaration(variable(Name, Written, _, _, _), Meaning, Scope0, Scope, At) -->
    { get_dict(common, Scope0, Common),
      ( spelled_reference(Common, Written, Type) -> true ; Type = Written ),
      type_class(Type, Common, Class)
    },
    (   { alias(Type, Class, Meaning, Alias) }
    ->  frozen(Alias, Scope0, Bound),
        converted_copy(Type, Bound, Scope0, At)
    ;   { fresh_number(Scope0, Id),
          Root = local(Id, Class),
          initial_value(Type, Class, Meaning, At, Value),
          variable_meaning(Type, Root, Meaning, Bound)
        },
        [declare(Root, Value)]
    ),
    { bind(Name, Bound, Scope0, Scope) }.

% A `const double&` that is given a float holds a copy, which is made here.
converted_copy(Type, Meaning, Scope, At) -->
    (   { Type = reference(const(_)),
          Meaning = place(parameter(Name), _),
          get_dict(folded, Scope, Folded),
          \+ memberchk(Name, Folded)
        }
    ->  [do(read(Meaning, At))]
    ;   []
    ).

alias(reference(Target), Class, Meaning, Meaning) :-
    !,
    \+ ( Target = const(_), Meaning = place(_, []), Class = integer(Bits, _), Bits < 32 ),    % It may hold a part.
    Meaning \= value(_),
    Meaning \== none.
alias(_, Class, Meaning, handle(Pointer)) :-
    memberchk(Class, [pointer, array, auto]),
    pointer_of(Meaning, Pointer).

initial_value(Type, Class, Meaning, At, Value) :-
    (   Meaning == none
    ->  Value = none
    ;   (   Type = reference(Target), Target \= const(_)
        ;   Class == pointer
        ;   Type = decltype(_), Meaning = place(local(_, _), _)         % It may be a reference.
        )
    ->  exposed(borrow, Meaning, At, Value)
    ;   value_of(Meaning, At, Read),
        Value = op(cast(Class), [Read])
    ).

variable_meaning(Type, Root, Initial, Meaning) :-
    (   Type = reference(Target),
        Target \= const(_),
        Initial \== none
    ->  Meaning = place(unknown, [])
    ;   Root = local(_, pointer)
    ->  Meaning = handle(pointer(unknown, [at(opaque)], 0))
    ;   Root = local(_, array)
    ->  Meaning = pointer(Root, [at(number(0))], 0)
    ;   Meaning = place(Root, [])
    ).

% An alias keeps the subscripts that held when it was made.
frozen(place(Root, Path0), Scope, place(Root, Path)) --> frozen_path(Path0, Scope, Path).
frozen(pointer(Root, Path0, Rank), Scope, pointer(Root, Path, Rank)) --> frozen_path(Path0, Scope, Path).
frozen(handle(Pointer0), Scope, handle(Pointer)) --> frozen(Pointer0, Scope, Pointer).

frozen_path(Path0, Scope, Path) -->
    foldl(frozen_step(Scope), Path0, Path).

frozen_step(Scope, Step0, Step) -->
    (   { Step0 = at(Index), Index \= number(_) }
    ->  { fresh_number(Scope, Id),
          Root = local(Id, auto),
          Step = at(read(place(Root, []), 0))
        },
        [declare(Root, Index)]
    ;   { Step = Step0 }
    ).

bind(Name, Meaning, Scope0, Scope) :-
    put_assoc(Name, Scope0.names, Meaning, Names),
    Scope = Scope0.put(names, Names).
