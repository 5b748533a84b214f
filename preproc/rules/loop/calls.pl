:- module(gpupp_loop_calls,
          [ call_meaning/3,             % +Call, +Scope, -Meaning
            unseen_call/4               % +Name, +Arguments, +Scope, -Trees
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, foldl/6, include/3, maplist/3]).
:- use_module(library(assoc), [empty_assoc/1, gen_assoc/3, list_to_assoc/2, put_assoc/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, same_length/2]).
:- use_module('../c/tree', [descendant/2, location/2, node_text/2]).
:- use_module(common).
:- use_module(effects).
:- use_module(meaning).
:- use_module(resolve).

/** <module> What a call does to its arguments

A helper that can reach a parameter is inlined, up to a budget. Any other call
is taken to do all that its signature allows.
*/

inlining_budget(300).

%!  call_meaning(+Call, +Scope:dict, -Meaning) is det.
call_meaning(call(member(Object, Name, _), Arguments, At), Scope, Meaning) :-
    !,
    meaning(Object, Scope, Receiver),
    (   Receiver = handle(Pointer),
        container_method(Name, Arguments, Object, Pointer, Scope, Found)
    ->  Meaning = Found
    ;   inline_method(call(member(Object, Name, At), Arguments, At), Receiver, Scope, Found)
    ->  Meaning = Found
    ;   declarations_of(Name, Scope.common, Methods),
        (   Methods == []
        ->  exposed_arguments(Arguments, Scope, Trees)
        ;   unseen_call(Name, Arguments, Scope, Trees)
        ),
        (   Methods \== [],
            forall(member(Method, Methods), is_const_method(Method))
        ->  value_of(Receiver, At, This)
        ;   exposed(borrow, Receiver, At, This)
        ),
        Meaning = value(op(helper(Name, other(Name)), [This|Trees]))
    ).
call_meaning(call(Callee, Arguments, At), Scope, Meaning) :-
    Callee = id(_, _),
    meaning(Callee, Scope, place(constant(Name), [])),          % Callee may be a reference to it.
    !,
    declarations_of(Name, Scope.common, Found),
    type_class(named(Name, At), Scope.common, Class),
    (   Class \= other(_)
    ->  meaning(construct(named(Name, At), parens(Arguments, At), At), Scope, Meaning)
    ;   Found == []
    ->  library_call(Name, Arguments, Scope, Meaning)
    ;   maplist(argument(Scope), Arguments, Given),
        helper_call(Found, call(id(Name, At), Arguments, At), Given, Scope, Meaning)
    ).
call_meaning(call(Callee, Arguments, At), Scope, value(op(helper(none, other(none)), [This|Trees]))) :-
    meaning(Callee, Scope, Function),
    exposed(borrow, Function, At, This),
    exposed_arguments(Arguments, Scope, Trees).

% A method may be what assigns a scratch value. One that calls another is left alone.
inline_method(Call, place(parameter(Value), Path), Scope, Meaning) :-
    Path \= [at(_)|_],
    Call = call(member(_, Name, _), Arguments, _),
    _{common: Common, calls: Calls} :< Scope,
    declarations_of(Name, Common, Declarations),
    findall(Each, member(member(Each), Declarations), [Method]),
    \+ is_const_method(member(Method)),
    Method = function(_, _, Parameters, Body, _, _),
    Body = block(_, _),
    same_length(Parameters, Arguments),
    \+ ( descendant(Body, call(id(Callee, _), _, _)),
         declarations_of(Callee, Common, Others),
         memberchk(member(_), Others)
       ),
    members_beside(Method, Common, Members),
    spend_budget(Scope),
    findall(Field-place(parameter(Value), Longer),
            ( member(variable(Field, _, _, _, _), Members), append(Path, [field(Field)], Longer) ),
            Fields),
    list_to_assoc([this-pointer(parameter(Value), Path, 0)|Fields], Names),
    maplist(argument(Scope), Arguments, Given),
    inline(Method, Call, Given, Scope.put(_{names: Names, calls: [Name|Calls]}), Meaning).

members_beside(Method, Common, Members) :-
    gen_assoc(_, Common, Declarations),
    member(record(_, Members, _, _), Declarations),
    memberchk(Method, Members),
    !.

exposed_arguments(Arguments, Scope, Trees) :-
    maplist(argument(Scope), Arguments, Given),
    maplist(exposed_argument, Given, Trees).

container_method(size, [], _, pointer(Root, _, _), _, value(op(size(Root), []))).
container_method(data, [], _, Pointer, _, Pointer).
container_method(at, [Index], Object, _, Scope, Meaning) :-
    location(Object, At),
    meaning(index(Object, Index, At), Scope, Meaning).

is_const_method(member(function(_, Result, _, _, Specifiers, _))) :-
    memberchk(const, Specifiers),
    Result \= reference(_),
    Result \= pointer(_).

argument(Scope, Expression, Meaning-At) :-
    meaning(Expression, Scope, Meaning),
    location(Expression, At).

exposed_argument(Meaning-At, Tree) :-
    exposed(escape, Meaning, At, Tree).

