:- module(gpupp_engine,
          [ request/2                   % +Request, -Error
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(builtins, [forget_globals/0]).
:- use_module(dialect).
:- use_module(gpupp, [take_notes/1, take_warnings/1]).
:- use_module(reading, [forget_reading/0, load_reading/1, reading/1]).
:- use_module(rule_files).
:- use_module(streams, [close_streams/0, flush_streams/0]).

/** <module> What rule_engine.cpp asks of Prolog

A message goes back as `message(Where, Text, Notes)`. Where is a location, a
place in a rule file, or `none`: the call that was made last.
*/

:- dynamic
    precompiled/2,                      % Name under rules/, Module
    translated/3.                       % Location, Text, Clause: an item without parameters

%!  request(+Request:callable, -Error) is det.
%   Carries out Request, one of the goals below. Error is `none` or a message.
request(Request, Error) :-
    catch(Request, Thrown, true),
    !,
    (   var(Thrown)
    ->  Error = none
    ;   error_message(Thrown, Error)
    ).

:- public
    start/2, begin_pass/0, remarks/2, load_rules/3, rule_files/1, read_fact/1, limit_stacks/1,
    take_in_reading/2, begin_call/2, run_item/1, end_call/0, run_test_files/2.

start(Scratch, StackLimit) :-
    collect_errors,
    set_random(seed(1)),                % The same input gives the same output.
    working_directory(_, Scratch),
    set_prolog_flag(tmp_dir, Scratch),
    limit_stacks(StackLimit).

limit_stacks(Bytes) :-
    set_prolog_flag(stack_limit, Bytes).

begin_pass :-
    forget_reading,
    take_warnings(_),
    take_notes(_),
    take_unknown_calls(_).

remarks(Messages, Notes) :-
    take_notes(Noted),
    findall(message(Location, Text, []), member(note(Location, Text), Noted), Notes),
    take_warnings(Warnings),
    take_unknown_calls(Calls),
    append(Warnings, Calls, All),
    maplist(warning_message, All, Messages).

warning_message(warning(Location, Text, Notes), message(Location, Text, Notes)).
warning_message(unknown(Name/Arity, Site, Call), message(Site, Text, [note(Call, "in this call"), Advice])) :-
    format(string(Text), "~q has neither clauses nor facts, so the call fails", [Name/Arity]),
    functor(Head, Name, Arity),
    (   current_predicate(system:Name/Arity)
    ->  format(string(Advice), "if SWI-Prolog's predicate is meant, write 'system:' in front of it", [])
    ;   numbervars(Head, 0, _, [singletons(true)]),
        format(string(Advice), "if that is meant, guard it with predicate_property(~W, 'dynamic')",
               [Head, [quoted(true), numbervars(true)]])
    ).

% OwnName is the file's name under gpupp's rules folder, or ''.
load_rules(Path, OwnName, Messages) :-
    (   precompiled(OwnName, Module)
    ->  true
    ;   load_rule_file(Path, Module)
    ),
    import_rules(Module),
    take_load_warnings(Warnings),
    findall(message(Where, Text, []),
            ( member(Where-Term, Warnings), message_to_string(Term, Text) ),
            Messages).

rule_files(Paths) :-
    findall(Path, rule_file(Path), Paths).

take_in_reading(Text, Paths) :-
    load_reading(Text),
    findall(Path, reading(file(Path)), Paths).

run_test_files(Files, Passed) :-
    load_files(user:library(plunit), [if(not_loaded)]),
    set_prolog_flag(verbose, normal),
    (   catch(load_and_test(Files), Error, (print_message(error, Error), fail)),
        statistics(errors, 0),
        statistics(warnings, 0)
    ->  Passed = true
    ;   Passed = false
    ).

load_and_test(Files) :-
    load_files(user:Files, [silent(true)]),
    Plunit = plunit,                    % Named outright, it would be loaded into the saved state.
    (   Plunit:current_test(_, _, _, _, _)
    ->  Plunit:run_tests
    ;   throw(format("there are no tests in ~w", [Files]))
    ).


                 /*******************************
                 *            A CALL            *
                 *******************************/

read_fact(Text) :-
    read_item(Text, Fact, _),
    add_fact(Fact).

% Each item is item(Number, Location, Text, HasParameters). Goals has a goal or `none` for each.
begin_call(Items, Goals) :-
    maplist(translate_item, Items, Translated),
    goals_and_clauses(Translated, Goals, Clauses),
    load_clauses(Clauses).

goals_and_clauses([], [], []).
goals_and_clauses([Item|Items], [Goal|Goals], Clauses) :-
    (   Item = goal(_)
    ->  Goal = Item,
        Clauses = Rest
    ;   Goal = none,
        Clauses = [Item|Rest]
    ),
    goals_and_clauses(Items, Goals, Rest).

translate_item(item(_, Location, Text, false), Clause) :-
    translated(Location, Text, Clause),
    !.
translate_item(item(Number, Location, Text, HasParameters), Clause) :-
    gpupp_host:at(Location),
    catch(read_item(Text, Term, Layout),
          error(syntax_error(What), stream(_, _, _, Offset)),
          ( gpupp_host:item_place(Number, Offset, Place),
            gpupp_host:at(Place),
            throw(error(syntax_error(What), _))
          )),
    dialect_clause(Term, Layout, Number, Clause),
    (   HasParameters == false
    ->  assertz(translated(Location, Text, Clause))
    ;   true
    ).

% Not in the call itself, where check/0 of SWI-Prolog 10.0 wants a boolean for double_quotes.
item_syntax([module(gpupp_database), double_quotes(atom)]).

read_item(Text, Term, Layout) :-
    item_syntax(Syntax),
    setup_call_cleanup(
        open_string(Text, In),
        read_term(In, Term, [subterm_positions(Layout)|Syntax]),
        close(In)).

run_item(Goal) :-
    catch(run_goal(Goal), Error, true),
    throw_collected_error,              % It came first.
    (   var(Error)
    ->  true
    ;   throw(Error)
    ),
    flush_streams,
    forget_globals.

end_call :-
    unload_clauses,
    close_streams,
    pace_atom_collection.

% With many live atoms and the default margin, SWI-Prolog 9.0 collects after every few new ones, and the
% time of a translation grows with the square of its calls.
pace_atom_collection :-
    statistics(agc, Collections),
    (   flag(gpupp_collections, Before, Collections),
        Before < Collections
    ->  statistics(atoms, Live),
        Margin is 2 * Live,
        set_prolog_flag(agc_margin, Margin)
    ;   true
    ).

% In the dialect, SWI-Prolog's declarations are ordinary words.
:- initialization
    forall(( current_op(1150, fx, Word) ; member(Word, [$, tnot]) ),
           ( op(0, fx, gpupp_database:Word), op(0, fy, gpupp_database:Word) )).


                 /*******************************
                 *            ERRORS            *
                 *******************************/

error_message(source_error(Location, Text, Notes), Message) =>
    Message = source_error(message(Location, Text, Notes)).
error_message(at(_, Error), Message), subsumes_term(source_error(_, _, _), Error) =>
    error_message(Error, Message).
error_message(at(Where, Error), Message), subsumes_term(error(_, _), Error) =>
    error_at(Where, Error, Message).
error_message(at(Where, Printed), Message) =>
    short_text(Printed, Text),
    Message = message(Where, Text, []).
error_message(error(resource_error(What), Context), Message), ( is_dict(Context) ; What == memory ) =>
    Message = out_of_memory.
error_message(Error, Message) =>
    (   raised_in(Error, Where)
    ->  true
    ;   Where = none
    ),
    error_at(Where, Error, Message).

% The guard may be what is behind an error of the operating system.
error_at(Where, Error, Message) :-
    error_text(Error, Text),
    (   Error = error(Formal, _),
        callable(Formal),
        is_system_error(Formal)
    ->  Message = system_error(message(Where, Text, []))
    ;   Message = message(Where, Text, [])
    ).

is_system_error(existence_error(Type, _)) :-
    Type \== procedure.
is_system_error(permission_error(_, _, _)).
is_system_error(resource_error(_)).
is_system_error(shared_object(_, _)).
is_system_error(shell(_, _)).
is_system_error(system_error).
is_system_error(system_error(_)).

error_text(error(Formal, Context0), Text) =>
    (   subsumes_term(context(_, _), Context0)
    ->  Context0 = context(_, Detail),  % The predicate is often one of this folder's.
        Context = context(_, Detail)
    ;   Context = Context0
    ),
    short_text(error(Formal, Context), Text).
error_text(format(Format, Arguments), Text) =>
    format(string(Text), Format, Arguments).
error_text(Thrown, Text) =>
    format(string(Text), "nothing catches the exception ~W", [Thrown, [quoted(true), max_depth(10)]]).

% An error may hold a whole argument.
short_text(Message, Text) :-
    message_to_string(Message, Whole),
    (   sub_string(Whole, 0, 400, _, Start)
    ->  string_concat(Start, "...", Text)
    ;   Text = Whole
    ).
