:- module(gpupp_call,
          [ loop_call//2                % +Construct, +Plan
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3, maplist/4, partition/4]).
:- use_module(library(lists), [append/2, append/3, member/2, nth1/3]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../device/names').
:- use_module('../device/tables', [words_text/2]).
:- use_module('../loop/iterations', [is_repeatable/3, unplaced_read/3]).
:- use_module('../loop/parts', [is_written/1]).
:- use_module('../syntax/entries', [is_array_entry/1]).
:- use_module('../syntax/header', [fixed_operand/2, header_text/3]).
:- use_module('../syntax/words', [has_word/2, quoted/2]).
:- use_module(addresses).
:- use_module(aliases).
:- use_module(arrays).
:- use_module(in_turns).
:- use_module(objects).
:- use_module(opening, [initialisation//1]).
:- use_module(output).
:- use_module(procedure).
:- use_module(shadows, [is_set_in_place/2]).
:- use_module(thread_tallies, [tally_cell/3]).
:- use_module(variables).
:- use_module(watches).

/** <module> One instantiation's glue: it runs or counts the header, and then declares and calls the procedure

An _index_ is index(Name, Type, Values, Argument): a `_range` parameter, and the glue's variable for its values.
A _value_ is value(Type, Name, Root, Offset): what is read there goes to all iterations, or if the
header changes it, to each its own in a _column_.
*/

%!  loop_call(+Construct:dict, +Plan:dict)// is det.
loop_call(Construct, Plan) -->
    { partition(is_shared, Plan.parts, Shared, Variables),
      maplist(with_comparison(Plan), Shared, Arrays),
      maplist(variable_glue(Plan.scene), Variables, Glues),
      findall(Key, ( member(Key, Plan.kernel.keys) ; member(Array, Arrays), array_key(Array, Key) ), Found),
      sort(Found, Keys),
      findall(Value, value(Plan.scene, Keys, Glues, Value), Values),
      Call = _{construct: Construct, plan: Plan, arrays: Arrays, variables: Variables, glues: Glues, keys: Keys, values: Values}
    },
    (   { seen_test(Plan.whole, Test) }
    ->  line("if (!(~w)) {", [Test]),
        serial_loop(Construct, Plan.scene),
        line("} else {", []),
        header_fetches(Plan),
        iterations(Plan.header, Call),
        line("}", [])
    ;   header_fetches(Plan),
        iterations(Plan.header, Call)
    ).

is_shared(Part) :-
    Part.role == shared.

value(Scene, Keys, Glues, value(Type, Name, Root, Offset)) :-
    (   member(Key, Keys),
        Key = value(Root, Offset, _),
        \+ memberchk(Key-index(_), Scene.symbols),
        key_type(Scene, Key, Type),
        key_name(Scene, Key, Name)
    ;   member(Glue, Glues),
        member(value(Type, Name, Root, Offset), Glue)
    ).

iterations(counted(Counters), Call) -->
    { Counters = [Outer|Inner],
      length(Counters, Depth),
      Scene = Call.plan.scene,
      maplist(counter_index(Scene), Counters, Indexes),
      findall(cell(Root, Offset, [put(Name)]),
              ( member(Counter, Counters), get_dict(cell, Counter, Cell), Cell = value(Root, Offset, _), key_name(Scene, Cell, Name) ),
              Cells),
      findall(Operand,
              ( once(unplaced_read(Call.plan.whole, _, _)), Call.construct.range == none, member(Counter, Counters), fixed_operand(Counter, Operand) ),
              Doubtful),
      findall([Number, Operand], nth1(Number, Doubtful, Operand), Bounds)
    },
    count(Outer),
    foldl(inner_count, Inner),
    foldl(known_extent(Scene), Call.arrays),
    foldl(line("const auto gpupp_k0_bound~w = gpupp_glue::value_of(~w);"), Bounds),
    launch(Call, Indexes, Cells, []),
    foldl(line("gpupp_glue::check_bound(gpupp_site, gpupp_k0_bound~w, gpupp_glue::value_of(~w));"), Bounds),
    line("~*c", [Depth, 0'}]).
iterations(walking(_, Root, Bytes), Call) -->
    { header(Call, At, Header),
      peek_text(Call.plan.scene, "gpupp_glue::Address", Root, 0, Start),
      position_index(Index)
    },
    line("const auto gpupp_k0_start = ~w; gpupp_glue::Progression<long> gpupp_values_;", [Start]),
    line(At, "~w gpupp_glue::add_trip(gpupp_values_);", [Header]),
    line("if (gpupp_glue::trips_of(gpupp_values_) > 0) {", []),
    (   { Bytes = elements(Size) }
    ->  line("const long gpupp_k0_way = (~w - gpupp_k0_start) / gpupp_glue::trips_of(gpupp_values_) / ~w;", [Start, Size]),
        { Step = "gpupp_k0_way * ~w"-[Size] }
    ;   { Step = Bytes }
    ),
    foldl(known_extent(Call.plan.scene), Call.arrays),
    launch(Call, [Index], [cell(Root, 0, [put("gpupp_k0_start + gpupp_k0_position * ~w"-[Step])])], []),
    line("}", []).
iterations(recorded(Scoped, _, Changed, Sight), Call) -->
    { header(Call, At, Header),
      Scene = Call.plan.scene,
      include(may_change(Changed, Sight), Call.values, Recorded),
      partition(is_column(Scene, Changed), Recorded, Columns, Fixed),
      findall(Pointer, ( Sight == blind, pointer_value(Scene, Pointer) ), Pointers),
      append(Fixed, Pointers, Steady),
      append(Recorded, Pointers, Noted),
      findall(Cell,
              (   member(value(_, Name, Root, Offset), Columns), Cell = cell(Root, Offset, [put(Name)])
              ;   member(Root, Scoped), Cell = cell(Root, 0, [])
              ),
              Cells),
      ( Sight == blind -> Watched = Call.arrays ; Watched = [] ),
      position_index(Index)
    },
    line("gpupp_glue::Progression<long> gpupp_values_; gpupp_glue::Deferred gpupp_call;", []),
    ( { may_end_watch(Call.plan, Watched) } -> private_restorers(Call.construct) ; [] ),
    foldl(array_watch(Scene), Watched),
    foldl(known_extent(Scene), Call.arrays),
    alias_checks(Call.plan, before_header),
    {   is_repeatable(Call.plan.header, Call.plan.whole, Names), once(unplaced_read(Call.plan.whole, _, _))
    ->  Digest = digest(Header, Names, Recorded)
    ;   Digest = none
    },
    digest(Digest, At, Scene.put(scoped, [])),
    foldl(column, Noted),
    line(At, "gpupp_glue::LaterException gpupp_later; try { ~w {", [Header]),
    line("gpupp_glue::add_trip(gpupp_values_);", []),
    later_item(Call, Watched),
    foldl(record(Scene.put(scoped, [])), Noted),
    line("gpupp_call.keep_first([&] {", []),
    foldl(last_look(Scene), Watched),
    foldl(record(Scene), Steady),
    foldl(steady(Scene), Steady),
    launch(Call, [Index], Cells, Columns),
    line("});", []),
    looks(Call.plan, Watched),
    line("} } catch (...) { gpupp_later.keep_current(); } gpupp_call.run_kept();", []),
    ( { Digest == none } -> [] ; check(origin, "gpupp_glue::check_bound(gpupp_site, gpupp_k0_before, gpupp_glue::run_copy(gpupp_k0_digest));", []) ).

% Once the watch has become too dear, each iteration runs right after its header.
later_item(Call, Watched) -->
    (   { may_end_watch(Call.plan, Watched) }
    ->  line("if (gpupp_call.has_run()) {", []),
        serial_item(Call.plan.scene, Call.construct, "(gpupp_glue::trips_of(gpupp_values_) - 1)"),
        line("continue; }", [])
    ;   []
    ).

digest(none, _, _) --> [].
digest(digest(Header, Names, Values), At, Scene) -->
    { findall("gpupp_k0_hash.add(~w);"-[Value], ( member(value(Type, _, Root, Offset), Values), peek_text(Scene, Type, Root, Offset, Value) ), Texts),
      joined(' ', Texts, Statements),
      joined(', ', [&|Names], Captures)
    },
    line(At, "const auto gpupp_k0_digest = [~w]() mutable { gpupp_glue::Digest gpupp_k0_hash; try { ~w { gpupp_k0_hash.add('.'); ~w } } \c
              catch (...) { gpupp_k0_hash.add('!'); } return gpupp_k0_hash.value; }; const auto gpupp_k0_before = gpupp_glue::run_copy(gpupp_k0_digest);", [Captures, Header, Statements]).

header(Call, At, Header) :-
    Levels = Call.construct.levels,
    Levels = [Level|_],
    arg(4, Level, At),
    header_text(Levels, started, Header).

position_index(index(gpupp_k0_position, long, gpupp_values_, "gpupp_glue::consecutive_values_of<long>(gpupp_values_)")).

counter_index(Scene, Counter, index(Name, Type, Values, "gpupp_glue::~w<~w>(~w)"-[Function, Type, Values])) :-
    key_name(Scene, Counter.cell, Name),
    key_type(Scene, Counter.cell, Type),
    atom_concat(gpupp_values_, Counter.name, Values),
    ( Counter.step == (+)-one -> Function = consecutive_values_of ; Function = values_of ).

inner_count(Counter) -->
    initialisation(Counter.init),
    count(Counter).

count(Counter) -->
    { _{name: Name, at: At, comparisons: Comparisons} :< Counter,
      change(Counter.step, Step)
    },
    (   { Comparisons = [comparison(_, Relation, Change, Bound)] }
    ->  { change(Change, Side) },
        line(At, "const auto gpupp_values_~w = gpupp_glue::count_trips<gpupp_glue::Relation::~w>(gpupp_site, ~w, ~w, \c
                  gpupp_glue::value_of(~w), ~w);", [Name, Relation, Name, Side, Bound, Step])
    ;   { maplist(comparison_text(Name), Comparisons, Texts),
          joined(' && ', Texts, Condition)
        },
        line(At, "auto gpupp_holds_~w = gpupp_glue::comparer_from(~w, ~w);", [Name, Name, Step]),
        line(At, "const auto gpupp_values_~w = gpupp_glue::count_joint_trips(gpupp_site, ~w, gpupp_holds_~w, \c
                  [&] { return ~w; });", [Name, Name, Name, Condition])
    ),
    check(At, "if (gpupp_glue::trips_of(gpupp_values_~w) > 0) {", [Name]).

comparison_text(Name, comparison(_, Relation, Change, Bound),
                "gpupp_holds_~w(gpupp_glue::Related<gpupp_glue::Relation::~w>{}, ~w, gpupp_glue::value_of(~w))"-[Name, Relation, Side, Bound]) :-
    change(Change, Side).

change(same, "gpupp_glue::up_by(0)").
change(cast(Type), "gpupp_glue::ConvertedTo<~w>{}"-[Type]).
change(Sign-Amount, "gpupp_glue::~w_by(~w)"-[Direction, Argument]) :-
    memberchk(Sign-Direction, [(+)-up, (-)-down]),
    ( Amount == one -> Argument = 1 ; Argument = Amount ).

may_change(Changed, Sight, value(_, _, Root, _)) :-
    ( Sight == blind -> true ; memberchk(Root, Changed) ).

pointer_value(Scene, value('unsigned long', Name, Root, Offset)) :-
    member(slot(Root, Offset), Scene.input_keys),
    key_name(Scene, value(Root, Offset, slot), Name).

is_column(Scene, _, value(_, _, Root, _)) :-
    is_set_in_place(Scene, Root),
    !.
is_column(Scene, Changed, value(_, _, Root, Offset)) :-
    holder(Scene, Root, Offset, holder(_, _, _, Type)),
    (   memberchk(Root, Changed)
    ->  true
    ;   scalar_at(Type, 0, scalar(_, Size)),
        type_size(Type, Size),
        \+ ( Root = capture(Number), arg(Number, Scene.captures, capture(_, _, Traits)), memberchk(constant, Traits) )
    ).

column(value(Type, Name, _, _)) -->
    line("gpupp_glue::Column<~w> ~w_column;", [Type, Name]).

record(Scene, value(Type, Name, Root, Offset)) -->
    { peek_text(Scene, Type, Root, Offset, Value) },
    line("gpupp_glue::record_value(~w_column, ~w);", [Name, Value]).

steady(Scene, value(_, Name, Root, Offset)) -->
    { place_name(Scene, Root, Offset, Place),
      quoted(Place, Literal)
    },
    check(origin, "gpupp_glue::check_steady(gpupp_site, ~w, ~w_column);", [Literal, Name]).

launch(Call, Indexes, HeaderCells, Columns) -->
    { _{construct: Construct, plan: Plan, arrays: Arrays, glues: Glues} :< Call,
      Scene = Plan.scene,
      findall(Values, member(index(_, _, Values, _), Indexes), Levels),
      findall("gpupp_glue::trips_of(~w)"-[Level], member(Level, Levels), Counts),
      joined(', ', Counts, Factors),
      findall(Declaration, declaration(Call, Columns, Declaration), Declarations),
      object_glue(Plan, Objects),
      findall(Item, ( member(Array, Arrays), work_glue(Scene, Array, Glue), member(Item, Glue) ), Work),
      append([Objects, Work|Glues], Items),
      findall(Parameter, parameter(Call, Indexes, Columns, Items, Parameter), Parameters),
      pairs_values(Parameters, Arguments),
      joined(', ', ["gpupp_placement.chosen_placement()"|Arguments], List),
      own_cells(Call, OwnCells),
      findall(Cell, tally_cell(Scene, Arrays, Cell), TallyCells),
      append([HeaderCells, OwnCells, TallyCells], Cells),
      findall(Statement, member(after(Statement), Items), Afters),
      joined(' ', Afters, After)
    },
    line("[[maybe_unused]] const auto gpupp_items = gpupp_glue::product(~w);", [Factors]),
    foldl(stated_size, Construct.entries),
    range_check(Construct, Scene),
    foldl(statement, Declarations),
    foldl(settled_extent(Scene, Levels), Arrays),
    alias_checks(Plan, before_call),
    foldl(not_negative(Scene), Plan.not_negative),
    foldl(before, Items),
    foldl(counter_keeper(Scene, Columns), HeaderCells),
    procedure(Construct, Plan, Parameters, Cells),
    ( { Afters == [] } -> line("gpupp_Loop(~w);", [List]) ; line("if (gpupp_Loop(~w)) { ~w }", [List, After]) ).

% Only a range of addresses is packed, and may hold copies.
range_check(Construct, Scene) -->
    (   { Construct.range = range(_, Declaration, _, _),
          once(( has_word(&, Declaration) ; has_word(&&, Declaration) )), \+ has_word(const, Declaration),
          Scene.objects \== none, Scene.objects.written \== []
        }
    ->  check(origin, "gpupp_elements.check_writable(gpupp_site);", [])
    ;   []
    ).

statement(Statement) --> line("~w", [Statement]).

before(Item) --> ( { Item = before(Statement) } -> statement(Statement) ; [] ).

stated_size(Entry) -->
    (   { is_array_entry(Entry) }
    ->  { Entry.kind == local -> Parts = gpupp_items ; Parts = 1 },
        check(origin, "gpupp_glue::check_stated(gpupp_site, gpupp_array_~w, ~w);", [Entry.number, Parts])
    ;   []
    ).

declaration(Call, Columns, "const ~w ~w = ~w;"-[Type, Name, Value]) :-
    member(Own, Call.values),
    \+ memberchk(Own, Columns),
    Own = value(Type, Name, Root, Offset),
    peek_text(Call.plan.scene, Type, Root, Offset, Value).
declaration(Call, _, Text) :-
    member(Key, Call.keys),
    memberchk(Key, [host(_), distance(_, _, _), last, stride]),
    key_declaration(Call.plan.scene, Key, Text).
declaration(Call, _, "static const unsigned long gpupp_k0_tables[] = {~w};"-[Line]) :-
    Call.plan.kernel.tables \== [],
    words_text(Call.plan.kernel.tables, Line).

% The arrays come right after the indexes, as the kernel names them by their numbers.
parameter(_, Indexes, _, _, "_range ~w ~w"-[Type, Name]-Argument) :-
    member(index(Name, Type, _, Argument), Indexes).
parameter(Call, Indexes, _, _, Parameter) :-
    findall(Name, member(index(Name, _, _, _), Indexes), Names),
    member(Array, Call.arrays),
    array_parameter(Call.plan.scene, Names, Array, Parameter).
parameter(_, _, _, Items, Declaration-Argument) :-
    member(array(Declaration, Argument), Items).
parameter(Call, _, Columns, Items, "_named(~w) ~w ~w"-[Literal, Type, Name]-Argument) :-
    _{scene: Scene, kernel: Kernel} :< Call.plan,
    member(Value, Call.values),
    Value = value(Type, Name, Root, Offset),
    once(( memberchk(Value, Items) ; member(Key, Kernel.keys), key_name(Scene, Key, Name) )),
    place_name(Scene, Root, Offset, Place),
    quoted(Place, Literal),
    ( memberchk(Value, Columns) -> Argument = "gpupp_glue::values_of(~w_column)"-[Name] ; Argument = Name ).
parameter(Call, _, _, _, Declaration-Name) :-
    _{scene: Scene, kernel: Kernel} :< Call.plan,
    member(Key, Kernel.keys),
    key_name(Scene, Key, Name),
    (   Key == tables
    ->  length(Kernel.tables, Count),
        Declaration = "_named(\"constants\") _global(~w) const unsigned long* ~w"-[Count, Name]
    ;   memberchk(Key, [host(_), distance(_, _, _), last, stride]),
        key_type(Scene, Key, Type),
        Declaration = "~w ~w"-[Type, Name]
    ).
parameter(_, _, _, Items, Declaration-Argument) :-
    member(parameter(Declaration, Argument), Items).

own_cells(Call, Cells) :-
    maplist(own_cell, Call.variables, Call.glues, All),
    include(is_hidden(Call.plan), All, Hidden),
    pairs_values(Hidden, Cells).

own_cell(Part, Glue, Part-cell(Part.root, Part.begin, Glue)).

is_hidden(Plan, Part-_) :-
    is_written(Part),
    ( Plan.in_order == false -> true ; Part.role == copy ).

% A loop in order counts in the real variable, which the header has left as it must end.
counter_keeper(Scene, Columns, cell(Root, Offset, Glue)) -->
    (   { \+ holder(Scene, Root, Offset, _),
          Glue = [put(Name)],
          (   memberchk(value(Text, Name, Root, Offset), Columns)
          ->  true
          ;   memberchk(value(Root, Offset, Type)-_, Scene.symbols),
              key_type(Scene, value(Root, Offset, Type), Text)
          )
        }
    ->  { address_text(Scene, Root, Offset, Address) },
        line("const gpupp_glue::Restorer<~w> ~w_restorer(~w);", [Text, Name, Address])
    ;   []
    ).

not_negative(Scene, What) -->
    (   { What = value(Root, Offset, _) }
    ->  { key_name(Scene, What, Name),
          place_name(Scene, Root, Offset, Place),
          quoted(Place, Literal)
        },
        line("gpupp_glue::check_not_negative(gpupp_site, ~w, &~w, 0, 1);", [Literal, Name])
    ;   { part_variable(Scene, What, extent, Extent),
          What.element = element(Shape, Size),
          scalar_name(Shape, Size, Type)
        },
        line("gpupp_glue::check_not_negative<~w>(gpupp_site, ~w);", [Type, Extent])
    ).
