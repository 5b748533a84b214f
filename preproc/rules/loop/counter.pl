:- module(gpupp_loop_counter,
          [ level_counter/3,            % +Level, +Known, -Counter
            first_value/3,              % +Counter, +Known, -Expression
            is_fixed/2,                 % +Expression, -Names
            soft_parse/4                % +Kind, +Tokens, +Known, -Tree
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3]).
:- use_module('../c/macros', [expand_macros/2]).
:- use_module('../c/parser', [parse_expression/3, parse_statement/3]).
:- use_module('../c/tree', [children/2]).
:- use_module(host_functions, [returned_by/3]).
:- use_module(words).

/** <module> Recognising a counted header

The expanded header decides whether it is counted. The bound and the step are
then cut from the raw tokens, at the operators that the syntax tree points to.
*/

%!  soft_parse(+Kind:oneof([expression,statement]), +Tokens:list, +Known:list, -Tree) is semidet.
%
%   Fails for C++ that is beyond the device's grammar, as a header may be.
soft_parse(Kind, Tokens, Known, Tree) :-
    catch(( expand_macros(Tokens, Expanded),
            Expanded \== [],
            parse(Kind, Expanded, Known, Tree)
          ),
          source_error(_, _, _),
          fail).

parse(expression, Tokens, Known, Tree) :- parse_expression(Tokens, Known, Tree).
parse(statement, Tokens, Known, Tree) :- parse_statement(Tokens, Known, Tree).

%!  level_counter(+Level, +Known:list, -Counter:dict) is semidet.
%
%   Level is `for (init; i RELATION bound; i += step)` or the like, where
%   neither the bound nor the step has an effect or names i. Counter has
%
%     - name, at, and init (tokens)
%     - relation: less, less_equal, greater, greater_equal or not_equal
%     - side: what the condition does to i: same, Sign-Tokens or cast(Type)
%     - bound: tokens; step: Sign-Tokens, or Sign-one
%     - inputs: the syntax trees of the bound, the step and any offset
%     - reads: the names that these use
level_counter(level(for, Header, _), Known, Counter) :-
    split_at(;, Header, [Init, TestTokens, StepTokens]),
    soft_parse(expression, StepTokens, Known, StepTree),
    step(StepTree, StepTokens, Name, At, Step, StepInputs),
    soft_parse(expression, TestTokens, Known, binary(Operator, Left, Right, OperatorAt)),
    operands(TestTokens, Operator, OperatorAt, LeftTokens, RightTokens),
    (   side(Left, LeftTokens, Name, Side, SideInputs),
        relation(Operator, Relation, _),
        Bound-Limit = RightTokens-Right
    ;   side(Right, RightTokens, Name, Side, SideInputs),
        relation(Operator, _, Relation),
        Bound-Limit = LeftTokens-Left
    ),
    append([Limit|StepInputs], SideInputs, Inputs),
    foldl(fixed(0), Inputs, Names, []),
    \+ memberchk(Name, Names),
    !,
    Counter = _{name: Name, at: At, init: Init, relation: Relation, side: Side, bound: Bound, step: Step,
                inputs: Inputs, reads: Names}.

% The operator, its name, and its name with the operands swapped.
relation(<, less, greater).
relation(<=, less_equal, greater_equal).
relation(>, greater, less).
relation(>=, greater_equal, less_equal).
relation('!=', not_equal, not_equal).

operands(Tokens, Operator, At, Left, Right) :-
    unparenthesised(Tokens, Inner),
    findall(Before-After, append(Before, [t(punct, Operator, At, _)|After], Inner), [Left-Right]).

step(Tree, _, Name, At, Sign-one, []) :-
    ( Tree = unary(Operator, id(Name, At), _) ; Tree = postfix(Operator, id(Name, At), _) ),
    atom(Name),
    memberchk(Operator-Sign, [(++)-(+), (--)-(-)]).
