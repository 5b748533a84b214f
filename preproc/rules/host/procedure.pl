:- module(gpupp_procedure,
          [ procedure//4                % +Construct, +Plan, +Parameters, +Cells
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module(library(gpupp), [source_position/4, write_outside/2]).
:- use_module('../loop/endings').
:- use_module('../syntax/words', [quoted/2]).
:- use_module(output).
:- use_module(shadows).

/** <module> The `reenterable` procedure that runs a loop's body

docs/plan-language.md describes its grammar. It stands in the loop's place.
*/

%!  procedure(+Construct:dict, +Plan:dict, +Parameters:list(pair), +Cells:list)// is det.
%
%   Parameters has Declaration-Argument, and Cells is for host_item//4.
procedure(Construct, Plan, Parameters, Cells) -->
    { _{scene: Scene, kernel: Kernel, parts: Parts} :< Plan,
      pairs_keys(Parameters, Declarations),
      joined(', ', Declarations, List),
      source_position(Construct.at, File, Line, _),
      findall(Clause, clause_text(Plan, File-Line, Clause), Clauses),
      joined(' ', Clauses, ClauseText)
    },
    array_pointers(Scene, Parts),
    line("reenterable static gpupp_Loop(~w)", [List]),
    line("~w plan_device {", [ClauseText]),
    line("#ifdef __GPU__", []),
    device_lines(File-Line, Kernel.declarations),
    line("#endif", []),
    line("} {", []),
    line("#ifdef __GPU__", []),
    device_lines(File-Line, Kernel.body),
    line("#else", []),
    line("", []),
    way_out(Scene),
    host_item(Scene, Construct, Cells, Parts),
    line("#endif", []),
    line("}", []).

% In this file, the functions that end the program are the runtime's, which first look whether an iteration is running.
way_out(Scene) -->
    (   { may_end_program(Scene) }
    ->  { forall(member(Name-Own, ['__assert_fail'-gpupp_assert_fail, abort-gpupp_abort, exit-gpupp_exit]),
                 ( format(string(Pragma), "#pragma redefine_extname ~w ~w", [Name, Own]), write_outside(start, Pragma) ))
        },
        line("gpupp_next = gpupp_item;", [])
    ;   []
    ).

% With a `#line` of its own, the text does not get one for each line.
device_lines(File-Line, Text) -->
    { quoted(File, Literal),
      format(string(Lines), "#line ~w ~w~n~w", [Line, Literal, Text])
    },
    [lines(Lines)].

clause_text(Plan, Loop, "plan_marks(~w)"-[List]) :-
    Plan.marks \== [],
    maplist(mark_text(Loop), Plan.marks, Texts),
    joined(', ', Texts, List).
clause_text(Plan, Loop, "plan_failures(~w)"-[List]) :-
    Plan.kernel.failures \== [],
    ( may_throw_after_stores(Plan.scene, Plan.parts) -> Throw = exception_after_stores ; Throw = exception ),
    ( may_end_program(Plan.scene) -> Exit = exit ; Exit = error ),
    maplist(failure_text(Loop, [exception-Throw, exit-Exit, error-error]), Plan.kernel.failures, Texts),
    joined(', ', Texts, List).
clause_text(Plan, _, "plan_output(~w)"-[List]) :-
    Plan.kernel.outputs \== [],
    maplist(output_text, Plan.kernel.outputs, Texts),
    joined(', ', Texts, List).
clause_text(Plan, _, "plan_needs(~w)"-[List]) :-
    joined(', ', Plan.kernel.abilities, List).
clause_text(Plan, _, "plan_private_bytes(~w)"-[Bytes]) :-
    Bytes = Plan.kernel.private_bytes,
    Bytes > 64.
clause_text(Plan, _, "plan_hot_loop(~w, ~w, ~w, ~w, ~w)"-[Step, Rest, IsNested, IsPromising, Gathers]) :-
    Plan.hot = hot(_, Step, Rest, IsNested, IsPromising, Gathers).
clause_text(Plan, _, Word) :-
    member(Key-Word, [in_order-plan_in_order, independent-plan_independent]),
    get_dict(Key, Plan, true).

mark_text(Loop, mark(_, Weight, IsLoop, Place, Words), "{~w, ~w, ~w}"-[Weight, IsLoop, Text]) :-
    ( Place = at(File, Line, _) -> placed_text(File-Line, Words, Text) ; placed_text(Loop, Words, Text) ).

failure_text(Loop, Endings, failure(Place, Given), "{~w, gpupp_glue::Ending::~w}"-[Text, Ending]) :-
    ( Given =.. [Kind, Words], memberchk(Kind-Ending, Endings) -> true ; Words-Ending = Given-error ),
    ( Place == none -> placed_text(Loop, Words, Text) ; placed_text(Place, Words, Text) ).

output_text(output(byte), "{\"byte\", gpupp_glue::Stream::none, 1}").
output_text(output(literal(Bytes)), "{\"literal\", gpupp_glue::Stream::none, 0, nullptr, ~w, ~w}"-[Literal, Length]) :-
    quoted(Bytes, Literal),
    length(Bytes, Length).
output_text(output(call(Name, Stream, Types, Words)), "{\"~w\", gpupp_glue::Stream::~w, ~w, ~w}"-[Name, Stream, Words, Formatter]) :-
    (   Name == fprintf
    ->  maplist(promoted_type, Types, Names),
        joined(', ', Names, List),
        Formatter = "gpupp_glue::print_with<~w>"-[List]
    ;   Formatter = nullptr
    ).

promoted_type(Type, Name) :-
    ( memberchk(Type-Own, [ptr-'const char*', f64-double, i64-long]) -> Name = Own ; Name = int ).

placed_text(File-Line, Words, "~w, ~w, ~w"-[Name, Line, Literal]) :-
    quoted(File, Name),
    quoted(Words, Literal).
