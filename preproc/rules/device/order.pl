:- module(gpupp_device_order,
          [ with_arguments/5,           % +Written, +Location, +Env, :Call, -Value
            changed_spaces/2            % +Code, -Spaces
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, include/3]).
:- use_module(library(lists), [append/3, reverse/2]).
:- use_module(constants).
:- use_module(expressions).
:- use_module(operators).
:- use_module(values).

/** <module> The order in which a call's arguments are worked out

C++ leaves it open, and compilers differ: in `f(next(state), next(state))`, g++
on x86-64 starts with the last argument and a device with the first. Where two
arguments change something, the device is told which way the host goes.
*/

:- meta_predicate with_arguments(+, +, +, 4, -).

%!  with_arguments(+Written:list, +Location:integer, +Env, :Call, -Value) is semidet.
%
%   Translate the arguments Written, and call(Call, Arguments, Location, Env, Value).
with_arguments(Written, At, Env, Call, Value) :-
    expressions(Written, Env, Unordered),
    in_host_order(Unordered, Arguments, Before),
    call(Call, Arguments, At, Env, Result),
    (   Before == none
    ->  Value = Result
    ;   binary(',', v(Before, int, rvalue), Result, At, Env, Value)
    ).

% Before is `none`, or code that has to run before Arguments are used.
in_host_order(Arguments0, Arguments, Before) :-
    (   Arguments0 = [_, _|_],
        include(has_effect, Arguments0, [_, _|_])
    ->  foldl(set_aside, Arguments0, Arguments, Forwards, []),
        reverse(Forwards, Backwards),
        host_constant('::gpupp::detail::arguments_run_backwards()', bool, v(Test, _, _)),
        Before = ['(', Test, ' ? (', weighed(0, Backwards), '0) : (', Forwards, '0))']
    ;   Arguments = Arguments0,
        Before = none
    ).

has_effect(v(Code, Type, _)) :-
    Type \== list,
    changed_spaces(Code, [_|_]).

set_aside(Argument0, Argument, Steps, Tail) :-
    (   has_effect(Argument0)
    ->  (   Argument0 = v(_, _, lvalue(_))
        ->  address(Argument0, 0, Kept),
            kept(Kept, Pointer, Steps, Tail),
            dereferenced(Pointer, Argument)
        ;   load(Argument0, Kept),
            kept(Kept, Argument, Steps, Tail)
        )
    ;   Argument = Argument0,
        Steps = Tail
    ).

kept(Value, v(Name, Type, rvalue), [[Name, ' = ', Code, ', ']|Tail], Tail) :-
    Value = v(_, Type, _),
    Name = temporary(_, Type),
    operand(2, Value, Code).

%!  changed_spaces(+Code, -Spaces:list) is det.
%
%   Code writes to Spaces, itself or in the functions that it calls.
changed_spaces(Code, Spaces) :-
    changes(Code, Spaces, []).

changes(Code, Spaces, Tail) :-
    (   is_list(Code)
    ->  foldl(changes, Code, Spaces, Tail)
    ;   parts(Code, Own, Inner)
    ->  append(Own, Rest, Spaces),
        changes(Inner, Rest, Tail)
    ;   Spaces = Tail
    ).

parts(changes(Spaces), Spaces, []).
parts(access(Kind, Space, Code), Spaces, Code) :- ( Kind == read -> Spaces = [] ; Spaces = [Space] ).
parts(op(_, Code), [], Code).
parts(weighed(_, Code), [], Code).
parts(at_pointer(Code), [], Code).
parts(tagged(Code, _), [], Code).
parts(literal(_, Code), [], Code).