step(assign(Operator, id(Name, At), Value, OperatorAt), Tokens, Name, At, Step, Inputs) :-
    atom(Name),
    operands(Tokens, Operator, OperatorAt, _, ValueTokens),
    (   Operator == (=)
    ->  side(Value, ValueTokens, Name, Sign-Amount, Inputs)
    ;   memberchk(Operator-Sign, [(+=)-(+), (-=)-(-)]),
        Amount = ValueTokens,
        Inputs = [Value]
    ),
    (   Amount = [t(number, '1', _, _)]
    ->  Step = Sign-one
    ;   Step = Sign-Amount
    ).

side(id(Name, _), _, Name, same, []).
side(cast(_, Type, id(Name, _), _), _, Name, cast(Type), []).
side(construct(Type, parens([id(Name, _)], _), _), _, Name, cast(Type), []).
side(binary(Sign, id(Name, _), Amount, At), Tokens, Name, Sign-Right, [Amount]) :-
    memberchk(Sign, [+, -]),
    operands(Tokens, Sign, At, _, Right).
side(binary(+, Amount, id(Name, _), At), Tokens, Name, (+)-Left, [Amount]) :-
    operands(Tokens, +, At, Left, _).

%!  first_value(+Counter:dict, +Known:list, -Expression) is semidet.
%
%   The header's first part does nothing but give Expression to the variable.
first_value(Counter, Known, Value) :-
    _{name: Name, at: At, init: Init} :< Counter,
    append(Init, [t(punct, ;, At, At)], Tokens),
    soft_parse(statement, Tokens, Known, Statement),
    (   Statement = declare([variable(Name, _, Value, _, _)], _)
    ->  Value \== none
    ;   Statement = expression(assign(=, id(Name, _), Value, _), _)
    ).

%!  is_fixed(+Expression, -Names:list) is semidet.
%
%   Expression has no effect, and so the same value as long as Names have.
is_fixed(Expression, Names) :-
    fixed(0, Expression, Names, []).

fixed(Depth, Tree) -->
    { \+ may_have_effect(Tree) },
    (   { Tree = call(Callee, Arguments, At), \+ is_query(Callee, Arguments) }
    ->  getter(Depth, Callee, At)
    ;   { Tree = id(Name, _) ; Tree = member(unary(*, id(this, _), _), Name, _) }
    ->  [Name]
    ;   []
    ),
    { children(Tree, Children) },
    foldl(fixed(Depth), Children).

getter(Depth, Callee, At) -->
    { Depth < 3,
      ( Callee = id(Name, _) ; Callee = member(_, Name, _) ),
      atom(Name),
      returned_by(Name, At, Tokens),
      soft_parse(expression, Tokens, [], Returned),
      Deeper is Depth + 1
    },
    fixed(Deeper, Returned).

may_have_effect(assign(_, _, _, _)).
may_have_effect(postfix(_, _, _)).
may_have_effect(unary(Operator, _, _)) :- memberchk(Operator, [++, --]).
may_have_effect(binary(',', _, _, _)).
may_have_effect(lambda(_, _, _)).
may_have_effect(throw(_, _)).

is_query(member(_, Name, _), []) :-
    memberchk(Name, [size, length, rows, cols, front, back]).
is_query(member(_, Name, _), [_]) :-
    memberchk(Name, [at, extent]).
is_query(id(Name, _), _) :-
    is_query_name(Name).

is_query_name(instance(Name, _)) :-
    is_query_name(Name).
is_query_name(scoped(instance(scoped(std, numeric_limits), _), _)).
is_query_name(scoped(std, Name)) :-
    ( memberchk(Name, [size, ssize, distance]) ; is_query_name(Name) ).
is_query_name(Name) :-
    atom(Name),
    (   memberchk(Name, [min, max, abs, fabs, sqrt, sqrtf, cbrt, pow, floor, ceil, round, lround])
    ;   sub_atom(Name, _, _, 0, '_t')
    ).
