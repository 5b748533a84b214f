:- module(gpupp_save_state,
          [ save_state/0
          ]).

/** <module> Compiles the engine, and rule files, into a saved state

    swipl -g save_state -t halt save_state.pl -- OUTPUT [RULES_FOLDER]

The state starts in place of SWI-Prolog's own boot file. It holds all that a
translation calls, so that nothing is searched for, compiled or unpacked then.
With all our rules that takes less than half the time of loading .qlf files.
*/

:- set_prolog_flag(encoding, iso_latin_1).
:- retract(user:file_search_path(library, app_config(lib))).       % The user's own libraries.
:- retract(user:file_search_path(autoload, app_config(lib))).
:- use_module(library(lists), [member/2]).
:- use_module(engine, []).

%!  save_state is det.
%   Writes the state that the command line asks for.
save_state :-
    current_prolog_flag(argv, [Output|Folders]),
    forall(member(Folder, Folders), load_rules(Folder)),
    statistics(errors, 0),
    resolve_autoloading,
    set_prolog_flag(optimise, false),   % Users' files keep their assertions and tests.
    atom_concat(Output, '.packed', Packed),
    qsave_program(Packed, [class(development), autoload(false), init_file(none), goal(true)]),
    atom_concat(Output, '.new', New),
    unpack(Packed, New),
    delete_file(Packed),
    rename_file(New, Output).

% The files at the top load the others.
load_rules(Folder0) :-
    absolute_file_name(Folder0, Folder),
    directory_files(Folder, Entries),
    forall(( member(Entry, Entries), file_name_extension(_, pl, Entry) ),
           ( atomic_list_concat([Folder, Entry], /, File), use_module(File, []) )),
    atom_concat(Folder, /, Prefix),
    forall(( module_property(Module, file(File)), atom_concat(Prefix, Name, File) ),
           assertz(gpupp_engine:precompiled(Name, Module))).

% Our modules get whatever they name. A library gets only what is loaded anyway: the rest, its debugging
% aids for the most part, would slow down every start.
resolve_autoloading :-
    forall(( module_property(Module, class(user)), unresolved(Module, Head) ),
           ignore('$define_predicate'(Module:Head))),
    forall(( module_property(Module, class(library)),
             unresolved(Module, Head),
             is_loaded_already(Head)
           ),
           ignore('$define_predicate'(Module:Head))).

unresolved(Module, Head) :-
    findall(Head, '$c_current_predicate'(_, Module:Head), Heads),
    member(Head, Heads),
    \+ '$get_predicate_attribute'(Module:Head, defined, 1).

is_loaded_already(Head) :-
    functor(Head, Name, Arity),
    module_property(Module, class(library)),
    module_property(Module, exports(Exports)),
    memberchk(Name/Arity, Exports),
    !.

unpack(From, To) :-
    zip_open(From, read, Packed, []),
    zip_open(To, write, Stored, []),
    zipper_members(Packed, Names),
    forall(member(Name, Names), store_member(Name, Packed, Stored)),
    zip_close(Stored),
    zip_close(Packed).

store_member(Name, Packed, Stored) :-
    zipper_goto(Packed, file(Name)),
    zipper_open_current(Packed, In, [type(binary), release(false)]),
    zipper_open_new_file_in_zip(Stored, Name, Out, [method(store)]),
    set_stream(Out, type(binary)),
    copy_stream_data(In, Out),
    close(Out),
    close(In).
