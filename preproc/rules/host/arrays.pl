:- module(gpupp_host_arrays,
          [ entry_checks//1,            % +Entry
            known_extent//2,            % +Scene, +Array
            settled_extent//3,          % +Scene, +Levels, +Array
            inferred_extent//3,         % +Scene, +Array, +Footprint
            array_parameter/4,          % +Scene, +Indexes, +Array, -Parameter
            work_glue/3,                % +Scene, +Array, -Glue
            held_bytes/4,               % +Scene, +Root, +Held, -Text
            array_key/2                 % +Array, -Key
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(gpupp), [source_error/3]).
:- use_module('../code/layout', [member_at/3, type_size/2]).
:- use_module('../code/places', [root_type/3]).
:- use_module('../code/polynomial', [constant/2]).
:- use_module('../code/stated', [names_pointers/1]).
:- use_module('../device/names').
:- use_module('../loop/parts', [is_written/1, part_name/3]).
:- use_module('../loop/sum_tallies', [has_only_sums/2]).
:- use_module('../syntax/entries', [is_array_entry/1]).
:- use_module('../syntax/words', [has_word/2, quoted/2]).
:- use_module(addresses).
:- use_module(footprints).
:- use_module(output).
:- use_module(stated, [member_values/4]).

/** <module> The host's side of a shared array: its extent (gpupp/loop_array.h) and its parameter
*/

%!  entry_checks(+Entry:dict)// is det.
%
%   Has the compiler confirm what the list says of an array.
entry_checks(Entry) -->
    (   { is_array_entry(Entry), Entry.number > 0 }
    ->  { _{name: Name, at: At, number: Number, container: Container, size: Size, type: Type, rows: Rows} :< Entry,
          findall("[~w]"-[Row], member(Row, Rows), Extents),
          joined('', [Type|Extents], Element)
        },
        foldl(row_check(Entry), Rows),
        (   { Container \== none }
        ->  static_assertion(At, "gpupp_glue::has_type<~w, decltype(~w)>"-[Container, Name],
                             "'~w' is listed as '~w', but the variable has another type"-[Name, Container])
        ;   { Type == [] }
        ->  static_assertion(At, "!gpupp_glue::has_elements<void, decltype(gpupp_array_~w)>"-[Number],
                             "'~w' is not an array, a pointer or a contiguous container"-[Name])
        ;   static_assertion(At, "gpupp_glue::has_elements<~w, decltype(gpupp_array_~w)>"-[Element, Number],
                             "'~w' is not an array, a pointer or a contiguous container of '~w'"-[Name, Element])
        ),
        (   { Size == whole, \+ ( is_list(Container), has_word(vector, Container), has_word(bool, Container) ) }
        ->  static_assertion(At, "decltype(gpupp_array_~w)::has_length"-[Number],
                             "'~w' does not know its length; write it in the brackets"-[Name])
        ;   []
        )
    ;   { Entry.kind == member, \+ names_pointers(Entry) }
    ->  { source_error(Entry.at, "no class that this loop uses has a raw pointer named '~w'"-[Entry.member], []) }
    ;   []
    ).

row_check(Entry, Row) -->
    { _{name: Name, at: At, number: Number, type: Type} :< Entry,
      ( Type == [] -> Either = "gpupp_glue::has_rows<decltype(gpupp_array_~w)> || "-[Number] ; Either = '' )
    },
    static_assertion(At, "~w__builtin_constant_p(~w)"-[Either, Row],
                     "the inner sizes of '~w' must be constants; write '~w[n * m]' and '~w[i * m + j]'"-[Name, Name, Name]).

%!  array_key(+Array:dict, -Key) is nondet.
%
%   The host's tests of Array use the input Key.
array_key(Array, Key) :-
    has_footprint(Array),
    ( get_dict(work, Array, Work) -> true ; Work = none ),
    ( get_dict(preset, Array, Preset) -> true ; Preset = none ),
    sub_term(Symbol, Array.walks-Array.cover-Work-Preset),
    compound(Symbol),
    Symbol = input(Key).

has_footprint(Array) :-
    (   memberchk(Array.extent, [listed, inferred, open(_)])
    ;   Array.meets == tested
    ;   get_dict(work, Array, _)
    ;   Array.is_compared == true, Array.walks \== unknown
    ;   Array.own = tested(_)
    ;   Array.cover \== none, \+ covers_row(Array)
    ),
    !.

covers_row(Array) :-
    _{own: rows(_, Elements), element: element(_, Size), cover: walk(_, _, point([]), Length, [_], _)} :< Array,
    constant(Bytes, Length),
    Bytes =:= Elements * Size.

start(Scene, Array, "~w, ~w, ~w"-[Literal, Address, Size]) :-
    part_name(Scene, Array, Name),
    quoted(Name, Literal),
    address_text(Scene, Array.root, Array.begin, Address),
    Array.element = element(_, Size).

%!  known_extent(+Scene:dict, +Array:dict)// is det.
%
%   Declares the extent, unless that depends on the iterations.
known_extent(Scene, Array) -->
    (   { Array.extent == inferred }
    ->  []
    ;   { part_variable(Scene, Array, extent, Extent),
          start(Scene, Array, Start),
          once(size_text(Array.extent, Scene, Array, Size))
        },
        line("auto ~w = gpupp_glue::extent_of(~w, ~w);", [Extent, Start, Size]),
        ( { Array.extent = open(_) } -> check(origin, "~w.existing = -1;", [Extent]) ; [] )
    ).

size_text(listed, _, Array, "gpupp_array_~w"-[Array.entry.number]).
size_text(fixed(Bytes), _, _, Bytes).
size_text(sizeof, Scene, Array, "gpupp_glue::Count(sizeof ~w)"-[Name]) :-
    part_name(Scene, Array, Name).
size_text(open(Held), Scene, Array, Text) :-
    held_bytes(Scene, Array.root, Held, Text).
size_text(held(Held), Scene, Array, Text) :-
    held_bytes(Scene, Array.root, Held, Text).

%!  held_bytes(+Scene:dict, +Root, +Held:compound, -Text) is det.
%
%   Root has a container's elements, and Held is their extent as in slot_at/3.
held_bytes(Scene, behind(Root, Offset), Held, Text) :-
    root_type(Scene, behind(Root, Offset), many(Element)),
    type_size(Element, Stride),
    (   Held = up_to(End)
    ->  key_value(Scene, distance(Root, Offset, End), Text)
    ;   Held = counted(At, Extra)
    ->  peek_text(Scene, long, Root, At, Count),
        Text = "(~w + ~w) * ~w"-[Count, Extra, Stride]
    ;   Held = stated(Entry)
    ->  root_type(Scene, Root, Type),
        member_at(Type, Offset, member(_, _, Holder, Begin)),
        address_text(Scene, Root, Begin, Address),
        member_values(Entry, Holder, Address, Members),
        quoted(Entry.name, Literal),
        Text = "[&] { ~w return gpupp_glue::stated_total(gpupp_site, ~w, ~w, ~w); }()"-[Members, Literal, "(~w)"-[Entry.size], Stride]
    ;   Held = fixed(Count),
        Text is Count * Stride
    ).

%!  settled_extent(+Scene:dict, +Levels:list(atom), +Array:dict)// is det.
settled_extent(Scene, Levels, Array) -->
    (   { has_footprint(Array) }
    ->  { part_variable(Scene, Array, extent, Extent),
          part_variable(Scene, Array, footprint, Footprint),
          footprint_text(Scene, Levels, Array, Text)
        },
        line("const auto ~w = ~w;", [Footprint, Text]),
        (   { Array.extent == inferred }
        ->  inferred_extent(Scene, Array, Footprint)
        ;   { is_local(Array) }
        ->  check(origin, "gpupp_glue::settle_parts(gpupp_site, ~w, ~w, gpupp_items);", [Extent, Footprint])
        ;   check(origin, "gpupp_glue::settle_extent(gpupp_site, ~w, ~w);", [Extent, Footprint])
        ),
        preset_work(Scene, Levels, Array)
    ;   []
    ).

%!  inferred_extent(+Scene:dict, +Array:dict, +Footprint:text)// is det.
inferred_extent(Scene, Array, Footprint) -->
    { part_variable(Scene, Array, extent, Extent),
      start(Scene, Array, Start)
    },
    check(origin, "auto ~w = gpupp_glue::inferred_extent(gpupp_site, ~w, ~w);", [Extent, Start, Footprint]).

% It widens the extent, so it comes before the tests for aliases.
preset_work(Scene, Levels, Array) -->
    (   { _{preset: Filling-Later, work: From-To} :< Array }
    ->  { maplist(polynomial_text(Scene), [From, To], [Lower, Upper]),
          maplist(part_variable(Scene, Array), [extent, footprint, work], [Extent, Footprint, Work]),
          maplist(footprint_text(Scene, Levels), [Array.put(walks, Filling), Array.put(walks, Later)], [First, Second]),
          ( memberchk(Array.extent, [fixed(_), sizeof, held(_)]) -> IsWhole = true ; IsWhole = false )
        },
        line("const auto ~w = gpupp_glue::preset_work_bytes(~w, ~w, {~w, ~w, ~w}, ~w, ~w);",
             [Work, Extent, IsWhole, Footprint, First, Second, Lower, Upper])
    ;   []
    ).

is_local(Array) :-
    Array.entry \== none,
    Array.entry.kind == local.

%!  work_glue(+Scene:dict, +Array:dict, -Glue:list) is semidet.
%
%   Array is one of loop/work_arrays.pl, and Glue as in variables.pl.
work_glue(Scene, Array, Glue) :-
    get_dict(work, Array, From-To),
    maplist(part_variable(Scene, Array), [extent, footprint, work, restorer], [Extent, Footprint, Work, Restorer]),
    (   get_dict(preset, Array, _)
    ->  Bounds-Glue = [first, end, from, to]-Parameters
    ;   maplist(polynomial_text(Scene), [From, To], [Lower, Upper]),
        Bounds = [first, end],
        Glue = [before("const auto ~w = gpupp_glue::work_bytes(~w, ~w, ~w, ~w);"-[Work, Extent, Footprint, Lower, Upper])|Parameters]
    ),
    findall(parameter("long ~w"-[Name], "~w.~w_byte"-[Work, Bound]),
            ( member(Bound, Bounds), part_variable(Scene, Array, Bound, Name) ),
            Parameters, Restoring),
    findall(before("const gpupp_glue::WorkRestorer ~w(~w);"-[Restorer, Extent]), get_dict(is_restored, Array, true), Restoring).

%!  array_parameter(+Scene:dict, +Indexes:list(atom), +Array:dict, -Parameter:pair) is det.
%
%   Parameter is Declaration-Argument. Indexes are the names of the parameters for the levels.
array_parameter(Scene, _, Array, Declaration-("~w.first_bit()"-[Bits])) :-
    get_dict(bits, Array, true),
    !,
    part_variable(Scene, Array, data, Data),
    part_variable(Scene, Array, bits, Bits),
    part_name(Scene, Array, Name),
    quoted(Name, Literal),
    ( memberchk(_-bit(_, test), Array.updates) -> Access = '_in _out' ; Access = '_out' ),
    Declaration = "_named(~w) _global(~w.bit_count()) ~w _may_meet(true) unsigned char* ~w"-[Literal, Bits, Access, Data].
array_parameter(Scene, Indexes, Array, "~w ~w* ~w"-[Words, Type, Data]-("gpupp_glue::elements_of<~w>(~w)"-[Type, Extent])) :-
    part_variable(Scene, Array, data, Data),
    part_variable(Scene, Array, extent, Extent),
    part_variable(Scene, Array, footprint, Footprint),
    Array.element = element(Shape, Size),
    scalar_name(Shape, Size, Type),
    findall(Word, word(Scene, Indexes, Array, Extent, Footprint, Word), List),
    joined(' ', List, Words).

word(Scene, _, Array, _, _, "_named(~w)"-[Literal]) :-
    part_name(Scene, Array, Name),
    quoted(Name, Literal).
word(_, _, Array, Extent, _, "_~w(~w.end_element)"-[Space, Extent]) :-
    ( is_local(Array) -> Space = local ; Space = global ).
word(_, _, Array, Extent, _, Word) :-
    (   Array.extent == inferred
    ->  Word = "_from(~w.first_element) _unsure(~w.is_unsure)"-[Extent, Extent]
    ;   Array.extent = open(_)
    ->  Word = "_may_stray(~w.may_stray)"-[Extent]
    ;   Array.extent == listed,
        (   \+ is_local(Array), Word = "_from(~w.first_element)"-[Extent]
        ;   Array.entry.size \== whole, Word = "_may_stray(~w.may_stray)"-[Extent]
        ;   Array.entry.kind == pivot, Word = '_pivot'
        )
    ).
word(Scene, _, Array, Extent, Footprint, Word) :-
    access_word(Scene, Array, Extent, Footprint, Word).
word(_, Indexes, Array, _, Footprint, "_own(~w, ~w)"-[Index, Row]) :-
    ( Array.own = rows(Level, Row) ; Array.own = tested(Level), Row = "~w.row"-[Footprint] ),
    once(nth0(Level, Indexes, Index)).
word(Scene, _, Array, _, Footprint, Word) :-
    (   Array.meets == tested, Word = "_may_meet(~w.may_meet)"-[Footprint]
    ;   Array.meets == unknown, Word = '_may_meet(true)'
    ;   Array.updates \== [], ( has_only_sums(Scene, Array) -> Word = '_sums' ; Word = '_tally' )
    ;   get_dict(per_thread, Array, _), Word = '_per_thread'
    ;   \+ Array.element = element(_, Array.grain), Word = "_grain(~w)"-[Array.grain]
    ).

access_word(Scene, Array, Extent, Footprint, Word) :-
    (   memberchk(use(_, atomic, _, _, _), Array.uses)
    ->  Word = '_in _out _atomics'
    ;   Array.cover = walk(_, _, point([]), Length, [], _), is_local(Array)
    ->  polynomial_text(Scene, Length, Bytes),
        Word = "_overwrites(~w == ~w.end_element * ~w.element_bytes)"-[Bytes, Extent, Extent]
    ;   Array.cover \== none, \+ is_local(Array)
    ->  ( covers_row(Array) -> Word = '_overwrites' ; Word = "_overwrites(~w.is_overwritten)"-[Footprint] )
    ;   \+ is_written(Array)
    ->  Word = '_in'
    ;   memberchk(use(_, read, _, _, _), Array.uses)
    ->  Word = '_in _out'
    ;   Word = '_out'
    ).
