:- module(gpu_parallelize,
          [ expand_gpu_loop/3,          % +Span, +Above, +BodySpan
            expand_trace_sign/1,        % +Span
            expand_possible_sign/1,     % +Span
            refuse_sign_in_macro/1      % +Span
          ]).
:- use_module(library(apply), [foldl/5, maplist/2, maplist/4]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module(library(gpupp)).
:- use_module(host/glue).
:- use_module(host/output).
:- use_module(host/probe).
:- use_module(host/serial).
:- use_module(host/team).
:- use_module(loop/plan).
:- use_module(syntax/annotation).
:- use_module(syntax/compiler_errors).
:- use_module(syntax/near_miss, []).
:- use_module(syntax/openmp, [check_no_openmp_above/1, is_openmp_conditional/1]).
:- use_module(syntax/ranges).
:- use_module(syntax/words, [quoted/2]).

/** <module> The gpu loop

The scanners in gpupp_loop_patterns.h hand each loop over as a span. The first
pass records it, and leaves a probe in its place for Clang to read. The last pass
plans each instantiation from the reader's facts, and writes a `reenterable`
procedure and the host glue that calls it. With GPUPP_SERIAL defined, any pass
writes the serial twin instead.

| folder | its job |
|---|---|
| syntax/ | the annotation and the header's shape, from tokens |
| code/ | what can be said of any code: pointers, polynomials, bounds, influence |
| loop/ | the decisions; start at plan.pl |
| device/ | OpenCL C |
| host/ | C++: the probe, the glue and the twin |
*/

%!  recorded_loop(?Begin:integer, ?End:integer, ?Variants:list) is nondet.
%
%   The loop from Begin to End has Variants (syntax/annotation.pl). It outlives the pass.
:- dynamic recorded_loop/3.

%!  expand_gpu_loop(+Span:list, +Above, +BodySpan:list) is det.
%
%   Writes what stands in place of the loop in Span. Above is the span of a conditional with which it starts, or ''.
expand_gpu_loop([Begin, End], Above, BodySpan) :-
    (   Above = [_, After],
        \+ is_openmp_conditional(Above)
    ->  write_source(Above),
        expand_loop([After, End], BodySpan)
    ;   expand_loop([Begin, End], BodySpan)
    ).

expand_loop([Begin, End], BodySpan) :-
    current_pass(Pass, Passes),
    (   macro_at(Begin, 'GPUPP_SERIAL', _)
    ->  Form = twin(End)
    ;   Passes < 2
    ->  source_error(Begin, "a gpu loop needs two passes, but there is only one", ["run gpupp with '-passes 2'"])
    ;   Pass < Passes
    ->  request_reading,
        Form = probe
    ;   Form = glue
    ),
    (   catch(( record_loop([Begin, End], BodySpan, Variants), foldl(variant(Form), Variants, Lists, 1, _) ),
              source_error(At, Message, Notes),
              ( report_error(At, Message, Notes), Variants-Lists = []-[] ))
    ->  append(Lists, Lines),
        ( memberchk(loop(First), Variants) -> Origin = First.at ; Origin = Begin ),
        write_lines([origin(Origin)|Lines])
    ;   source_error(Begin, "gpupp cannot translate this loop", ["this is a fault in gpupp; please report it"])
    ).

record_loop([Begin, End], BodySpan, Variants) :-
    (   recorded_loop(Begin, End, Known)
    ->  Variants = Known
    ;   check_no_openmp_above(Begin),
        read_variants([Begin, End], BodySpan, Variants),
        assertz(recorded_loop(Begin, End, Variants))
    ).

variant(Form, Variant, Lines, Number, Next) :-
    Next is Number + 1,
    (   Variant = loop(Construct)
    ->  format(atom(Name), "gpu ~w.~w", [Construct.at, Number]),
        once(phrase(by_one_thread(Construct, loop(Form, Construct, Name)), Lines))
    ;   Variant = error(At, Text)
    ->  quoted(Text, Literal),
        phrase(line(At, "#error ~w", [Literal]), Lines)
    ;   Lines = [Variant]
    ).

loop(twin(End), Construct, _) -->
    serial_twin(Construct, End).
loop(probe, Written, Name) -->
    { with_positions(Written, Construct) },
    probe(Construct, Name).
loop(glue, Written, Name) -->
    (   { reading(error(_, _, _)) }
    ->  { findall(Begin-End, recorded_loop(Begin, End, _), Loops),
          compiler_problems(Loops, Problems),
          maplist(report_problem(Written.at), Problems)
        }
    ;   { reading(probe(Name, _)) }
    ->  { with_positions(Written, Construct),
          findall(instance(Name, Key, Captures, Codes), reading(instance(Name, Key, Captures, Codes)), Instances),
          maplist(loop_plan(Construct), Instances, Plans, Lists),
          append(Lists, Problems),
          maplist(report_problem(Construct.at), Problems)
        },
        (   { Problems \== [] }
        ->  []
        ;   { memberchk(serial(Scene, Why), Plans) }
        ->  { source_note(Construct.at, Why),
              without_positions(Written, Construct, Serial)
            },
            serial_glue(Serial, Scene)
        ;   { forall(( member(Plan, Plans), plan_note(Plan, Note) ), source_note(Construct.at, Note)) },
            glue(Construct, Name, Plans)
        )
    ;   line("#error \"gpupp took another branch around this gpu loop; give it the compiler's -D, -I and -std= options\"", [])
    ).

report_problem(Loop, problem(At, Message, Notes)) :-
    ( At =:= 0 -> report_error(Loop, Message, Notes) ; report_error(At, Message, Notes) ).

%!  expand_trace_sign(+Span:list) is det.
%
%   Every function is traced, so `$` only has to go.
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
    source_error(At, "'$' cannot stand in a function-like macro", ["leave it out; every function is traced"]).