library_call(Qualified, Arguments, Scope, value(op(library(Name), Trees))) :-
    plain_name(Qualified, Name),
    forall(( nth1(Position, Arguments, Argument), exchanged_argument(Name, Position) ),
           check_not_shared(Argument, Scope)),
    maplist(argument(Scope), Arguments, Given),
    foldl(library_argument(Name), Given, Plain, 1, _),
    (   Qualified = instance(_, [type(Type)])
    ->  type_class(Type, Scope.common, Class),
        findall(op(cast(Class), [Tree]), member(Tree, Plain), Trees)
    ;   Trees = Plain
    ).

plain_name(scoped(_, Name0), Name) :- !, plain_name(Name0, Name).
plain_name(instance(Name0, _), Name) :- !, plain_name(Name0, Name).
plain_name(Name, Name).

library_argument(Name, Meaning-At, Tree, Position, Next) :-
    Next is Position + 1,
    (   output_argument(Name, Position),
        pointer_of(Meaning, _),
        target_of(Meaning, At, place(Root, Path))
    ->  Tree = write(place(Root, Path), opaque, At)
    ;   exchanged_argument(Name, Position)
    ->  updated(Meaning, Name, At, Tree)
    ;   memberchk(Name-Position, [atomic_add-1, atomic_min-1, atomic_max-1])
    ->  (   pointer_of(Meaning, _)
        ->  target_of(Meaning, At, Target)
        ;   Target = Meaning
        ),
        updated(Target, Name, At, Tree)
    ;   Name == accumulate,
        pointer_of(Meaning, pointer(Root, Path, _))
    ->  read_around(Root, Path, At, Tree)
    ;   value_of(Meaning, At, Tree)
    ).

updated(Target, Function, At, Tree) :-
    (   Target = place(_, _)
    ->  Tree = update(Function, Target, opaque, At)
    ;   Target = handle(pointer(Root, _, _))
    ->  Tree = lost(Root, At)
    ;   exposed(escape, Target, At, Tree)
    ).

output_argument(Name, Position) :-
    member(Double-Position, [frexp-2, modf-2, remquo-3, sincos-2, sincos-3]),
    ( Name == Double ; atom_concat(Double, f, Name) ).

exchanged_argument(swap, _).
exchanged_argument(exchange, 1).

helper_call(Declarations, Call, Given, Scope, Meaning) :-
    Call = call(id(Name, _), _, _),
    (   include(can_take(Given), Declarations, [Function]),
        Function = function(Plain, _, Parameters, block(_, _), _, _),
        atom(Plain),
        same_length(Parameters, Given),
        \+ memberchk(Plain, Scope.calls),
        is_worth_inlining(Function, Given, Scope),
        spend_budget(Scope)
    ->  empty_assoc(None),
        inline(Function, Call, Given, Scope.put(_{names: None, calls: [Plain|Scope.calls]}), Meaning)
    ;   foldl(passed(Declarations), Given, Trees, 1, _),
        result_class(Declarations, Scope.common, Class),
        Meaning = value(op(helper(Name, Class), Trees))
    ).

can_take(Given, function(_, _, Parameters, _, _, _)) :-
    length(Given, Count),
    \+ ( nth1(Position, Parameters, variable(_, _, none, _, _)), Position > Count ),
    length(Parameters, Most),
    Count =< Most.

result_class(Declarations, Common, Class) :-
    findall(Each, ( member(function(_, Result, _, _, _, _), Declarations), type_class(Result, Common, Each) ),
            Classes),
    (   sort(Classes, [Only])
    ->  Class = Only
    ;   Class = auto
    ).

% Beside a reduction, a helper may be its update or give its candidates.
is_worth_inlining(function(_, Result, Parameters, Body, _, _), Given, Scope) :-
    (   nth1(Position, Given, Meaning-_),
        (   pointer_of(Meaning, pointer(parameter(_), _, _))
        ;   memberchk(Meaning, [place(parameter(_), _), place(local(_, integer(_, _)), [])]),
            nth1(Position, Parameters, variable(_, reference(_), _, _, _))
        )
    ;   member(Operator, [min, max, &&, '||']),
        memberchk(Operator, Scope.reductions)
    ;   Body = block([return(_, _)], _),
        ( Scope.reductions \== [] ; type_class(Result, Scope.common, integer(_, _)) )
    ),
    !.

spend_budget(Scope) :-
    get_dict(counts, Scope, Counts),
    arg(2, Counts, Spent0),
    inlining_budget(Budget),
    Spent0 < Budget,
    Spent is Spent0 + 1,
    nb_setarg(2, Counts, Spent).

% A formula, such as an index or a minimum, is put in with its arguments in it.
inline(function(_, Result, Parameters, Body, _, _), _, Given, Scope, Meaning) :-
    returned([Body], Formula),
    is_formula(Formula, Scope.common),
    forall(member(Argument-_, Given), ( is_pure(Argument), is_small(Argument) )),
    !,
    foldl(bind_argument(Scope.common), Parameters, Given, Scope.names, Names),
    meaning(Formula, Scope.put(names, Names), Returned),
    type_class(Result, Scope.common, Class),
    (   Result = reference(_)
    ->  Meaning = Returned
    ;   memberchk(Class, [pointer, auto]),
        pointer_of(Returned, Pointer)
    ->  Meaning = Pointer
    ;   location(Formula, At),
        value_of(Returned, At, Tree),
        Meaning = value(op(cast(Class), [Tree]))
    ).
