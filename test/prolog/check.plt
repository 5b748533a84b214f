% SWI-Prolog's own checks, over the engine and all of gpupp's rules. A warning fails the run.
:- use_module(library(check)).
:- use_module(library(filesex)).

:- prolog_load_context(directory, Here),
   directory_file_path(Here, '../../preproc/rules', Rules),
   forall(directory_member(Rules, File, [recursive(true), extensions([pl])]),
          use_module(File, [])).

:- begin_tests(check).

test(no_warnings, Warnings == 0) :-
    check,
    statistics(warnings, Warnings).

:- end_tests(check).
