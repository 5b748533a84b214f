:- module(gpupp_loop_values,
          [ check_carried/4,            % +Parameter, +Tree, +Uses, +Known
            check_lost_result/5,        % +Parameter, +Tree, +Uses, +AtEnd, +Known
            is_input/3                  % +Parameter, +Uses, +Known
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(gpupp), [source_error/3]).
:- use_module('../c/macros', [tokens_text/2]).
:- use_module(assigned).
:- use_module(effects).
:- use_module(updates).

/** <module> Value parameters that the body writes

Each iteration has its own copy of a value. That is the serial loop's meaning
only if no iteration can see what another has written. Uses are the parameter's
own, from flow/4, and Known is as for is_assigned/5.
*/

%!  is_input(+Parameter:dict, +Uses:list, +Known:dict) is semidet.
%
%   An iteration may read the value that it starts with.
is_input(Parameter, Uses, Known) :-
    exposed_use(Parameter, Uses, Known, _, _),
    !.

exposed_use(Parameter, Uses, Known, Kind, At) :-
    member(use(Kind, _, part(Path), Ranges, At)-Facts, Uses),
    Kind \== write,
    reach(Kind, Path, Reach),
    \+ is_assigned(Parameter, Reach, Ranges, Facts, Known).

% A pointer to an element leads to the others too.
reach(Kind, Path, Reach) :-
    (   Kind \== read,
        append(Array, [at(_)], Path)
    ->  Reach = Array
    ;   Reach = Path
    ).

%!  check_carried(+Parameter:dict, +Tree, +Uses:list, +Known:dict) is det.
%
%   For a Parameter that the body writes: reports a read that can come first.
check_carried(Parameter, Tree, Uses, Known) :-
    Name = Parameter.name,
    (   exposed_use(Parameter, Uses, Known, Kind, At)
    ->  (   Kind == read
        ->  Message = "'~w' carries a value from one iteration to the next"
        ;   Message = "'~w' may carry a value from one iteration to the next, through this pointer or reference"
        ),
        way_out(Parameter, Tree, Notes),
        source_error(At, Message-[Name], Notes)
    ;   true
    ).

%!  check_lost_result(+Parameter:dict, +Tree, +Uses:list, +AtEnd, +Known:dict) is det.
%
%   What only some iterations assign and none reads is meant for after the loop.
check_lost_result(Parameter, Tree, Uses, AtEnd, Known) :-
    Name = Parameter.name,
    (   Uses = [use(write, _, part(Path), _, At)-_|_],
        forall(member(use(Kind, _, _, _, _)-_, Uses), Kind == write),
        AtEnd \== unreachable,
        \+ is_assigned(Parameter, Path, [], AtEnd, Known)
    ->  way_out(Parameter, Tree, Notes),
        source_error(At, "'~w' is assigned in some iterations only, and carries that value past the others"-[Name],
                     Notes)
    ;   true
    ).

way_out(Parameter, Tree, Notes) :-
    Name = Parameter.name,
    tokens_text(Parameter.spelling, Type),
    (   node_in(Tree, if(Test, Then, Else)),
        member(Extreme, [min, max]),
        guarded_update(if(Test, Then, Else), fold(Leader, Extreme, auto, []), guarded(_, _, _, Beside, _)),
        access_in(Beside, write, parameter(Name), _, _)
    ->  Notes = ["to keep it together with '~w', declare it 'reduction(at ~w) ~w ~w'"-[Leader, Leader, Type, Name]]
    ;   member(Operator, [+, *, min, max, '||', &&, '|', &, ^]),
        node_in(Tree, Statement),
        is_update(Statement, fold(Name, Operator, Parameter.class, []), Others)
    ->  First = "to combine what the iterations give it, declare it 'reduction(~w) ~w ~w'"-[Operator, Type, Name],
        (   access_in(Others, write, parameter(Partner), _, _)
        ->  Notes = [First, "and declare '~w' with 'reduction(at ~w)'"-[Partner, Name]]
        ;   Notes = [First]
        )
    ;   Notes = ["assign it before each use, or work on a local copy; a result needs a '_global' array or a \c
                  'reduction(op)'"]
    ).

is_update(do(Expression), Fold, []) :-
    update_of(Expression, Fold, Operands),
    Operands \= [flag(_)].
is_update(update(Operator, Place, Value, At), Fold, []) :-
    update_of(update(Operator, Place, Value, At), Fold, _).
is_update(if(Test, Then, Else), Fold, Others) :-
    guarded_update(if(Test, Then, Else), Fold, guarded(_, _, _, Others, _)).
