:- module(gpupp_device_overloads,
          [ call_best/6,                % +Attempts, +Explicit, +Name, +Location, +Env, -Value
            construction/6,             % +Functions, +Type, +Arguments, +Location, +Env, -Value
            is_callable/2,              % +Attempts, +Location
            is_decided/3,               % +Attempts, +Explicit, +Location
            has_exact_match/3,          % +Attempts, +Explicit, +Location
            beats_builtin/2             % +Attempts, +Location
          ]).
:- use_module(library(apply), [convlist/3, foldl/4, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth0/3, select/3]).
:- use_module('../c/tree', [node_text/2]).
:- use_module(conversions).
:- use_module(errors).
:- use_module(functions).
:- use_module(scopes).
:- use_module(templates).
:- use_module(types).
:- use_module(values).

/** <module> Choosing among overloads

An attempt is attempt(Function, Object, Arguments). Object is a value,
operand(Value) for a member operator, or `implicit`. Where the choice depends
on a type that only the host knows, it is made for each scalar type, and the
device's compiler picks (not by _Generic, in which no type matches on NVIDIA).
*/

%!  is_callable(+Attempts:list, +Location:integer) is semidet.
%!  has_exact_match(+Attempts:list, +Explicit:list, +Location:integer) is semidet.
%!  beats_builtin(+Attempts:list, +Location:integer) is semidet.
%
%   One of Attempts is viable; needs no conversion; or is an operator on enums
%   that suits them better than integer arithmetic does.
is_callable(Attempts, At) :-
    viable(Attempts, [], At, [_|_]).

has_exact_match(Attempts, Explicit, At) :-
    viable(Attempts, Explicit, At, Candidates),
    include(is_exact, Candidates, [_|_]).

beats_builtin(Attempts, At) :-
    viable(Attempts, [], At, Candidates),
    member(candidate(_, _, Ranks), Candidates),
    \+ ( member(Rank, Ranks), memberchk(Rank, [2, 3]) ),
    !.

viable(Attempts, Explicit, At, Candidates) :-
    convlist(quiet_candidate(Explicit, At), Attempts, Candidates).

% An overload may name types that only the host knows.
quiet_candidate(Explicit, At, Attempt, Candidate) :-
    attempt(candidate(Explicit, At, Attempt, Candidate)).

candidate(Explicit, At, Attempt, candidate(Attempt, Scope, Ranks)) :-
    Attempt = attempt(Id, Object, Arguments),
    function_syntax(Id, function(_, _, Parameters, _, _, _)),
    fits(Arguments, Parameters),
    function_instance(Id, Explicit, Arguments, At, Scope),
    parameter_types(Id, Scope, Types),
    ranks(Arguments, Types, Ranks0),
    ( Object = operand(_) -> Ranks = [0|Ranks0] ; Ranks = Ranks0 ).

fits([], Parameters) :- \+ memberchk(variable(_, _, none, _, _), Parameters).
fits([_|Arguments], [_|Parameters]) :- fits(Arguments, Parameters).

ranks([], _, []).
ranks([Argument|Arguments], [Type|Types], [Rank|Ranks]) :-
    conversion_rank(Type, Argument, Rank),
    ranks(Arguments, Types, Ranks).

%!  call_best(+Attempts:list, +Explicit:list, +Name, +Location:integer, +Env, -Value) is det.
call_best(Attempts, Explicit, Name, At, Env, Value) :-
    (   decide(Attempts, Explicit, At, Decision)
    ->  carry_out(Decision, Attempts, Explicit, At, Env, v(Code0, Type, Category)),
        findall(is_number(Host), may_suit_a_struct(Attempts, Explicit, At, Host), Facts),
        ( Facts == [] -> Code = Code0 ; Code = [Facts, '(', Code0, ')'] ),
        Value = v(Code, Type, Category)
    ;   node_text(name(Name), Text),
        (   viable(Attempts, Explicit, At, [_|_])
        ->  refuse(At, "gpupp cannot tell which overload of '~w' this call means"-[Text],
                   "give the overloads different names, or cast the arguments")
        ;   forall(member(Attempt, Attempts), ignore(candidate(Explicit, At, Attempt, _))),
            mistake(At, "no function '~w' takes these arguments"-[Text])
        )
    ).

