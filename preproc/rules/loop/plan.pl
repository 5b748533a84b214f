:- module(gpupp_plan,
          [ plan_note/2,                % +Plan, -Message
            loop_plan/4                 % +Construct, +Instance, -Plan, -Problems
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(dcg/high_order), [sequence//2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(library(pairs), [pairs_keys/2, pairs_keys_values/3]).
:- use_module(library(solution_sequences), [distinct/2]).
:- use_module(library(gpupp)).
:- use_module('../code/code').
:- use_module('../code/packing').
:- use_module('../code/places').
:- use_module('../code/problems').
:- use_module('../code/symbolic').
:- use_module('../device/kernel').
:- use_module('../host/probe', [probe_parts/2]).
:- use_module('../host/shadows', [runs_in_order/2]).
:- use_module('../host/thread_tallies', [with_thread_tallies/3]).
:- use_module(arrays).
:- use_module(atomics).
:- use_module(bits).
:- use_module(exception_reads).
:- use_module(header_reach).
:- use_module(hot_loop).
:- use_module(iterations).
:- use_module(marks).
:- use_module(objects).
:- use_module(obstacles).
:- use_module(parts).
:- use_module(references).
:- use_module(reuse).
:- use_module(streams).
:- use_module(variables).

/** <module> From the reader's facts to all that a loop's translation needs
*/

%!  loop_plan(+Construct:dict, +Instance:compound, -Plan, -Problems:list) is det.
%
%   Plan is `none` if there are Problems (code/problems.pl), and serial(Scene, Message) if the header cannot run ahead
%   of the iterations. Else it has
%
%     - key: the instance's; scene: the body's, with the header's `scoped` and `changed` roots, and `doomed`
%       (exception_reads.pl); whole: the header's
%     - header (iterations.pl), header_reads, parts (variables.pl, arrays.pl), marks (marks.pl), hot (hot_loop.pl)
%     - not_negative: the inputs and arrays that giving up early rests on
%     - independent, in_order: booleans; kernel (device/kernel.pl)
loop_plan(Construct, instance(_, Key, Captures, [Body|Codes]), Plan, Problems) :-
    probe_parts(Construct, Texts),
    pairs_keys(Texts, Names),
    foldl(other_scene(Captures), Codes, Others, []),
    pairs_keys_values(Scenes, Names, Others),
    findall(What, ( sized_root(Scenes, Body, Entry, Root), ( What = Root ; Entry.type == [], What = rows(Root, Entry.rows) ) ), Listed),
    header_kind(Construct.levels, Scenes, Header),
    (   Header = walking(_, Walker, _)
    ->  Sized = [walked(behind(Walker, 0)), behind(Walker, 0)|Listed]
    ;   Sized = Listed
    ),
    read_body_scene(Body, Captures, Sized, Construct.entries, Scene),
    memberchk(header-Whole, Scenes),
    phrase(( obstacles(Scene), header_doubts(Whole), region_privates(Construct, Scene) ), Obstacles),
    (   Obstacles == []
    ->  once(phrase(analysis(Construct, Header, Scene, Scenes, Analysis), Problems))
    ;   Problems = Obstacles
    ),
    (   Problems \== []
    ->  Plan = none
    ;   doomed_findings(Body, Analysis, Findings),
        (   serial_cause(Analysis, Findings, Message)
        ->  Plan = serial(Analysis.scene, Message)
        ;   device_plan(Construct, Key, Analysis, Findings, Plan)
        )
    ).

serial_cause(Analysis, Findings, Message) :-
    (   shared_state(Analysis, What)
    ->  Message = "the header uses ~w, so the loop runs in order on the host; collect the header's values in a \c
                   'std::vector' first"-[What]
    ;   meeting_call(Analysis, Name)
    ->  Message = "the header calls ~w, which gpupp cannot see and which may use what the body does, so the loop runs in \c
                   order on the host; name its source with '--with FILE', or call it before the loop"-[Name]
    ;   memberchk(shows_header, Findings),
        Message = "an exception may show what the header has changed since, so the loop runs in order on the host; \c
                   build it from the loop's variable, or from numbers that the header assigns"
    ).

device_plan(Construct, Key, Analysis, Findings, Plan) :-
    findall(Input, member(input(Input), Findings), Shown),
    ord_union(Analysis.scene.input_keys, Shown, Inputs),
    Final = Analysis.scene.put(_{doomed: Findings, input_keys: Inputs}),
    maplist(uncovered_if_shown(Findings), Analysis.parts, Parts),
    loop_marks(Final, Marks),
    hot_loop(Final, Parts, Hot),
    limit(Construct.at, 'GPUPP_RECURSION_DEPTH', 1-1000000, default, Depth),
    limit(Construct.at, 'GPUPP_HEAP_BYTES', 16-16777216, 8192, Heap),
    kernel(Final.put(_{heap_bytes: Heap, hot: Hot}), Parts, Marks, Depth, Plain),
    ord_union(Plain.keys, Shown, Keys),
    ( runs_in_order(Final, Parts) -> InOrder-Shared = true-Parts ; InOrder = false, with_thread_tallies(Final, Parts, Shared) ),
    Plan = Analysis.put(_{key: Key, scene: Final, parts: Shared, marks: Marks, hot: Hot, kernel: Plain.put(keys, Keys),
                          in_order: InOrder}).

% Undoing a call keeps only what it reads, and the kernel does not read what an exception shows.
uncovered_if_shown(Findings, Part0, Part) :-
    ( Part0.role == shared, memberchk(shows(_), Findings) -> Part = Part0.put(cover, none) ; Part = Part0 ).

%!  plan_note(+Plan:dict, -Message) is nondet.
%
%   What the user should know of a loop that may be slower than it looks, or fail its check.
plan_note(Plan, Message-[Name]) :-
    _{scene: Scene, parts: Parts} :< Plan,
    member(Part, Parts),
    _{role: shared, meets: Meets, updates: []} :< Part,
    Meets \== never,
    part_name(Scene, Part, Name),
    (   is_reused(Scene, Part)
    ->  Message = "iterations seem to write the same elements of '~w', which is an error on a device; \c
                   if it is a work array, declare it inside the loop"
    ;   Meets == unknown,
        Message = "iterations may meet in '~w', so a device checks each call and host threads run the loop in order; \c
                   if they never meet, write 'gpu<independent>'"
    ).
plan_note(Plan, "an exception may show what other iterations write, so host threads run the loop in order, and so does \c
                 the host after a throw on a device; build it from the loop's variable and the iteration's own values") :-
    memberchk(shows(others), Plan.scene.doomed).
plan_note(Plan, "the header may change '~w' ~w; unless that array is small, the loop soon goes on in order on the host; ~w"-
                [Name, How, Advice]) :-
    Plan.header = recorded(_, _, _, blind),
    once(( member(Part, Plan.parts), get_dict(role, Part, shared), is_exposed(Plan, Part) )),
    part_name(Plan.scene, Part, Name),
    (   changing_call(Plan, Part, Function)
    ->  format(string(How), "in ~w, which gpupp cannot see", [Function]),
        Advice = "name its source with '--with FILE', or call it before the loop"
    ;   How-Advice = "through a pointer"-"collect the header's values in a 'std::vector' first"
    ).

other_scene(Captures, Code, [Scene|Scenes], Scenes) :-
    read_scene(Code, Captures, Plain),
    Scene = Plain.put(facts, Code).

sized_root(Scenes, code(_, Globals, _, _, _), Entry, Root) :-
    member(array(Entry)-Own, Scenes),
    Entry.kind \== local,
    block(Own, _, block(_, _, _, _, _, return([_-Pointer]))),
    real_targets(Own, Pointer, [at(Root, 0, _)]),
    \+ ( sub_term(global(Symbol), Root), \+ memberchk(variable(Symbol, _, _, _), Globals) ).

analysis(Construct, Header, Scene0, Scenes, Analysis) -->
    { memberchk(header-Whole, Scenes),
      findall(Entry-Target, ( member(array(Entry)-Own, Scenes), returned_target(Own, Scene0, Target) ), Listed)
    },
    outside_parts(Scene0, Listed, Scene1, Found),
    { header_symbols(Header, Scene1, Symbols),
      ( Header = recorded(Scoped, Renewed, Changed, _) -> true ; Scoped-Renewed-Changed = []-[]-[] ),
      with_symbols(Scene1.put(_{scoped: Scoped, changed: Changed, privatised: Construct.privatised}), Symbols, Scene2),
      setting(Construct, Header, Setting)
    },
    { phrase(part_roles(Scene2, Renewed, Found, Roles), ForEachPart),
      % A container is several parts with one name.
      findall(Problem, distinct(Message, ( member(Problem, ForEachPart), arg(2, Problem, Message) )), Carried)
    },
    with_arrays(Roles, Scene2, Setting, Setting.levels, Number, Parts),
    packed_objects(Scene2, Setting, Listed, Number, Objects),
    { Scene = Scene2.put(objects, Objects) },
    entry_problems(Header, Whole, Scene),
    moved_locals(Construct.entries, Whole),
    { phrase(header_problems(Header, Whole, Scene, Parts), Moved) },
    % A counter that the body moves also carries a value, which is beside the point.
    ( { Moved == [] } -> sequence(problem, Carried) ; sequence(problem, Moved) ),
    escapes(Scene, Parts),
    address_problems(Scene),
    atomic_problems(Scene, Parts),
    output_problems(Scene, Whole, Parts),
    missing_sizes(Scene, Parts),
    uncertain_layouts(Scene, Parts),
    { findall(Load, ( member(Part, Parts), get_dict(role, Part, extreme(Extreme)), member(not_negative(Load), Extreme.assumes) ), Loads) },
    sources(Loads, Scene, Parts, Sources),
    { header_reads(Whole, Reads),
      sort(Sources, NotNegative),
      Analysis = _{scene: Scene, whole: Whole, header: Header, header_reads: Reads, parts: Parts, not_negative: NotNegative,
                   independent: Setting.independent}
    }.

problem(Problem) --> [Problem].

returned_target(Own, Body, Target) :-
    block(Own, Block, block(_, _, _, _, _, return([_-Pointer]))),
    is_in_iteration(Own, Block),
    real_targets(Own, Pointer, [Target]),
    target_root(Target, Root),
    is_known_to(Body, Root).

is_known_to(_, capture(_)).
is_known_to(Body, global(Symbol)) :- global(Body, Symbol, _).
is_known_to(Body, behind(Root, _)) :- is_known_to(Body, Root).

setting(Construct, Header, _{levels: Levels, steps_by_one: ByOne, independent: Independent, entries: Construct.entries}) :-
    ( Header = counted(Counters) -> length(Counters, Levels) ; Levels = 1 ),
    ( Header = counted([Counter]), Counter.step = _-one -> ByOne = true ; ByOne = false ),
    ( member(Entry, Construct.entries), Entry.kind == independent -> Independent = true ; Independent = false ).

with_arrays([], _, _, Number, Number, []) --> [].
with_arrays([Role|Roles], Scene, Setting, Number, End, [Part|Parts]) -->
    (   { Role.role == shared }
    ->  shared_array(Scene, Setting, Role.put(number, Number), Array),
        { with_bits(Scene, Array, Part), Next is Number + 1 }
    ;   { Part-Next = Role-Number }
    ),
    with_arrays(Roles, Scene, Setting, Next, End, Parts).

% What the host can search for negative numbers.
sources([], _, _, []) --> [].
sources([Load|Loads], Scene, Parts, Sources) -->
    (   {   arg(Load, Scene.inputs, Source),
            nonvar(Source),
            \+ memberchk(Source-_, Scene.symbols)
        ;   member(Source, Parts),
            _{role: shared, element: element(Shape, _), uses: Uses} :< Source,
            memberchk(use(Load, _, _, _, _), Uses),
            Shape \== blob,
            \+ is_written(Source)
        }
    ->  { Sources = [Source|Rest] }
    ;   problem(Scene, Load, "giving up early is right only if this is never negative, which gpupp cannot test",
                ["take its 'std::abs', or keep such numbers in an array of their own that the loop does not write"]),
        { Sources = Rest }
    ),
    sources(Loads, Scene, Parts, Rest).

limit(At, Macro, Least-Most, Default, Limit) :-
    (   macro_at(At, Macro, macro(_, Tokens))
    ->  (   Tokens = [t(number, Text, _, _)], atom_number(Text, Limit), integer(Limit), between(Least, Most, Limit)
        ->  true
        ;   source_error(At, "~w must be a whole number from ~w to ~w"-[Macro, Least, Most], [])
        )
    ;   Limit = Default
    ).
