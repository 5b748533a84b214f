:- module(gpupp_opening,
          [ opening//1,                 % +Construct
            body//1,                    % +Construct
            initialisation//1           % +Tokens
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../syntax/entries', [is_array_entry/1]).
:- use_module('../syntax/words').
:- use_module(output).

/** <module> What the probe and the glue have in common
*/

%!  opening(+Construct:dict)// is det.
%
%   Opens one block, evaluates the annotation, and runs the first part of the outermost header.
opening(Construct) -->
    { _{at: At, levels: [Level|_], entries: Entries, range: Range} :< Construct,
      file_and_line(At, File, Line),
      arg(1, Level, Init),
      include(is_array_entry, Entries, Arrays)
    },
    line("{ namespace gpupp_glue = ::gpupp::detail; [[maybe_unused]] const gpupp_glue::Site gpupp_site{~w, ~w};", [File, Line]),
    ( { Construct.function_names == [] } -> [] ; check(origin, "[[maybe_unused]] static constexpr auto& gpupp_k0_function = __func__;", []) ),
    placement(Construct),
    range(Range),
    (   { member(Array, Arrays), names_one_of(Array, Init) }
    ->  initialisation(Init), foldl(array, Arrays)
    ;   foldl(array, Arrays), initialisation(Init)
    ).

placement(Construct) -->
    { _{device: Device, mode: Mode, chunk: Chunk, split: Split} :< Construct },
    (   { Device == none }
    ->  check(origin, "gpupp_glue::LoopPlacement gpupp_placement{nullptr};", [])
    ;   line(Device, "gpupp_glue::LoopPlacement gpupp_placement{~w}; static_cast<void>(~w);", [Device, Chunk])
    ),
    ( { Mode == none } -> [] ; line(Mode, "gpupp_placement.set_mode(static_cast<bool>(~w));", [Mode]) ),
    split(Split).

split(none) --> [].
split(fixed(Share)) --> line(Share, "gpupp_placement.fix_split(~w);", [Share]).
split(tuned) --> line("gpupp_placement.tune_split();", []).
split(tuned(Share)) --> line(Share, "gpupp_placement.tune_split(~w);", [Share]).

range(none) --> [].
range(range(Init, _, Range, _)) -->
    initialisation(Init),
    line(Range, "auto&& gpupp_range = ~w; auto gpupp_elements = gpupp_glue::elements_in(gpupp_site, gpupp_range); \c
                 auto* const gpupp_sequence = gpupp_elements.first_element(); \c
                 const gpupp_glue::Count gpupp_count = gpupp_elements.element_count();", [Range]).

%!  initialisation(+Tokens:list)// is det.
initialisation(Tokens) -->
    ( { Tokens == [] } -> [] ; line(Tokens, "~w;", [Tokens]) ).

% As in `for (int i = 0, n = size(); ...)`, with `a[n]` in the list.
names_one_of(Array, Init) :-
    member(t(name, Name, _, _), Init),
    ( Array.name == Name ; member(Tokens, [Array.size, Array.first]), is_list(Tokens), has_word(Name, Tokens) ).

array(Array) -->
    { _{name: Name, label: Label, number: Number, at: At, size: Size, first: First} :< Array,
      quoted(Label, Literal),
      ( memberchk(Size-Stated, [whole-'', one-', 1']) -> true ; Stated = ", (~w)"-[Size] ),
      ( First == none -> From = '' ; From = ", (~w)"-[First] )
    },
    line(At, "const auto gpupp_array_~w = gpupp_glue::loop_array(~w, gpupp_glue::storage_of(~w, gpupp_glue::best_fit)~w~w);",
         [Number, Literal, Name, Stated, From]),
    (   { Array.kind == local }
    ->  check(At, "auto* const ~w = gpupp_array_~w.storage.first;", [Array.variable, Number])
    ;   []
    ).

%!  body(+Construct:dict)// is det.
%
%   One iteration. The own part of each `_local` array starts at gpupp_own_N.
body(Construct) -->
    { _{entries: Entries, range: Range, body: Span} :< Construct },
    foldl(own_part, Entries),
    (   { Range = range(_, Declaration, _, _) }
    ->  line(Declaration, "[[maybe_unused]] ~w = gpupp_glue::element_at(gpupp_sequence, gpupp_position);", [Declaration])
    ;   []
    ),
    foldl(type_check, Entries),
    check(origin, "do {", []),
    foldl(private_object, Construct.privatised),
    foldl(outer_name, Construct.function_names),
    [source(Span)],
    foldl(inner_name, Construct.function_names),
    line("} while (false);", []).

% The body stands in a lambda, which has a name of its own.
outer_name(Name) --> { format(string(Text), "#define ~w gpupp_k0_function", [Name]) }, [lines(Text)].
inner_name(Name) --> { format(string(Text), "#undef ~w", [Name]) }, [lines(Text)].

own_part(Entry) -->
    (   { Entry.kind == local }
    ->  line(Entry.at, "[[maybe_unused]] auto* const ~w = gpupp_own_~w;", [Entry.name, Entry.number])
    ;   []
    ).

% The probe is written before any type is known, and an array of varying size must stay itself.
private_object(Name-Clause) -->
    (   { Clause == private }
    ->  check(origin, "auto gpupp_own_private_~w = gpupp_glue::private_object(~w); \c
                       [[maybe_unused]] auto& ~w = gpupp_own_private_~w.gpupp_object;", [Name, Name, Name, Name])
    ;   { Clause == probed }
    ->  check(origin, "auto gpupp_own_private_~w = gpupp_glue::private_object(~w); auto& gpupp_private_~w = \c
                       __builtin_choose_expr(__builtin_constant_p(sizeof(~w)), gpupp_own_private_~w.gpupp_object, ~w); \c
                       auto& ~w = gpupp_private_~w;", [Name, Name, Name, Name, Name, Name, Name, Name])
    ;   []
    ).

type_check(Entry) -->
    (   { _{name: Name, type: Type, at: At} :< Entry, Type \== [], \+ is_array_entry(Entry) }
    ->  static_assertion(At, "gpupp_glue::has_type<~w, decltype(~w)>"-[Type, Name],
                         "'~w' is listed as '~w', but the variable has another type"-[Name, Type])
    ;   []
    ).