inline(function(_, Result, Parameters, Body, _, _), Call, Given, Scope0, value(inlined(Text, Class, Tree))) :-
    (   Result = reference(_)
    ->  Scope1 = Scope0.put(result, reference)
    ;   Scope1 = Scope0.put(result, value)
    ),
    foldl(declare_argument, Parameters, Given, Scope1-Statements, Scope-[Statement]),
    resolve_statement(Body, Scope, Statement),
    Tree = block(Statements),
    type_class(Result, Scope.common, Class),
    node_text(Call, Text).

% Statements do nothing but choose what to return.
returned([return(Formula, _)|_], Formula).
returned([block([First|Others], _)|_], Formula) :-
    returned([First|Others], Formula).
returned([if(Test, Then, Else, At)|Rest], conditional(Test, Yes, No, At)) :-
    returned([Then], Yes),
    (   Else == none
    ->  returned(Rest, No)
    ;   returned([Else], No)
    ),
    \+ memberchk(none, [Yes, No]).

is_formula(Formula, Common) :-
    Formula \== none,
    \+ ( descendant(Formula, Node), has_effect(Node, Common) ).

has_effect(assign(_, _, _, _), _).
has_effect(postfix(_, _, _), _).
has_effect(unary(Operator, _, _), _) :- memberchk(Operator, [++, --]).
has_effect(binary(',', _, _, _), _).
has_effect(lambda(_, _, _), _).
has_effect(call(Callee, _, _), Common) :-
    \+ ( Callee = id(Name, _), declarations_of(Name, Common, []) ).

% Formulas that use an argument twice would double in size at each level.
is_small(Argument) :-
    findall(-, node_in(Argument, _), Nodes),
    length(Nodes, Count),
    Count < 400.

bind_argument(Common, variable(Name, Type, _, _, _), Argument-At, Names0, Names) :-
    type_class(Type, Common, Class),
    (   ( Type = reference(_) ; pointer_of(Argument, _) ; Class = record(_) )
    ->  Meaning = Argument
    ;   value_of(Argument, At, Tree),
        Meaning = value(op(cast(Class), [Tree]))
    ),
    put_assoc(Name, Names0, Meaning, Names).

declare_argument(Variable, Meaning-At, Scope0-Statements, Scope-Rest) :-
    (   Variable = variable(_, reference(Target), _, _, _),
        Meaning = handle(pointer(Root, _, _)),
        \+ memberchk(Target, [const(_), array(_, _)])
    ->  Statements = [do(escape(place(Root, []), At))|Own]      % It may move its caller's pointer.
    ;   Statements = Own
    ),
    declaration(Variable, Meaning, Scope0, Scope, At, Own, Rest).

%!  unseen_call(+Name, +Arguments:list, +Scope:dict, -Trees:list) is det.
%
%   Trees are the Arguments as some method or constructor called Name takes them.
unseen_call(Name, Arguments, Scope, Trees) :-
    declarations_of(Name, Scope.common, Declarations),
    maplist(argument(Scope), Arguments, Given),
    foldl(passed(Declarations), Given, Trees, 1, _).

passed(Declarations, Meaning-At, Tree, Position, Next) :-
    Next is Position + 1,
    findall(Type,
            ( member(Declaration, Declarations),
              ( Function = Declaration ; Declaration = member(Function) ),
              Function = function(_, _, Parameters, _, _, _),
              nth1(Position, Parameters, variable(_, Type, _, _, _))
            ),
            Types),
    (   pointer_of(Meaning, pointer(Root, Path, _)),
        Types \== [],
        forall(member(Type, Types), points_to_const(Type))
    ->  read_around(Root, Path, At, Tree)
    ;   member(Type, Types),
        \+ only_reads(Type)
    ->  exposed(escape, Meaning, At, Tree)
    ;   value_of(Meaning, At, Tree)
    ).

% Unseen code reads through a pointer, at any distance from it.
read_around(Root, Path0, At, read(place(Root, Path), At)) :-
    maplist(any_subscript, Path0, Path).

any_subscript(at(Index), at(op(+, [Index, opaque]))).
any_subscript(field(Name), field(Name)).

only_reads(Type) :-
    unqualified(Type, Plain),
    (   Plain = reference(Target)
    ->  is_const(Target)
    ;   ( Plain = pointer(_) ; Plain = array(_, _) )
    ->  points_to_const(Plain)
    ;   true
    ).

points_to_const(Type) :-
    unqualified(Type, Plain),
    ( Plain = pointer(Target) ; Plain = array(Target, _) ),
    !,
    is_const(Target).

is_const(const(_)).
is_const(global(Type)) :- is_const(Type).
is_const(array(Type, _)) :- is_const(Type).
