:- module(gpupp_near_miss,
          [ gpupp_report_near_miss/2    % +Kind, +Span
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(gpupp)).
:- use_module(words).

/** <module> Errors for an annotation that no scanner has claimed
*/

%!  gpupp_report_near_miss(+Kind:atom, +Span:list) is det.
%
%   Reports what prelude.h has found in Span. If its first word is a macro,
%   the text may be plain C++ after all, and is written back.
gpupp_report_near_miss(Kind, Span) :-
    Span = [At, _],
    source_tokens(Span, [t(_, Word, _, _)|Tokens]),
    (   Kind \== macro,
        macro_at(At, Word, macro(_, Replacement)),
        \+ has_word(vectorized, Replacement),
        \+ has_word(gpu, Replacement)
    ->  write_source(Span)
    ;   Kind \== macro,
        \+ macro_at(At, 'GPUPP_GPU_PARALLELIZE_H', _)
    ->  construct_name(Kind, Construct),
        source_error(At, "nothing here translates ~w"-[Construct],
                     ["put '#include \"gpu_parallelize.h\"' above it"])
    ;   report(Kind, Word, Tokens, At)
    ).

construct_name(Kind, Name) :-
    (   Kind == sign
    ->  Name = "'$' before a function"
    ;   Name = "this gpu loop"
    ).

report(clause, Word, _, At) :-
    source_error(At, "'~w' is not a clause of the gpu loop as it stands"-[Word],
                 ["the clauses are 'optimized(SPLIT)' and 'collapse(N)'"]).
report(macro, _, _, At) :-
    source_error(At, "a gpu loop cannot stand in a function-like macro",
                 ["put the loop in a function or a template"]).
report(sign, _, _, At) :-
    source_error(At, "expected a function's definition after '$'", []).
report(annotation, First, Tokens0, At) :-
    (   First == gpu
    ->  Tokens = [t(name, gpu, At, At)|Tokens0]
    ;   after_clauses(Tokens0, Tokens)
    ),
    syntax_note(Note),
    (   Tokens = [t(_, Word, WordAt, _)|_],
        Word \== gpu
    ->  source_error(WordAt, "expected 'gpu' before '~w'"-[Word], [Note])
    ;   memberchk(t(name, do, DoAt, _), Tokens)
    ->  source_error(DoAt, "a gpu loop cannot be a 'do' loop", ["write it as a 'for' or a 'while' loop"])
    ;   member(t(name, Keyword, LoopAt, _), Tokens),
        memberchk(Keyword, [for, while])
    ->  source_error(LoopAt, "the end of this gpu loop cannot be found",
                     ["check that its brackets match, and that its body is a whole statement"])
    ;   source_error(At, "expected a 'for' or a 'while' loop right after this annotation", [Note])
    ).

after_clauses(Tokens0, Tokens) :-
    group('(', _, Tokens0, Tokens1),
    (   Tokens1 = [t(name, Clause, _, _), t(punct, '(', Begin, End)|Tokens2],
        memberchk(Clause, [optimized, collapse])
    ->  after_clauses([t(punct, '(', Begin, End)|Tokens2], Tokens)
    ;   Tokens = Tokens1
    ).

syntax_note("a gpu loop reads 'gpu for (...) { ... }', or 'gpu<p[n]> for (...) { ... }'").