% The choice among several was made for numbers, and a struct could have changed it.
may_suit_a_struct(Attempts, Explicit, At, Host) :-
    Attempts = [attempt(_, _, Arguments), _|_],
    once(( member(v(_, Some, _), Arguments), host_part(Some, _) )),
    viable(Attempts, Explicit, At, Candidates),
    Candidates = [_, _|_],
    member(candidate(attempt(Id, _, Given), Scope, _), Candidates),
    parameter_types(Id, Scope, Types),
    nth0(Position, Given, v(_, Type, _)),
    host_part(Type, Host),
    nth0(Position, Types, Parameter),
    is_struct(Parameter).

is_struct(record(_, _)).
is_struct(pointer(Type, _)) :- is_struct(Type).
is_struct(reference(Type, _)) :- is_struct(Type).

%!  is_decided(+Attempts:list, +Explicit:list, +Location:integer) is semidet.
is_decided(Attempts, Explicit, At) :-
    once(decide(Attempts, Explicit, At, _)).

%!  construction(+Functions:list, +Type, +Arguments:list, +Location:integer, +Env, -Value) is semidet.
%
%   Run the best of the constructors Functions on a temporary of Type.
construction(Functions, Type, Arguments, At, Env, v(Code, Type, rvalue)) :-
    Name = temporary(_, Type),
    Object = v(Name, Type, lvalue(space(private, _))),
    maplist(constructing(Object, Arguments), Functions, Attempts),
    is_callable(Attempts, At),
    call_best(Attempts, [], constructor, At, Env, v(Call, _, _)),
    Code = ['(', Call, ', ', Name, ')'].

constructing(Object, Arguments, Function, attempt(Function, Object, Arguments)).

% A Decision is a function's Id, or by_type(HostType, Cases) with Scalar-Decision.
decide(Attempts, Explicit, At, Decision) :-
    viable(Attempts, Explicit, At, Candidates),
    (   include(is_exact, Candidates, [candidate(attempt(Exact, _, _), Scope, _)]),
        ( syntax(Exact, generic(_, [], _)) ; in_library(Scope) )
    ->  Decision = Exact
    ;   Candidates = [_, _|_],
        member(candidate(attempt(_, _, Arguments), _, Ranks), Candidates),
        memberchk(unsure, Ranks),
        member(v(_, Type, _), Arguments),
        host_part(Type, Host)
    ->  findall(Scalar-Case,
                ( scalar(Scalar, _, _, _),
                  \+ memberchk(Scalar, [char, llong, ullong]),
                  maplist(supposing(Host, Scalar), Attempts, Supposed),
                  decide(Supposed, Explicit, At, Case)
                ),
                Cases),
        Cases = [_-First|_],
        ( member(_-Other, Cases), Other \== First -> Decision = by_type(Host, Cases) ; Decision = First )
    ;   select(Best, Candidates, Others),
        forall(member(Other, Others), is_better(Best, Other))
    ->  Best = candidate(attempt(Decision, _, _), _, _)
    ).

is_exact(candidate(_, _, Ranks)) :-
    maplist(==(0), Ranks).

supposing(Host, Scalar, attempt(Id, Object, Arguments0), attempt(Id, Object, Arguments)) :-
    maplist(suppose_value(Host, Scalar), Arguments0, Arguments).

suppose_value(Host, Scalar, v(Code, Type0, Category), v(Code, Type, Category)) :-
    suppose(Type0, Host, Scalar, Type).

suppose(Type, Host, Scalar, Scalar) :- Type == Host, !.
suppose(pointer(Type0, Space), Host, Scalar, pointer(Type, Space)) :- !, suppose(Type0, Host, Scalar, Type).
suppose(array(Type0, Size), Host, Scalar, array(Type, Size)) :- !, suppose(Type0, Host, Scalar, Type).
suppose(Type, _, _, Type).

is_better(candidate(attempt(Id, _, _), _, Ranks), candidate(attempt(Other, _, _), _, OtherRanks)) :-
    maplist(no_worse, Ranks, OtherRanks),
    (   Ranks \== OtherRanks
    ->  true
    ;   syntax(Id, generic(_, Generic, Function)),
        syntax(Other, generic(_, OtherGeneric, OtherFunction)),
        once(breaks_tie(Generic-Function, OtherGeneric-OtherFunction))
    ).

