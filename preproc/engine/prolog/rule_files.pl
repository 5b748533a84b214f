:- module(gpupp_rule_files,
          [ load_rule_file/2,           % +Path, -Module
            collect_errors/0,
            throw_collected_error/0,
            rule_file/1,                % -Path
            take_load_warnings/1,       % -Warnings
            raised_in/2                 % +Error, -Where
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(gpupp, []).

/** <module> Loading the users' rule files

A place in a rule file is `file(Path, Line, Column)`, with columns from 0.
*/

:- dynamic
    loading/0,
    collecting/0,
    rule_file/1,                        % Path
    complaint/3.                        % Kind, Where, Term

%!  rule_file(-Path:atom) is nondet.
%   Path was read by load_rule_file/2, and is not one of SWI-Prolog's own.

%!  load_rule_file(+Path:atom, -Module:atom) is det.
%   Loads the module file Path.
%
%   @throws at(Where, Error) for the first error that loading reports.
load_rule_file(Path, Module) :-
    setup_call_cleanup(
        assertz(loading),
        catch(load_files(user:Path, [if(not_loaded), must_be_module(true), imports([])]), Error, true),
        retractall(loading)),
    throw_collected_error,
    (   subsumes_term(error(domain_error(module_header, _), _), Error)
    ->  throw(at(file(Path, 1, 0),
                 format("a rule file must start with ':- module(Name, Exports).'", [])))
    ;   nonvar(Error)
    ->  throw(Error)
    ;   absolute_file_name(Path, Absolute),
        once(source_file_property(Absolute, module(Module)))
    ).

%!  collect_errors is det.
%   From now on an error that would be printed, as by a goal that loads a file,
%   is kept for throw_collected_error/0.
collect_errors :-
    assertz(collecting).

%!  throw_collected_error is det.
%   @throws at(Where, Error) for the first error that was kept, if there is one.
throw_collected_error :-
    (   retract(complaint(error, Where, Error))
    ->  throw(at(Where, Error))
    ;   true
    ).

%!  take_load_warnings(-Warnings:list(pair)) is det.
%   Removes the warnings of load_rule_file/2, each `Where-Term`.
take_load_warnings(Warnings) :-
    findall(Where-Term, retract(complaint(warning, Where, Term)), Warnings).

is_users_file(Path) :-
    current_prolog_flag(home, Home),
    \+ sub_atom(Path, 0, _, _, Home).

:- multifile
    user:message_hook/3,
    user:prolog_load_file/2,
    user:prolog_exception_hook/4,
    prolog:prolog_exception_hook/5,
    user:term_expansion/2,
    prolog:open_source_hook/3.
:- dynamic
    user:message_hook/3,
    user:prolog_load_file/2,
    user:prolog_exception_hook/4,
    prolog:prolog_exception_hook/5,
    user:term_expansion/2.

% The loader prints an error and goes on.
user:message_hook(Term0, Kind, _Lines) :-
    is_collected(Kind),
    complaint_place(Term0, Where, Term),
    (   is_failed_directive(Term)
    ->  assertz(complaint(error, Where, Term))
    ;   assertz(complaint(Kind, Where, Term))
    ).

is_collected(error) :-
    collecting.
is_collected(warning) :-
    loading.

complaint_place(error(syntax_error(What), file(Path, Line, Column, _)), Where, Term) =>
    Where = file(Path, Line, Column),
    Term = error(syntax_error(What), _).
complaint_place(initialization_error(_, Error, Source), Where, Term) =>
    Term = Error,
    (   Source = Path:Line,
        is_users_file(Path)
    ->  Where = file(Path, Line, 0)
    ;   Where = none
    ).
complaint_place(Term0, Where, Term) =>
    Term = Term0,
    (   source_location(Path, Line),
        is_users_file(Path)
    ->  Where = file(Path, Line, 0)
    ;   Where = none
    ).

is_failed_directive(goal_failed(_, _)).
is_failed_directive(initialization_failure(_, _)).

% library(gpupp) is in the saved state, and in no folder.
user:prolog_load_file(Into:File, Options) :-
    File == library(gpupp),
    '$import_from_loaded_module'(gpupp, Into, Options).

% As bytes, like the source that the rules write into. A byte order mark would make it UTF-8.
prolog:open_source_hook(Path, In, _Options) :-
    is_users_file(Path),
    open(Path, read, In, [encoding(iso_latin_1), bom(false)]),
    (   peek_string(In, 3, "\xEF\\xBB\\xBF\")
    ->  read_string(In, 3, _)
    ;   true
    ),
    set_stream(In, newline(dos)),
    (   loading
    ->  assertz(rule_file(Path))
    ;   true
    ).


                 /*******************************
                 *        RUN-TIME ERRORS       *
                 *******************************/

%!  raised_in(+Error, -Where:compound) is semidet.
%   Error, the latest one, was raised under the clause at Where in a rule file.
raised_in(error(Formal, _), file(Path, Line, 0)) :-
    nb_current(gpupp_raised_in, Recorded-Clause),
    Recorded =@= Formal,
    clause_property(Clause, file(Path)),
    clause_property(Clause, line_count(Line)).

% SWI-Prolog 9.0 calls the first hook, and 9.2 the second.
user:prolog_exception_hook(Error, _, Frame, _) :-
    note_raiser(Error, Frame).

prolog:prolog_exception_hook(Error, _, Frame, _, _) :-
    note_raiser(Error, Frame).

note_raiser(error(Formal, _), Frame) :-
    Formal \= resource_error(_),
    once(rule_file(_)),
    users_clause(Frame, 100, Clause),
    nb_setval(gpupp_raised_in, Formal-Clause),
    fail.

users_clause(Frame, Depth, Clause) :-
    (   prolog_frame_attribute(Frame, clause, Clause),
        clause_property(Clause, file(Path)),
        rule_file(Path)
    ->  true
    ;   Depth > 0,
        prolog_frame_attribute(Frame, parent, Parent),
        Shallower is Depth - 1,
        users_clause(Parent, Shallower, Clause)
    ).

% A last call takes over its clause's frame, so an error in it would not tell which clause that was. Only
% calls of builtins give that up: recursion still runs in constant space.
user:term_expansion(Rule0, Rule) :-
    loading,
    compound(Rule0),
    compound_name_arguments(Rule0, Neck, [Head, Body0]),
    memberchk(Neck, [:-, =>]),
    prolog_load_context(file, Path),
    rule_file(Path),
    keep_frame(Body0, Body),
    Body \== Body0,
    Rule =.. [Neck, Head, Body].

keep_frame((First, Last0), Goal) =>
    keep_frame(Last0, Last),
    Goal = (First, Last).
keep_frame((If -> Then0), Goal) =>
    keep_frame(Then0, Then),
    Goal = (If -> Then).
keep_frame((Left0 ; Right0), Goal) =>
    keep_frame(Left0, Left),
    keep_frame(Right0, Right),
    Goal = (Left ; Right).
keep_frame(Last, Goal), is_builtin(Last) =>
    Goal = (Last, gpupp_rule_files:last_call_is_over).
keep_frame(Last, Goal) =>
    Goal = Last.

is_builtin(Goal) :-
    callable(Goal),
    functor(Goal, Name, Arity),
    \+ memberchk(Name, [true, !, =, call, *->]),
    member(Module, [system, error, gpupp]),
    current_predicate(Module:Name/Arity),
    !.

:- public last_call_is_over/0.

last_call_is_over.
