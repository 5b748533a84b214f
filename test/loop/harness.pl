:- module(loop_harness,
          [ plan/4,                     % +Common, +Head, +Body, -Plan
            outcome/5,                  % +Common, +Head, +Body, :Summary, -Outcome
            claims/3                    % +Name, +Plan, -Claims
          ]).
:- use_module(library(gpupp)).
:- use_module('../../preproc/rules/loop/annotation').
:- use_module('../../preproc/rules/loop/parameters').
:- use_module('../../preproc/rules/loop/plan').

:- meta_predicate outcome(+, +, +, 2, -).

% Head runs from `gpu<` or `collapse` to the end of the header.
plan(Common, Head, Body, Plan) :-
    text_span(Common, Block),
    string_concat("vectorized(NULL, 1) ", Head, Front),
    string_concat(Front, Body, Text),
    text_span(Text, [Begin, End]),
    string_length(Front, Length),
    BodyBegin is Begin + Length,
    read_construct([Begin, End], [BodyBegin, End], Construct),
    once(plan_loop(Construct, [block(common, Block)], Plan)).

% What Summary makes of the plan, or error(Message).
outcome(Common, Head, Body, Summary, Outcome) :-
    catch(( plan(Common, Head, Body, Plan), call(Summary, Plan, Outcome) ),
          source_error(_, Message, _),
          Outcome = error(Message)).

claims(Name, Plan, Claims) :-
    parameter_named(Name, Plan.parameters, Parameter),
    Claims = Parameter.claims.
