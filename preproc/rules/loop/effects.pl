:- module(gpupp_loop_effects,
          [ node_in/2,                  % +Tree, ?Node
            access_in/5,                % +Tree, ?Kind, ?Root, -Path, -Location
            accesses/2,                 % +Tree, -Accesses
            changed_in/2,               % +Tree, ?Root
            is_pure/1,                  % +Tree
            same_value/2,               % +Expression1, +Expression2
            map_nodes/3,                % :Goal, +Tree0, -Tree
            flat_statements/2           % +Statement, -Statements
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3]).

/** <module> The effect tree: a loop body as the analyses see it

resolve.pl makes it from the syntax tree. Names have become the storage that
they stand for, pointers and references are followed to their targets, and
helpers that get such a pointer stand in place of their calls.

A _place_ is place(Root, Path). Root is parameter(Name), local(Id, Class),
constant(Name) or `unknown`, and Path a list of at(Index) and field(Name).
`unknown` is never a parameter, unless that has escaped.

## Accesses, which are expressions

  - read(Place, L), write(Place, Value, L), update(Operator, Place, Value, L)
  - borrow(Place, L): unseen code may read and write within the object
  - escape(Place, L): from here on, unseen code may do so anywhere in Root
  - lost(Root, L): a pointer that was taken to point into Root has been
    changed, so no access through it is certain

## Other expressions

  - number(Integer), literal(Text), template_constant(Name), opaque
  - counter(Id, Root): the variable of the sweep Id, within its body
  - op(Operator, Operands): all are evaluated. Operator is that of C++,
    cast(Class), library(Name) or helper(Name, ResultClass).
  - and(A, B), or(A, B), choice(Test, A, B), sequence(A, B)
  - inlined(CallText, ResultClass, Statement)
  - deferred(Statement): a lambda's body, which may run at any later time

## Statements

  - block(Statements), do(Expression), declare(Root, Expression or none)
  - if(Test, Then, Else), switch(Expression, Body), case, default, label(Name)
  - loop(before or after, Test, Body, Step): when the test comes
  - sweep(Id, Root, Low, High, dense or sparse, Loop): Loop's body runs with
    Low =< Root < High, and if dense, once for each such value
  - break, continue, goto(Name), return(Expression)
*/

:- meta_predicate map_nodes(2, +, -).

%!  node_in(+Tree, ?Node) is nondet.
%
%   Node is Tree or any term within it, outermost first.
node_in(Tree, Node) :-
    next_node(Tree, [], Node).

% The stack is explicit, or each answer would return through as many frames as the tree is deep.
next_node(Tree, _, Tree).
next_node(Tree, Stack0, Node) :-
    (   Tree = [Next|Rest]
    ->  Stack = [Rest|Stack0]
    ;   compound(Tree)
    ->  compound_name_arguments(Tree, _, [Next|Parts]),
        append(Parts, Stack0, Stack)
    ;   Stack0 = [Next|Stack]
    ),
    next_node(Next, Stack, Node).

%!  accesses(+Tree, -Accesses:list) is det.
%
%   Accesses has access(Kind, Root, Location) for each, in order.
accesses(Tree, Accesses) :-
    findall(access(Kind, Root, At), access_in(Tree, Kind, Root, _, At), Accesses).

%!  access_in(+Tree, ?Kind:atom, ?Root, -Path:list, -Location:integer) is nondet.
access_in(Tree, Kind, Root, Path, At) :-
    node_in(Tree, Node),
    access(Node, Kind, place(Root, Path), At).

access(read(Place, At), read, Place, At).
access(write(Place, _, At), write, Place, At).
access(update(_, Place, _, At), update, Place, At).
access(borrow(Place, At), borrow, Place, At).
access(escape(Place, At), escape, Place, At).
access(lost(Root, At), lost, place(Root, []), At).

%!  changed_in(+Tree, ?Root) is nondet.
%
%   Tree may change Root.
changed_in(Tree, Root) :-
    access_in(Tree, Kind, Root, _, _),
    Kind \== read.

%!  is_pure(+Tree) is semidet.
%
%   Tree changes nothing but its own variables.
is_pure(Tree) :-
    map_nodes(without_own_pointers, Tree, Effects),
    forall(changed_in(Effects, Root), node_in(Tree, declare(Root, _))).

without_own_pointers(inlined(_, _, Body), Effects) :-
    map_nodes(without_loss, Body, Effects).

without_loss(lost(_, _), opaque).

%!  same_value(+Expression1, +Expression2) is semidet.
%
%   Both are written alike and are pure.
same_value(First, Second) :-
    map_nodes(without_location, First, Bare),
    map_nodes(without_location, Second, Bare),
    \+ node_in(Bare, opaque),
    is_pure(First).

without_location(read(Place0, _), read(Place)) :-
    map_nodes(without_location, Place0, Place).
without_location(inlined(Text, _, _), inlined(Text)).

%!  map_nodes(:Goal, +Tree0, -Tree) is det.
%
%   Replaces the outermost nodes for which call(Goal, Old, New) succeeds.
map_nodes(Goal, Tree0, Tree) :-
    (   call(Goal, Tree0, Replacement)
    ->  Tree = Replacement
    ;   compound(Tree0)
    ->  compound_name_arguments(Tree0, Name, Parts0),
        maplist(map_nodes(Goal), Parts0, Parts),
        compound_name_arguments(Tree, Name, Parts)
    ;   Tree = Tree0
    ).

%!  flat_statements(+Statement, -Statements:list) is det.
%
%   The statements that run one after the other, without blocks and commas.
flat_statements(Statement, Statements) :-
    flat(Statement, Statements, []).

flat(block(Statements)) --> !, foldl(flat, Statements).
flat(do(sequence(First, Second))) --> !, flat(do(First)), flat(do(Second)).
flat(Statement) --> [Statement].