no_worse(Rank, Other) :-
    (   integer(Rank), integer(Other)
    ->  Rank =< Other
    ;   Rank == Other
    ).

breaks_tie([]-_, [_|_]-_).
breaks_tie(Generic-function(_, _, Parameters, Body, Specifiers, _),
           OtherGeneric-function(_, _, OtherParameters, OtherBody, OtherSpecifiers, _)) :-
    ( Generic == [] -> OtherGeneric == [] ; OtherGeneric \== [] ),
    (   OtherBody == none,
        Body \== none
    ;   Generic \== [],
        maplist(specificity(Generic), Parameters, Depths),
        maplist(specificity(OtherGeneric), OtherParameters, OtherDepths),
        Depths \== OtherDepths,
        maplist(>=, Depths, OtherDepths)
    ;   % Of a const and a non-const version that say the same, either will do.
        same_but_for_locations(Body, OtherBody),
        constness(Parameters, Specifiers, Count),
        constness(OtherParameters, OtherSpecifiers, OtherCount),
        Count < OtherCount
    ).

% How much a template's parameter says about its argument.
specificity(Generic, variable(_, Type, _, _, _), Depth) :-
    type_specificity(Type, Generic, Depth).

type_specificity(named(Name, _), Generic, Depth) :-
    !,
    ( memberchk(typename(Name, _), Generic) -> Depth = 0 ; Depth = 1 ).
type_specificity(builtin(_), _, 9) :- !.
type_specificity(Type, Generic, Depth) :-
    arg(1, Type, Inner),
    type_specificity(Inner, Generic, Below),
    ( ( Type = pointer(_) ; Type = array(_, _) ) -> Depth is Below + 1 ; Depth = Below ).

constness(Parameters, Specifiers, Count) :-
    findall(const, ( memberchk(const, Specifiers)
                   ; member(variable(_, Type, _, _, _), Parameters), arg(1, Type, const(_))
                   ),
            Consts),
    length(Consts, Count).

same_but_for_locations(First, Second) :-
    (   integer(First)
    ->  integer(Second)
    ;   First =.. [Name|Parts],
        Second =.. [Name|Others],
        maplist(same_but_for_locations, Parts, Others)
    ).

carry_out(by_type(Host, Cases), Attempts, Explicit, At, Env, v(Code, Type, rvalue)) :-
    !,
    maplist(carry_out_case(Attempts, Explicit, At, Env), Cases, Results),
    append(_, [_-v(_, Last, _)], Results),
    foldl(case_type(Host), Results, Last, Type),
    choice_code(Results, Host, Code),
    !.
carry_out(Id, Attempts, Explicit, At, Env, Value) :-
    Attempt = attempt(Id, Object, Arguments),
    memberchk(Attempt, Attempts),
    function_instance(Id, Explicit, Arguments, At, Scope),
    !,
    ( Object = operand(This) -> true ; This = Object ),
    call_function(Id, Scope, This, Arguments, At, Env, Value).

carry_out_case(Attempts, Explicit, At, Env, Scalar-Decision, Scalar-Value) :-
    carry_out(Decision, Attempts, Explicit, At, Env, Result),
    load(Result, Value).

case_type(Host, Scalar-v(_, Result, _), Otherwise, Type) :-
    (   same_type(Result, Otherwise)
    ->  Type = Otherwise
    ;   Type = host(spelled('::gpupp::detail::IfSameScalar<~w, ~w, ~w, ~w>', [Host, Scalar, Result, Otherwise]))
    ).

choice_code([], _, '(void)0').
choice_code([Scalar-v(Code, _, _)|Results], Host,
            ['__builtin_choose_expr(__builtin_types_compatible_p(', type(Host), ', ', type(Scalar), '), ', Weighed, ', ',
             Otherwise, ')']) :-
    % Only one case runs, so only that for float adds to the weight.
    ( Scalar == float -> Weighed = Code ; Weighed = weighed(0, Code) ),
    choice_code(Results, Host, Otherwise).
