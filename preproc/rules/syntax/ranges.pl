:- module(gpupp_ranges,
          [ with_positions/2,           % +Construct0, -Construct
            without_positions/3         % +Written, +Construct, -Serial
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(header, [level_counter/2]).
:- use_module(words).

/** <module> A range-for as a counted loop over the range's elements
*/

%!  with_positions(+Construct0:dict, -Construct:dict) is det.
%
%   Construct has the new key `range`: `none`, or the level that a counted one has
%   replaced. The glue then declares `gpupp_sequence` and `gpupp_count`. Each entry
%   has the `label` that messages use, the `variable` that the body reaches it by, and the
%   `counter` that stands for a row's number in its inner sizes.
with_positions(Construct0, Construct) :-
    Construct0.levels = [Outer|_],
    ( level_counter(Outer, Counter) -> Name = Counter.name ; Name = gpupp_position ),
    maplist(labelled(Name), Construct0.entries, Listed),
    (   Construct0.levels = [Range],
        Range = range(_, _, Container, At)
    ->  maplist(generated(At), ["long long gpupp_position = 0", "gpupp_position < gpupp_count", "++gpupp_position",
                                 "gpupp_elements.stored_count()"],
                [Init, Test, Step, Size]),
        tokens_text(Container, Label),
        Plain = _{name: gpupp_sequence, variable: gpupp_sequence, label: Label, at: At, number: 0, kind: global, type: [],
                  size: Size, first: none, rows: [], container: none, counter: Name},
        with_stated_rows(Listed, Plain, Sequence),
        append(Listed, [Sequence], Entries),
        Construct = Construct0.put(_{range: Range, levels: [for(Init, Test, Step, At)], entries: Entries})
    ;   Construct = Construct0.put(_{range: none, entries: Listed})
    ).

%!  without_positions(+Written:dict, +Construct:dict, -Serial:dict) is det.
%
%   Serial is Construct, which with_positions/2 has made of Written, but walks its range as that is written.
without_positions(Written, Construct, Construct.put(_{range: none, levels: Written.levels, entries: Entries})) :-
    findall(Entry, ( member(Entry, Construct.entries), \+ get_dict(name, Entry, gpupp_sequence) ), Entries).

% The body reaches the range's rows by another name than the list does.
with_stated_rows(Listed, Plain, Sequence) :-
    (   member(Entry, Listed),
        _{name: Plain.label, type: [], size: Size, first: First, rows: Rows} :< Entry,
        Rows \== []
    ->  ( Size == whole -> Sequence = Plain.put(rows, Rows) ; Sequence = Plain.put(_{size: Size, first: First, rows: Rows}) )
    ;   Sequence = Plain
    ).

generated(At, Text, Tokens) :-
    text_tokens(Text, At, Tokens).

labelled(Counter, Entry, Entry.put(_{label: Entry.name, variable: Variable, counter: Counter})) :-
    ( Entry.kind == local -> atom_concat(gpupp_part_, Entry.number, Variable) ; Variable = Entry.name ).
