:- module(gpupp_builtins,
          [ builtin/2,                  % +Goal, -Native
            forget_globals/0
          ]).
:- use_module(library(apply), []).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), []).
:- use_module(arithmetic, []).
:- use_module(gpupp, []).
:- use_module(nil, [nil_safe/2]).
:- use_module(streams, []).
:- use_module(tokens, []).

/** <module> The predefined predicates of the dialect

An unknown predicate fails, and a library may ask for facts of any name before
it has asserted one. So the dialect does not see all of SWI-Prolog, which has
taken names such as rule/2, flag/3 and include/3: it sees those listed here.
*/

%!  builtin(+Goal:callable, -Native:compound) is semidet.
%   Goal is predefined in the dialect, and runs as Native, `Module:Goal1`.
builtin(Goal, Native) :-
    (   replaced(Goal, Native)
    ;   nil_safe(Goal, Native)
    ),
    !.
builtin(Goal, Module:Goal) :-
    functor(Goal, Name, Arity),
    unchanged(Module, Indicators),
    memberchk(Name/Arity, Indicators),
    !.

replaced(brackets_off,                 gpupp_host:brackets_off).
replaced(prefix_off,                   gpupp_host:prefix_off).
replaced(prune,                        gpupp_host:prune).
replaced(plan_parallel_chain(A, B),    gpupp_streams:write_call(plan_parallel_chain(A, B))).
replaced(plan_parallel_reverse(A, B),  gpupp_streams:write_call(plan_parallel_reverse(A, B))).
replaced({Goal},                       system:call(Goal)).
replaced(Value is Expression,          gpupp_arithmetic:evaluate(Expression, Value)).
replaced(A < B,                        gpupp_arithmetic:compare_values(<, A, B)).
replaced(A > B,                        gpupp_arithmetic:compare_values(>, A, B)).
replaced(A =< B,                       gpupp_arithmetic:compare_values(=<, A, B)).
replaced(A >= B,                       gpupp_arithmetic:compare_values(>=, A, B)).
replaced(A =:= B,                      gpupp_arithmetic:compare_values(=:=, A, B)).
replaced(A =\= B,                      gpupp_arithmetic:compare_values(=\=, A, B)).
replaced(number_atom(Number, Atom),    gpupp_tokens:number_atom(Number, Atom)).
replaced(read_token(In, Token),        gpupp_tokens:read_token(In, Token)).
replaced(read_token_from_atom(A, T),   gpupp_tokens:read_token_from_atom(A, T)).
replaced(write(Term),                  gpupp_streams:write_value(Term)).
replaced(write(Out, Term),             gpupp_streams:write_value(Out, Term)).
replaced(telling(Name),                gpupp_streams:output_name(Name)).
replaced(tell(Name),                   gpupp_streams:divert_output(Name, write)).
replaced(append(Name),                 gpupp_streams:divert_output(Name, append)).
replaced(told,                         gpupp_streams:end_diversion).
replaced(open(Name, Mode, Stream),     gpupp_streams:open_bytes(Name, Mode, Stream, [])).
replaced(open(Name, Mode, Stream, Os), gpupp_streams:open_bytes(Name, Mode, Stream, Os)).
replaced(unlink(Name),                 gpupp_streams:unlink(Name)).
replaced(delete_file(Name),            gpupp_streams:unlink(Name)).
replaced(file_exists(Name),            gpupp_streams:file_exists(Name)).
replaced(exists_file(Name),            gpupp_streams:file_exists(Name)).
replaced(rename_file(Old, New),        gpupp_streams:move_file(Old, New)).
replaced(nth(Index, List, Element),    lists:nth1(Index, List, Element)).
replaced(sublist(Part, List),          gpupp_builtins:subsequence(Part, List)).
replaced(g_assign(Key, Value),         gpupp_builtins:assign_global(Key, Value)).
replaced(g_read(Key, Value),           gpupp_builtins:read_global(Key, Value)).

unchanged(system,
          [ fail/0, false/0, repeat/0, once/1, ignore/1, not/1, catch/3, throw/1,
            call/1, call/2, call/3, call/4, call/5, call/6, call/7, call/8,
            findall/3, bagof/3, forall/2, between/3, (=)/2, (\=)/2, (==)/2, (\==)/2,
            var/1, nonvar/1, number/1, integer/1, float/1, atomic/1, compound/1, is_list/1,
            (=..)/2, functor/3, arg/3, copy_term/2,
            char_code/2, char_type/2, number_codes/2, number_chars/2, length/2, memberchk/2,
            nl/0, nl/1, writeln/1, writeq/1, writeq/2, put_char/1, put_char/2, put_code/1, put_code/2,
            flush_output/0, flush_output/1,
            get_char/2, get_code/2, peek_char/2, peek_code/2, at_end_of_stream/1, close/1,
            current_output/1, set_output/1, shell/1, shell/2, halt/0, halt/1
          ]).
unchanged(lists,
          [ member/2, append/2, append/3, reverse/2, last/2, delete/3, subtract/3, select/3,
            nth0/3, nth1/3, permutation/2, flatten/2, list_to_set/2, numlist/3,
            sum_list/2, max_list/2, min_list/2
          ]).
unchanged(apply,
          [ maplist/2, maplist/3, maplist/4, maplist/5, foldl/4
          ]).
unchanged(gpupp, Exports) :-
    module_property(gpupp, exports(Exports)).

:- public
    subsequence/2, assign_global/2, read_global/2.

% Each choice of elements once, the longest first.
subsequence([], []).
subsequence([Head|Part], [Head|Tail]) :-
    subsequence(Part, Tail).
subsequence(Part, [_|Tail]) :-
    subsequence(Part, Tail).

:- dynamic global/2.                    % Key, Value

assign_global(Key, Value) :-
    must_be(ground, Key),
    retractall(global(Key, _)),
    assertz(global(Key, Value)).

read_global(Key, Value) :-
    must_be(ground, Key),
    (   global(Key, Stored)
    ->  Value = Stored
    ;   Value = 0
    ).

%!  forget_globals is det.
%   Every variable of g_assign/2 reads as 0 again.
forget_globals :-
    retractall(global(_, _)).
