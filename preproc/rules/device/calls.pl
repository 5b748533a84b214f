:- module(gpupp_device_calls,
          [ call_expression/5,          % +Callee, +Arguments, +Location, +Env, -Value
            overloaded/5                % +Operator, +Operands, +Location, +Env, -Value
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../c/tree', [node_text/2]).
:- use_module(builtins).
:- use_module(dependent).
:- use_module(environment).
:- use_module(errors).
:- use_module(expressions).
:- use_module(functions).
:- use_module(initialisers).
:- use_module(names).
:- use_module(order).
:- use_module(overloads).
:- use_module(records).
:- use_module(scopes).
:- use_module(standard).
:- use_module(standard_source, [complex_function/1]).
:- use_module(surroundings).
:- use_module(templates).
:- use_module(types).
:- use_module(unit, [is_common/1]).

/** <module> Finding the functions that a call or an operator may mean
*/

%!  call_expression(+Callee, +Arguments:list, +Location:integer, +Env, -Value) is semidet.
call_expression(id(Name, At), Written, _, Env, Value) :-
    !,
    (   lookup(Name, At, Env, Found)
    ->  Entity = Found
    ;   Entity = functions([], [])
    ),
    (   Entity = functions([builtin(Macro, _)], _),
        syntactic_builtin(Macro, Written, At, Env, Result)
    ->  Value = Result
    ;   Entity = functions([], _), \+ may_be_associated(Name)
    ->  unknown_name(Name, At)
    ;   with_arguments(Written, At, Env, call_entity(Entity, Name), Value)
    ).
call_expression(member(id(Container, _), Method, At), Written, _, Env, Value) :-
    local(Env, Container, parameter(_, container(Size), _, _)),
    !,
    (   container_method(Method, Written, id(Container, At), id(Size, At), At, Meaning)
    ->  expression(Meaning, Env, Value)
    ;   refuse(At, "'~w' of a container cannot run on the device"-[Method],
               "the device has [], at, size, empty, data, begin, end, front and back")
    ).
call_expression(member(Syntax, Method, At), Written, _, Env, Value) :-
    !,
    expression(Syntax, Env, Object),
    with_arguments(Written, At, Env, call_method(Object, Method), Value).
call_expression(Callee, Written, At, Env, Value) :-
    expression(Callee, Env, Function),
    with_arguments(Written, At, Env, call_value(Function), Value).

call_method(Object, Method, Arguments, At, Env, Value) :-
    Object = v(_, Type, _),
    (   Type = record(Id, _)
    ->  (   method_name(Method, Env, Name, Explicit),
            members(Id, Name, At, functions(Functions, _))
        ->  maplist(attempted(Object, Arguments), Functions, Attempts),
            call_best(Attempts, Explicit, Name, At, Env, Value)
        ;   field_value(Object, Method, At, Field),
            call_value(Field, Arguments, At, Env, Value)
        )
    ;   Type = host(_),
        (   for_each_struct([Object|Arguments], At, Env, method_of_first(Method, At, Env), Found)
        ->  Value = Found
        ;   node_text(name(Method), Text),
            refuse(At, "no struct of a common block has a method '~w' that suits this call"-[Text],
                   "put the object's type in a common block")
        )
    ).

method_of_first(Method, At, Env, [Object|Arguments], Value) :-
    call_method(Object, Method, Arguments, At, Env, Value).

may_be_associated(Name) :-
    ( Name = scoped(std, Last) -> Scope = std ; Last = Name ),
    (   declared(Last, Scope, function(_))
    ->  true
    ;   complex_function(Last)
    ).

method_name(instance(Name, Written), Env, Name, Explicit) :-
    !,
    maplist(template_argument(Env), Written, Explicit).
method_name(Name, _, Name, []).

container_method(size, [], _, Size, At, cast(c, builtin(ulong), Size, At)).
container_method(empty, [], _, Size, At, unary(!, Size, At)).
container_method(data, [], Data, _, _, Data).
container_method(begin, [], Data, _, _, Data).
container_method(end, [], Data, Size, At, binary(+, Data, Size, At)).
container_method(at, [Index], Data, _, At, index(Data, Index, At)).
container_method(front, [], Data, _, At, unary(*, Data, At)).
container_method(back, [], Data, Size, At, index(Data, binary(-, Size, literal(number, '1', At), At), At)).

attempted(Object, Arguments, Function, attempt(Function, Object, Arguments)).

call_entity(functions(Found, Explicit), Name, Arguments, At, Env, Value) :-
    !,
    candidates(Found, Name, Arguments, At, Env, Functions),
    partition(integer, Functions, Ids, Builtins),
    maplist(attempted(implicit, Arguments), Ids, Attempts),
    (   Builtins = [builtin(Builtin, How)|_],
        \+ has_exact_match(Attempts, Explicit, At),
        builtin_call(Builtin, How, Arguments, At, Env, Result)
    ->  no_numeric_rival(Name, Arguments, At),
        Value = Result
    ;   Functions == []
    ->  unknown_name(Name, At)
    ;   Arguments = [v([First|Items], list, _)], Ids = [Id|_], folds_a_list(Id)
    ->  foldl(fold_item(functions(Found, Explicit), Name, At, Env), Items, First, Value)
    ;   Ids = [_, _|_],
        memberchk(v(_, host(_), _), Arguments),
        \+ is_decided(Attempts, Explicit, At),
        for_each_struct(Arguments, At, Env, call_with(functions(Found, Explicit), Name, At, Env), Result)
    ->  Value = Result
    ;   no_rival_outside(Name, Attempts, Explicit, At),
        call_best(Attempts, Explicit, Name, At, Env, Value)
    ).
call_entity(Entity, Name, Arguments, At, Env, Value) :-
    (   entity_type(Entity, At, Found)
    ->  fresh_type(Found, Type),
        storable(Type, At),
        constructed(Type, Arguments, At, Env, Value)
    ;   Entity = constant_function(Constant)
    ->  Value = Constant
    ;   entity_value(Entity, Name, At, Env, Function),
        call_value(Function, Arguments, At, Env, Value)
    ).

call_with(Entity, Name, At, Env, Arguments, Value) :-
    call_entity(Entity, Name, Arguments, At, Env, Value).

% The compiler also weighs the overloads that are not common, but none of them
% beats a plain function that matches exactly.
no_rival_outside(Name, Attempts, Explicit, At) :-
    (   Attempts = [attempt(Id, _, Arguments)|_],
        syntax(Id, generic(Scope, _, _)),
        scope(Scope, _, namespace(_)),
        Scope \== std,
        length(Arguments, Arity),
        exclude(is_template, Attempts, Plain),
        declares_function(At, Name, Rival, Arity),
        \+ syntax(Id, generic(_, _, function(_, _, _, _, _, Rival))),
        \+ has_exact_match(Plain, Explicit, At),
        \+ is_common(Rival)
    ->  refuse(At, "this call may mean an overload of '~w' that is not common"-[Name],
               note(Rival, "put this one in a common block, or give it another name"))
    ;   true
    ).

% A function of the host's, such as its own `round(double)`, wins over the library's.
no_numeric_rival(Name, Arguments, At) :-
    (   atom(Name),
        length(Arguments, Arity),
        numeric_rival(At, Name, Arity, Rival),
        \+ is_common(Rival)
    ->  refuse(At, "this call may mean a function '~w' that is not common"-[Name],
               note(Rival, "put this one in a common block, or give it another name"))
    ;   true
    ).

is_template(attempt(Id, _, _)) :-
    syntax(Id, generic(_, [_|_], _)).

fold_item(Entity, Name, At, Env, Item, Value0, Value) :-
    call_entity(Entity, Name, [Value0, Item], At, Env, Value).

call_value(v(_, callable(Entity), _), Arguments, At, Env, Value) :-
    !,
    call_entity(Entity, operator('()'), Arguments, At, Env, Value).
call_value(Object, Arguments, At, Env, Value) :-
    (   overloaded('()', [Object|Arguments], At, Env, Found)
    ->  Value = Found
    ;   Object = v(_, host(_), _)
    ->  (   for_each_struct([Object|Arguments], At, Env, method_of_first(operator('()'), At, Env), Found)
        ->  Value = Found
        ;   refuse(At, "the device cannot call an object whose type only the host knows",
                   "call a function or a struct of a common block")
        )
    ).

% An unqualified name also finds the functions beside its arguments' types, and
% those of the library that share the global scope with the user's.
candidates(Found, Name, Arguments, At, Env, Functions) :-
    (   atom(Name)
    ->  associated(Arguments, Name, Associated),
        include(visible(At), Found, Visible),
        (   member(Id, Found), is_global(Id),
            standard_entity(Name, std, At, functions(Standard, _)),
            ( sees_std(Env, At) -> Library = Standard ; Standard = [builtin(_, _)], Library = [builtin(Name, plain)] )
        ->  true
        ;   Found = [Id|_], integer(Id), \+ memberchk(v(_, record(_, _), _), Arguments),
            standard_entity(Name, std, At, functions([builtin(_, _)], _)),
            \+ ( maplist(attempted(implicit, Arguments), Found, Attempts), is_callable(Attempts, At) )
        ->  Library = [builtin(Name, plain)]
        ;   Library = []
        ),
        ( Visible == [] -> Own = Found ; Own = Visible ),
        foldl(append, [Own, Associated, Library], [], All),
        sort(All, Functions)
    ;   Name = scoped(std, Last)
    ->  associated(Arguments, Last, Associated),
        include(is_standard, Associated, Standard),
        append(Found, Standard, All),
        sort(All, Functions)
    ;   Functions = Found
    ).

is_standard(Id) :-
    syntax(Id, generic(std, _, _)).

is_global(Id) :-
    syntax(Id, generic(Scope, _, _)),
    scope(Scope, none, namespace(::)).

visible(At, Function) :-
    \+ ( integer(Function),
         function_syntax(Function, function(_, _, _, _, _, First)),
         syntax(Function, generic(Scope, _, _)),
         scope(Scope, _, namespace(_)),
         precedes(At, First)
       ).

associated(Arguments, Name, Functions) :-
    findall(Function,
            ( member(v(_, Type, _), Arguments),
              ( Type = record(Id, _) ; Type = enum(Id, _) ; Type = pointer(record(Id, _), _) ),
              ( Scope = Id ; namespace_around(Id, Scope) ),
              declared(Name, Scope, function(Function)),
              \+ is_method(Function)
            ),
            Functions).

namespace_around(Scope, Namespace) :-
    once(scope(Scope, Parent, Kind)),
    ( Kind = namespace(_) -> Namespace = Scope ; namespace_around(Parent, Namespace) ).

%!  overloaded(+Operator:atom, +Operands:list, +Location:integer, +Env, -Value) is semidet.
%
%   Call the user's operator, if there is one for these Operands.
overloaded(Operator, Operands, At, Env, Value) :-
    once(( member(v(_, Type, _), Operands), ( Type = record(_, _) ; Type = enum(_, _) ) )),
    Name = operator(Operator),
    Operands = [Object|Arguments],
    (   Object = v(_, record(Id, _), _),
        members(Id, Name, At, functions(Members, _))
    ->  include(is_method, Members, Methods)
    ;   Methods = []
    ),
    (   attempt(lookup(Name, At, Env, functions(Found, _)))
    ->  exclude(is_method, Found, Visible)
    ;   Visible = []
    ),
    associated(Operands, Name, Associated),
    append(Visible, Associated, Repeated),
    sort(Repeated, Free),
    maplist(attempted(operand(Object), Arguments), Methods, MethodAttempts),
    maplist(attempted(implicit, Operands), Free, FreeAttempts),
    append(MethodAttempts, FreeAttempts, Attempts),
    (   memberchk(v(_, record(_, _), _), Operands)
    ->  (   Operator == (=),
            Operands = [v(_, Same, _), v(_, Other, _)],
            ( same_type(Same, Other) ; Other == list )
        ->  fail                        % The implicit copy assignment.
        ;   is_callable(Attempts, At)
        )
    ;   beats_builtin(Attempts, At)
    ),
    call_best(Attempts, [], Name, At, Env, Value).
