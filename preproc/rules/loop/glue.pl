:- module(gpupp_loop_glue,
          [ glue//1,                    % +Plan
            closing_directives//1       % +Construct
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(header, [level_parts/4, level_variables/3]).
:- use_module(host_checks).
:- use_module(output).
:- use_module(parameters).
:- use_module(polynomial, [constant/2]).
:- use_module(procedure).
:- use_module(words, [has_word/2]).

/** <module> The host's side of a gpu loop

One block stands in the loop's place. It evaluates the annotation, runs or counts
the header, and then declares and calls the procedure. include/gpupp/loop.h has
all that is the same for every loop.
*/

%!  glue(+Plan:dict)// is det.
glue(Plan) -->
    { _{at: At, levels: [Level|_], parameters: Parameters, header: Header} :< Plan,
      file_and_line(At, File, Line),
      level_parts(Level, Init, _, _),
      include(is_array, Parameters, Arrays)
    },
    [origin(At)],
    closing_directives(Plan),
    line("{ namespace gpupp_glue = ::gpupp::detail; [[maybe_unused]] const gpupp_glue::Site gpupp_site{~w, ~w};",
         [File, Line]),
    placement(Plan),
    (   { names_arrays_in_init(Plan, Arrays) }
    ->  init(Init), foldl(array(Header), Arrays)
    ;   foldl(array(Header), Arrays), init(Init)
    ),
    alias_checks(Plan),
    iterations(Header, Plan, Depth),
    foldl(before_call, Parameters),
    assumption_checks(Plan),
    device_checks(Plan),
    procedure(Plan),
    { findall(Argument, ( member(Parameter, Parameters), argument(Parameter, Header, Argument) ),
              Arguments, Earlier),
      pruning_reductions(Parameters, Pruning),
      maplist(get_dict(name), Pruning, Earlier),
      joined(', ', ["gpupp_placement.chosen_placement()"|Arguments], List)
    },
    line("gpupp_Loop(~w); }~*c", [List, Depth, 0'}]).

%!  closing_directives(+Construct:dict)// is det.
%
%   The end of a conditional that holds the annotation but not the loop, and
%   checks for those inside it.
closing_directives(Construct) -->
    { get_dict(directives, Construct, Lines) },
    foldl(item, Lines).

item(Item) --> [Item].

device_checks(Plan) -->
    { Checks = Plan.code.checks },
    (   { Checks == "" }
    ->  []
    ;   [lines(Checks)]
    ).

placement(Plan) -->
    { _{device: Device, mode: Mode, chunk: Chunk, split: Split} :< Plan },
    line(Device, "gpupp_glue::LoopPlacement gpupp_placement{~w}; static_cast<void>(~w);", [Device, Chunk]),
    (   { Mode == none }
    ->  []
    ;   line(Mode, "gpupp_placement.set_mode(static_cast<bool>(~w));", [Mode])
    ),
    split(Split).

split(none) --> [].
split(fixed(Share)) --> line(Share, "gpupp_placement.fix_split(~w);", [Share]).
split(tuned) --> line("gpupp_placement.tune_split();", []).
split(tuned(Share)) --> line(Share, "gpupp_placement.tune_split(~w);", [Share]).

init([]) --> !.
init(Tokens) --> line(Tokens, "~w;", [Tokens]).

% As in `for (int i = 0, n = size(); ...)`, with `a[n]` among the parameters.
names_arrays_in_init(Plan, Arrays) :-
    Plan.levels = [Level|_],
    level_parts(Level, Init, _, _),
    member(Array, Arrays),
    (   has_word(Array.name, Init)
    ;   level_variables(Level, Plan.known, [_|Variables]),
        member(variable(Name, _, _, _, _), Variables),
        is_list(Array.size),
        has_word(Name, Array.size)
    ),
    !.

array(Header, Array) -->
    { _{name: Name, at: At, size: Size} :< Array },
    (   { Header = elements(_, Name, Range), Range \== listed }
    ->  line(Range, "auto&& ~w = ~w;", [Name, Range]),
        { Label = "the range" }
    ;   { Label = Name }
    ),
    { size_arguments(Size, Name, Stated, Whole) },
    line(At, "const auto gpupp_array_~w = gpupp_glue::loop_array(\"~w\", \c
              gpupp_glue::storage_of(~w, gpupp_glue::best_fit)~w);~w",
         [Name, Label, Name, Stated, Whole]),
    (   { _{implicit: alias, spelling: Alias} :< Array }
    ->  line(At, "using ~w = gpupp_glue::ElementOf<decltype(gpupp_array_~w)>;", [Alias, Name])
    ;   []
    ),
    array_checks(Array).

size_arguments(whole, Name, '', " [[maybe_unused]] auto& gpupp_whole_~w = ~w;"-[Name, Name]) :- !.
size_arguments(one, _, ', 1', '') :- !.
size_arguments(Tokens, _, ", (~w)"-[Tokens], '').

%!  iterations(+Header, +Plan:dict, -Depth:integer)// is det.
%
%   Opens Depth blocks, the last of which runs only if there are iterations.
%   It knows gpupp_values_NAME for each value that varies and, if a `_local`
%   array needs their number, gpupp_items.
iterations(counted(Counters), Plan, Depth) -->
    { Counters = [Outer|Inner],
      length(Counters, Depth),
      findall("gpupp_glue::trips_of(gpupp_values_~w)"-[Name], ( member(Each, Counters), Name = Each.name ),
              Counts),
      joined(', ', Counts, Factors)
    },
    count(Plan, Outer),
    foldl(inner_count(Plan), Inner),
    type_checks(Plan),
    (   { member(Local, Plan.parameters), get_dict(kind, Local, local) }
    ->  line("const auto gpupp_items = gpupp_glue::product(~w);", [Factors])
    ;   []
    ).
iterations(either(Counter), Plan, 1) -->
    { _{name: Name, at: At, relation: Relation} :< Counter,
      _{levels: Levels, parameters: Parameters} :< Plan,
      parameter_named(Name, Parameters, Index),
      get_dict(spelling, Index, Type),
      count_arguments(Counter, Arguments),
      headers(Levels, Text)
    },
    type_alias(Index),
    type_checks(Plan),
    line(At, "gpupp_glue::LoopVariable<~w> gpupp_values_~w;", [Type, Name]),
    line(At, "if (!gpupp_glue::try_count_trips<gpupp_glue::Relation::~w>(gpupp_site, gpupp_values_~w, ~w)) \c
              { ~w gpupp_glue::capture_value(gpupp_values_~w, ~w); }",
         [Relation, Name, Arguments, Text, Name, Name]),
    if_any(Name).
iterations(elements(_, Array, _), Plan, 1) -->
    { get_dict(at, Plan, At) },
    line(At, "static_assert(decltype(gpupp_array_~w)::has_length, \"gpupp: a range-for needs a container\");",
         [Array]),
    type_checks(Plan),
    line("const auto gpupp_values_gpupp_position = gpupp_glue::positions_in(gpupp_array_~w);", [Array]),
    if_any(gpupp_position).
iterations(captured, Plan, 1) -->
    { _{levels: Levels, parameters: Parameters, checks: Checks} :< Plan,
      include(is_captured, Parameters, Values),
      findall(Name, member(unchanged(Name), Checks), Watched),
      headers(Levels, Text),
      Levels = [level(_, _, At)|_]
    },
    foldl(type_alias, Parameters),
    foldl(column, Values),
    foldl(fingerprint, Watched),
    line("gpupp_glue::Progression<long long> gpupp_values_gpupp_position;", []),
    line(At, "~w {", [Text]),
    type_checks(Plan),
    foldl(capture, Parameters),
    line("gpupp_glue::add_trip(gpupp_values_gpupp_position); }", []),
    foldl(unchanged, Watched),
    if_any(gpupp_position).

if_any(Name) -->
    line("if (const auto gpupp_items = gpupp_glue::trips_of(gpupp_values_~w); gpupp_items > 0) {", [Name]).

type_checks(Plan) -->
    { get_dict(parameters, Plan, Parameters) },
    foldl(type_check, Parameters).

type_alias(Parameter) -->
    (   { _{range: Range, spelling: Alias} :< Parameter }
    ->  line(Range, "using ~w = decltype(gpupp_glue::element_of(~w));", [Alias, Range])
    ;   { _{implicit: alias, name: Name, spelling: Alias} :< Parameter, \+ is_array(Parameter) }
    ->  line("using ~w = gpupp_glue::PlainType<decltype(~w)>;", [Alias, Name])
    ;   []
    ).

inner_count(Plan, Counter) -->
    { get_dict(init, Counter, Init) },
    init(Init),
    count(Plan, Counter).

count(Plan, Counter) -->
    { _{name: Name, at: At, relation: Relation} :< Counter,
      parameter_named(Name, Plan.parameters, Index),
      count_arguments(Counter, Arguments)
    },
    type_alias(Index),
    line(At, "const auto gpupp_values_~w = gpupp_glue::count_trips<gpupp_glue::Relation::~w>(gpupp_site, ~w);",
         [Name, Relation, Arguments]),
    line("if (gpupp_glue::trips_of(gpupp_values_~w) > 0) {", [Name]).

count_arguments(Counter, "~w, ~w, gpupp_glue::value_of(~w), ~w"-[Counter.name, Side, Counter.bound, Step]) :-
    change(Counter.side, Side),
    change(Counter.step, Step).

change(same, "gpupp_glue::up_by(0)").
change(cast(Type), "gpupp_glue::ConvertedTo<~w>{}"-[Text]) :-
    type_text(Type, Text).
change(Sign-Amount, "gpupp_glue::~w_by(~w)"-[Direction, Argument]) :-
    memberchk(Sign-Direction, [(+)-up, (-)-down]),
    (   Amount == one
    ->  Argument = 1
    ;   Argument = Amount
    ).

% The outermost header's first part has run already.
headers([Outer|Inner], Text) :-
    level_parts(Outer, _, Repeated, Kind),
    (   Kind == for
    ->  First = "for (; ~w)"-[Repeated]
    ;   header(Outer, First)
    ),
    maplist(header, Inner, Rest),
    joined(' ', [First|Rest], Text).

header(level(Keyword, Tokens, _), "~w (~w)"-[Keyword, Tokens]).

is_captured(Parameter) :-
    Parameter.kind == value,
    \+ get_dict(implicit, Parameter, length(_)),
    memberchk(input, Parameter.claims).

column(Value) -->
    line(Value.at, "gpupp_glue::Column<~w> gpupp_values_~w;", [Value.spelling, Value.name]).

capture(Parameter) -->
    { _{name: Name, at: At} :< Parameter },
    (   { is_captured(Parameter) }
    ->  line(At, "gpupp_glue::capture_value(gpupp_values_~w, gpupp_glue::value_of(~w));", [Name, Name])
    ;   []
    ).

fingerprint(Name) -->
    line("const auto gpupp_before_~w = gpupp_glue::fingerprint(gpupp_array_~w);", [Name, Name]).

unchanged(Name) -->
    line("gpupp_glue::check_unchanged(gpupp_site, gpupp_array_~w, gpupp_before_~w);", [Name, Name]).

before_call(Parameter) -->
    claim_checks(Parameter),
    (   { memberchk(own(_, Row), Parameter.claims), \+ constant(1, Row) }
    ->  { row_text(Row, Text) },
        line("const auto gpupp_row_~w = gpupp_glue::row_length(~w);", [Parameter.name, Text])
    ;   []
    ).

argument(Parameter, Header, Argument) :-
    _{name: Name, kind: Kind, spelling: Type} :< Parameter,
    (   Kind == index
    ->  (   steps_by_one(Header, Name)
        ->  Argument = "gpupp_glue::consecutive_values_of(gpupp_values_~w)"-[Name]
        ;   Argument = "gpupp_glue::values_of(gpupp_values_~w)"-[Name]
        )
    ;   is_array(Parameter)
    ->  element_type(Parameter, Element),
        ( Kind == local -> Parts = ", gpupp_items" ; Parts = "" ),
        Argument = "gpupp_glue::checked_data<~w>(gpupp_site, gpupp_array_~w~w)"-[Element, Name, Parts]
    ;   is_reduction(Parameter)
    ->  Argument = Name
    ;   Kind \== value
    ->  fail
    ;   get_dict(implicit, Parameter, length(Array))
    ->  Argument = "gpupp_glue::length_of(gpupp_array_~w)"-[Array]
    ;   \+ memberchk(input, Parameter.claims)
    ->  Argument = "gpupp_glue::blank_value<~w>()"-[Type]
    ;   Header == captured
    ->  Argument = "gpupp_glue::values_of(gpupp_values_~w)"-[Name]
    ;   Argument = "gpupp_glue::value_of(~w)"-[Name]
    ).

steps_by_one(_, gpupp_position) :-
    !.
steps_by_one(Header, Name) :-
    ( Header = counted(Counters) ; Header = either(Only), Counters = [Only] ),
    member(Counter, Counters),
    _{name: Name, step: (+)-one} :< Counter,
    !.
