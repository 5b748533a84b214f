:- module(gpupp_probe,
          [ probe//2,                   % +Construct, +Name
            probe_parts/2               % +Construct, -Parts
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, last/2, member/2, nth0/3]).
:- use_module(library(gpupp), [plan_blocks/1, source_text/2]).
:- use_module('../syntax/entries', [is_array_entry/1]).
:- use_module('../syntax/header').
:- use_module(opening).
:- use_module(output).

/** <module> What stands in a loop's place for the reader

The reader gives the code of each lambda in the call of gpupp_probe.
*/

%!  probe_parts(+Construct:dict, -Parts:list(pair)) is det.
%
%   Parts has Part-Statement for each lambda after the body's. A Part is `header`, for all of it;
%   init(Level), step(Level) and each comparison's test(Level) of a level that looks counted, and
%   fixed(Level) for what its count evaluates only once; or array(Entry).
probe_parts(Construct, [header-("~w~w { ~wgpupp_glue::observe(); }"-[Walk, Header, Reads])|Parts]) :-
    _{levels: Levels, entries: Entries, range: Range} :< Construct,
    ( Range == none -> Walk = '' ; Walk = 'gpupp_glue::observe_range(gpupp_range, gpupp_glue::best_fit); ' ),
    header_text(Levels, started, Header),
    findall("gpupp_glue::observe_bytes(~w); "-[Name], ( member(range(_, Declaration, _, _), Levels), declared_name(Declaration, Name) ), Calls),
    joined('', Calls, Reads),
    findall(Part,
            (   nth0(Number, Levels, Level),
                level_counter(Level, Counter),
                level_part(Level, Number, Counter, Part)
            ;   member(Entry, Entries),
                is_array_entry(Entry),
                Part = array(Entry)-("return gpupp_glue::storage_of(~w, gpupp_glue::best_fit).first;"-[Entry.variable])
            ),
            Parts).

declared_name(Declaration, Name) :-
    (   append(_, [t(_, '[', _, _)|Bindings], Declaration), last(Bindings, t(_, ']', _, _)), memberchk(t(_, auto, _, _), Declaration)
    ->  member(t(name, Name, _, _), Bindings)
    ;   last(Declaration, t(name, Name, _, _))
    ).

level_part(for(Init, _, _, _), Number, Counter, init(Number)-("~w; gpupp_glue::observe(~w);"-[Init, Name])) :-
    Number > 0,
    get_dict(name, Counter, Name).
level_part(_, Number, Counter, test(Number)-("return static_cast<bool>(~w);"-[Test])) :-
    get_dict(comparisons, Counter, Comparisons),
    member(comparison(Test, _, _, _), Comparisons).
level_part(for(_, _, Step, _), Number, _, step(Number)-("~w;"-[Step])).
level_part(_, Number, Counter, fixed(Number)-("gpupp_glue::observe_any(~w);"-[List])) :-
    findall("gpupp_glue::value_of(~w)"-[Tokens], fixed_operand(Counter, Tokens), Operands),
    joined(', ', Operands, List).

%!  probe(+Construct:dict, +Name:atom)// is det.
probe(Construct, Name) -->
    { _{levels: Levels, entries: Entries} :< Construct,
      header_text(Levels, started, Header),
      Levels = [Level|_],
      arg(4, Level, At),
      probe_parts(Construct, Parts),
      findall(Private-probed, member(Private-private, Construct.privatised), Privatised),
      Probed = Construct.put(privatised, Privatised)
    },
    line("#ifndef GPUPP_READER", []),
    line("#error \"gpupp: the passes ended before this gpu loop was translated\"", []),
    line("#endif", []),
    opening(Construct),
    line(At, "~w {", [Header]),
    line("gpupp_probe(\"~w\", [&] {", [Name]),
    foldl(own_part, Entries),
    (   { asks_for_side(Construct.body) }
    ->  line("#define __GPU__ 1", []),
        line("", []),
        body(Probed),
        line("#undef __GPU__", [])
    ;   body(Probed)
    ),
    line("}", []),
    foldl(lambda(At), Parts),
    line("); }}", []).

% In a common block, the reader has the macro anyway.
asks_for_side([Begin, End]) :-
    source_text([Begin, End], Text),
    sub_string(Text, _, _, _, "__GPU__"),
    plan_blocks(Blocks),
    \+ ( member(block(_, [First, Last]), Blocks), between(First, Last, Begin) ).

own_part(Entry) -->
    ( { Entry.kind == local } -> line("auto* const gpupp_own_~w = ~w;", [Entry.number, Entry.variable]) ; [] ).

lambda(Header, Part-Statement) -->
    { Part = array(Entry) -> At = Entry.at ; At = Header },
    line(At, ", [&] { ~w }", [Statement]).
