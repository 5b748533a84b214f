:- module(gpu_parallelize,
          [ expand_gpu_loop/2,          % +Span, +BodySpan
            expand_trace_sign/1,        % +Span
            expand_possible_sign/1,     % +Span
            refuse_sign_in_macro/1      % +Span
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(gpupp)).
:- use_module(loop/annotation).
:- use_module(loop/glue).
:- use_module(loop/near_miss, []).
:- use_module(loop/output).
:- use_module(loop/plan).
:- use_module(loop/serial).
:- use_module(loop/words, [group//2, word//1]).

/** <module> The gpu loop

The scanners in gpupp_loop_patterns.h hand each loop over as a span. The first
pass reads and checks it, follows its calls and numbers its marks, and records
the result. A later pass writes, in the loop's place, a `reenterable` procedure
and the host glue that calls it. With GPUPP_SERIAL defined, any pass writes the
serial twin instead.
*/

%!  planned_loop(?Begin:integer, ?End:integer, ?Plan:dict) is nondet.
%
%   The loop from Begin to End has Plan (loop/plan.pl). It outlives the pass.
:- dynamic planned_loop/3.

%!  expand_gpu_loop(+Span:list, +BodySpan:list) is det.
%
%   Writes what stands in place of the loop in Span.
expand_gpu_loop([Begin, End], BodySpan) :-
    current_pass(Pass, Passes),
    (   macro_at(Begin, 'GPUPP_SERIAL', _)
    ->  read_construct([Begin, End], BodySpan, Construct),
        emit(serial_twin(Construct, End))
    ;   Passes < 2
    ->  source_error(Begin, "a gpu loop needs two passes, but there is only one", ["run gpupp with '-passes 2'"])
    ;   Pass =:= 1
    ->  record_loop([Begin, End], BodySpan),
        format("#error \"gpupp: the passes ended before this gpu loop was translated\"~n")
    ;   record_loop([Begin, End], BodySpan),
        once(planned_loop(Begin, End, Plan)),
        emit(glue(Plan))
    ).

emit(Grammar) :-
    once(phrase(Grammar, Lines)),
    write_lines(Lines).

record_loop([Begin, End], BodySpan) :-
    (   planned_loop(Begin, End, _)
    ->  true
    ;   check_not_nested(BodySpan),
        read_construct([Begin, End], BodySpan, Construct),
        plan_blocks(Blocks),
        (   catch(plan_loop(Construct, Blocks, Plan),
                  source_error(At, Message, Notes),
                  explain(At, Message, Notes, Begin))
        ->  assertz(planned_loop(Begin, End, Plan))
        ;   source_error(Begin, "gpupp cannot translate this loop", ["this is a fault in gpupp; please report it"])
        )
    ).

check_not_nested(Span) :-
    (   source_text(Span, Text),
        sub_string(Text, _, _, _, "vectorized"),
        source_tokens(Span, Tokens),
        append(_, [t(name, vectorized, At, _)|Rest], Tokens),
        phrase(( group('(', _), ( word(gpu) ; word(collapse) ) ), Rest, _)
    ->  nested_loop(At, [])
    ;   true
    ).

% To the device's parser, a gpu loop in a function that this one calls is a syntax error.
explain(At, Message, Notes, Outer) :-
    (   planned_loop(Begin, End, _),
        between(Begin, End, At)
    ->  nested_loop(Begin, [note(Outer, "this gpu loop calls the function that holds it")])
    ;   source_error(At, Message, Notes)
    ).

nested_loop(At, Notes) :-
    source_error(At, "a gpu loop cannot run inside a gpu loop",
                 ["remove the inner annotation; 'collapse(2)' runs two nested loops as one"|Notes]).

%!  expand_trace_sign(+Span:list) is det.
%
%   The host needs no `$`. The device finds it in the common block's own text.
expand_trace_sign(_).

%!  expand_possible_sign(+Span:list) is det.
%
%   A `$` as in `$int f()` or `int $ f()` may be a name or a part of one, but
%   not in a common block.
expand_possible_sign([At, End]) :-
    plan_blocks(Blocks),
    (   member(block(common, [First, Last]), Blocks),
        between(First, Last, At)
    ->  true
    ;   write_source([At, End])
    ).

%!  refuse_sign_in_macro(+Span:list) is det.
refuse_sign_in_macro([At, _]) :-
    source_error(At, "'$' cannot stand in a function-like macro", ["leave it out, or make the function a template"]).
