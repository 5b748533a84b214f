:- module(gpupp_loop_meaning,
          [ meaning/3,                  % +Expression, +Scope, -Meaning
            resolve_value/3,            % +Expression, +Scope, -Tree
            value_of/3,                 % +Meaning, +Location, -Tree
            exposed/4,                  % +How, +Meaning, +Location, -Tree
            check_not_shared/2,         % +Expression, +Scope
            pointer_of/2,               % +Meaning, -Pointer
            target_of/3                 % +Meaning, +Location, -Target
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(gpupp), [source_error/3]).
:- use_module('../c/literals', [integer_literal/3]).
:- use_module('../c/tree', [location/2]).
:- use_module(calls).
:- use_module(common).
:- use_module(effects).
:- use_module(resolve).

/** <module> What an expression of the syntax tree means

A _meaning_ is one of these. Nothing is read or written until it is used.

  - place(Root, Path): an object
  - pointer(Root, Path, Rank): the address of one, which is an array of Rank
    dimensions. An array that has not been subscripted is one too.
  - handle(Pointer): a variable that holds Pointer
  - value(Tree)
*/

%!  resolve_value(+Expression, +Scope:dict, -Tree) is det.
resolve_value(none, _, opaque) :-
    !.
resolve_value(Expression, Scope, Tree) :-
    meaning(Expression, Scope, Meaning),
    location(Expression, At),
    value_of(Meaning, At, Tree).

%!  value_of(+Meaning, +Location:integer, -Tree) is det.
%
%   A pointer that becomes a plain value is out of sight.
value_of(value(Tree), _, Tree).
value_of(place(Root, Path), At, read(place(Root, Path), At)).
value_of(pointer(Root, Path, _), At, escape(place(Root, Path), At)).
value_of(handle(Pointer), At, Tree) :-
    value_of(Pointer, At, Tree).

%!  exposed(+How:oneof([borrow,escape]), +Meaning, +Location:integer, -Tree) is det.
%
%   Meaning is bound to a reference that is not followed.
exposed(How, place(Root, Path), At, Tree) :-
    !,
    Tree =.. [How, place(Root, Path), At].
exposed(How, value(Value), _, Tree) :-
    !,
    exposed_value(How, Value, Tree).
exposed(_, Meaning, At, Tree) :-
    value_of(Meaning, At, Tree).

exposed_value(How, Value, Tree) :-
    (   Value = read(Place, At)
    ->  exposed(How, Place, At, Tree)
    ;   Value = choice(Test, Then0, Else0)
    ->  exposed_value(How, Then0, Then),
        exposed_value(How, Else0, Else),
        Tree = choice(Test, Then, Else)
    ;   Value = sequence(First, Last0)
    ->  exposed_value(How, Last0, Last),
        Tree = sequence(First, Last)
    ;   Tree = Value
    ).

%!  pointer_of(+Meaning, -Pointer) is semidet.
pointer_of(handle(Pointer), Pointer).
pointer_of(pointer(Root, Path, Rank), pointer(Root, Path, Rank)).

%!  target_of(+Meaning, +Location:integer, -Target) is det.
%
%   Target is what `*` gives. Applied to an object, that is a part of it.
target_of(Meaning, At, Target) :-
    subscripted(Meaning, number(0), At, Target).

subscripted(Meaning, Index, At, Target) :-
    (   pointer_of(Meaning, Pointer),
        moved(Pointer, +, Index, pointer(Root, Path, Rank))
    ->  (   Rank =:= 0
        ->  Target = place(Root, Path)
        ;   append(Path, [at(number(0))], Longer),
            Lower is Rank - 1,
            Target = pointer(Root, Longer, Lower)
        )
    ;   Meaning = place(Root, Path)
    ->  append(Path, [at(Index)], Longer),
        Target = place(Root, Longer)
    ;   exposed(escape, Meaning, At, Base),
        Target = place(unknown, [at(Base), at(Index)])
    ).

moved(Pointer, _, number(0), Pointer) :-
    !.
moved(pointer(Root, [], Rank), Sign, Distance, Moved) :-      % A variable is an array of one.
    !,
    moved(pointer(Root, [at(number(0))], Rank), Sign, Distance, Moved).
moved(pointer(Root, Path0, Rank), Sign, Distance, pointer(Root, Path, Rank)) :-
    once(append(Front, [at(Start)], Path0)),
    (   Start-Sign == number(0)-(+)
    ->  Index = Distance
    ;   Index = op(Sign, [Start, Distance])
    ),
    append(Front, [at(Index)], Path).

%!  meaning(+Expression, +Scope:dict, -Meaning) is det.
meaning(none, _, value(opaque)).
meaning(opaque(_), _, value(opaque)).
meaning(literal(Kind, Text, _), _, value(Tree)) :-
    (   Kind == number,
        integer_literal(Text, Number, _)
    ->  Tree = number(Number)
    ;   Kind == bool
    ->  memberchk(Text-Tree, [true-number(1), false-number(0)])
    ;   Kind == number
    ->  Tree = literal(Text)
    ;   Tree = op(literal(Text), [])
    ).
meaning(id(Name, _), Scope, Meaning) :-
    (   get_assoc(Name, Scope.names, Bound)
    ->  Meaning = Bound
    ;   constant_value(Name, Scope, Tree)
    ->  Meaning = value(Tree)
    ;   Meaning = place(constant(Name), [])
    ).
meaning(unary(Operator, Operand, At), Scope, Meaning) :-
    (   memberchk(Operator, [++, --])
    ->  check_not_shared(Operand, Scope)
    ;   true
    ),
    meaning(Operand, Scope, Inner),
    location(Operand, OperandAt),
    unary(Operator, Inner, OperandAt, At, Meaning).
meaning(postfix(Operator, Operand, At), Scope, Meaning) :-
    meaning(unary(Operator, Operand, At), Scope, Meaning).
meaning(binary(Operator, Left0, Right0, _), Scope, Meaning) :-
    operand_meaning(Operator, Left0, Scope, LeftMeaning),
    operand_value(Operator, Right0, Scope, Right),
    (   memberchk(Operator, [+, -]),
        pointer_of(LeftMeaning, Pointer),
        Right \= escape(_, _),
        moved(Pointer, Operator, Right, Moved)
    ->  Meaning = Moved
    ;   location(Left0, At),
        value_of(LeftMeaning, At, Left),
        binary(Operator, Left, Right, Tree),
        Meaning = value(Tree)
    ).
meaning(assign(Operator, Target0, Value0, _), Scope, value(Tree)) :-
    check_not_shared(Target0, Scope),
    meaning(Target0, Scope, Target),
    operand_value(Operator, Value0, Scope, Value),
    location(Target0, At),
    atom_concat(Plain, =, Operator),
    !,
    assigned(Target, Plain, Value, At, Tree).
meaning(conditional(Test0, Then0, Else0, _), Scope, value(choice(Test, Then, Else))) :-
    resolve_value(Test0, Scope, Test),
    resolve_value(Then0, Scope, Then),
    resolve_value(Else0, Scope, Else).
meaning(call(Callee, Arguments, At), Scope, Meaning) :-
    call_meaning(call(Callee, Arguments, At), Scope, Meaning).
meaning(index(Array, Index0, At), Scope, Meaning) :-
    meaning(Array, Scope, Base),
    resolve_value(Index0, Scope, Index),
    subscripted(Base, Index, At, Meaning).
meaning(member(Object, Name, At), Scope, Meaning) :-
    meaning(Object, Scope, Whole),
    (   Whole = place(Root, Path)
    ->  append(Path, [field(Name)], Longer),
        Meaning = place(Root, Longer)
    ;   exposed(borrow, Whole, At, Tree),
        Meaning = value(op(field(Name), [Tree]))
    ).
meaning(cast(_, Type, Operand, At), Scope, value(op(cast(Class), [Tree]))) :-
    type_class(Type, Scope.common, Class),
    meaning(Operand, Scope, Inner),
    (   ( Type = reference(_) ; Class == pointer )
    ->  exposed(escape, Inner, At, Tree)
    ;   Type-Inner = builtin(void)-place(_, [])
    ->  Tree = opaque
    ;   value_of(Inner, At, Tree)
    ).
meaning(construct(Type, Initialiser, At), Scope, Meaning) :-
    arg(1, Initialiser, Arguments),
    type_class(Type, Scope.common, Class),
    (   Arguments = [Single],
        Class \= record(_)
    ->  meaning(cast(c, Type, Single, At), Scope, Meaning)
    ;   unseen_call(constructor, Arguments, Scope, Trees),
        Meaning = value(op(construct, Trees))
    ).
meaning(parens(Items, At), Scope, Meaning) :-
    meaning(braces(Items, At), Scope, Meaning).
meaning(braces(Items, _), Scope, value(op(construct, Trees))) :-
    unseen_call(constructor, Items, Scope, Trees).
meaning(designated(_, Value, _), Scope, Meaning) :-
    meaning(Value, Scope, Meaning).
meaning(sizeof(Operand, At), Scope, value(opaque)) :-
    (   Operand = id(Name, _),
        get_dict(calls, Scope, []),
        meaning(Operand, Scope, handle(pointer(parameter(Name), _, _)))
    ->  source_error(At, "the body cannot take 'sizeof' of the array '~w'"-[Name],
                     ["pass its length as a value parameter"])
    ;   true
    ).
meaning(alignof(_, _), _, value(opaque)).
meaning(throw(Value, _), Scope, value(op(throw, [Tree]))) :-
    resolve_value(Value, Scope, Tree).
meaning(lambda(Captures, function(_, _, Parameters, Body, _, _), At), Scope, value(Tree)) :-
    resolve_statement(block([declare(Parameters, At), Body], At), Scope.put(result, reference), Statement),
    foldl(captured(Scope), Captures, deferred(Statement), Tree).

operand_value(Operator, Expression, Scope, Tree) :-
    operand_meaning(Operator, Expression, Scope, Meaning),
    location(Expression, At),
    value_of(Meaning, At, Tree).

% An overloaded operator may change a local number, as in `generator >> k`.
operand_meaning(Operator, Expression, Scope, Meaning) :-
    meaning(Expression, Scope, Plain),
    (   Plain = place(local(_, Class), []),
        Class \= record(_),
        declarations_of(operator(Operator), Scope.common, Overloads),
        node_in(Overloads, function(_, _, Parameters, _, _, _)),
        member(variable(_, reference(Target), _, _, _), Parameters),
        Target \= const(_),
        \+ type_class(Target, Scope.common, record(_))
    ->  location(Expression, At),
        Meaning = value(borrow(Plain, At))
    ;   Meaning = Plain
    ).

%!  check_not_shared(+Target, +Scope:dict) is det.
%
%   Reports an assigned expression that is an array parameter's own pointer.
check_not_shared(Target, Scope) :-
    (   Target = id(Name, At),
        Scope.calls == [],
        memberchk(Name, Scope.shared),
        meaning(Target, Scope, handle(pointer(parameter(Name), _, _)))
    ->  source_error(At, "the body assigns the array '~w' itself, which all iterations share"-[Name],
                     ["assign its elements, or move a local pointer"])
    ;   true
    ).

% A capture may have a name of its own, under which the lambda's body uses it.
captured(Scope, t(Kind, Name, At, _), Tree0, Tree) :-
    (   Kind == name,
        get_assoc(Name, Scope.names, Meaning)
    ->  exposed(borrow, Meaning, At, Exposure),
        Tree = sequence(Exposure, Tree0)
    ;   Tree = Tree0
    ).

% The initialiser of an integer constant in a common block.
constant_value(Name, Scope, op(cast(Class), [Tree])) :-
    \+ memberchk(Name, Scope.calls),
    length(Scope.calls, Depth),
    Depth < 8,
    declarations_of(Name, Scope.common, [Declaration]),
    (   Declaration = enumerator(_, Value, _)
    ->  Class = auto
    ;   Declaration = variable(_, Type, Value, _, _),
        type_class(Type, Scope.common, Class),
        memberchk(Class, [integer(_, _), auto])
    ),
    empty_assoc(None),
    resolve_value(Value, Scope.put(_{names: None, calls: [Name|Scope.calls]}), Tree),
    \+ node_in(Tree, opaque),
    \+ node_in(Tree, construct).

unary(*, Pointer, _, At, Target) :-
    !,
    target_of(Pointer, At, Target).
unary(&, Object, At, _, Meaning) :-
    !,
    (   Object = place(Root, Path)
    ->  Meaning = pointer(Root, Path, 0)
    ;   Object = handle(_)
    ->  assigned(Object, '', opaque, At, Tree),
        Meaning = value(Tree)
    ;   exposed(escape, Object, At, Tree),
        Meaning = value(Tree)
    ).
unary(Operator, Target, At, _, value(Tree)) :-
    memberchk(Operator-Sign, [(++)-(+), (--)-(-)]),
    !,
    assigned(Target, Sign, number(1), At, Tree).
unary(Operator, Operand, At, _, value(op(Operator, [Tree]))) :-
    value_of(Operand, At, Tree).

binary(&&, Left, Right, and(Left, Right)) :- !.
binary('||', Left, Right, or(Left, Right)) :- !.
binary(',', Left, Right, sequence(Left, Right)) :- !.
binary(Operator, Left, Right, op(Operator, [Left, Right])).

assigned(place(Root, Path), Operator, Value, At, Tree) :-
    !,
    (   Operator == ''
    ->  Tree = write(place(Root, Path), Value, At)
    ;   Tree = update(Operator, place(Root, Path), Value, At)
    ).
assigned(handle(pointer(Root, _, _)), _, Value, At, sequence(Value, lost(Root, At))) :-
    !.
assigned(Target, _, Value, At, op(=, [Value, Tree])) :-
    exposed(escape, Target, At, Tree).
