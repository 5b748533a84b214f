:- module(gpupp_host_stated,
          [ stated_sizes/2,             % +Scene, -Text
            member_values/4             % +Entry, +Holder, +Address, -Text
          ]).
:- use_module(library(lists), [last/2, member/2, nth0/3]).
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../code/stated').
:- use_module('../syntax/words', [has_word/2]).
:- use_module(addresses, [scalar_name/3]).
:- use_module(output).

/** <module> The code that tells the runtime the sizes of code/stated.pl (StatedSizes in gpupp/loop_objects.h)
*/

%!  stated_sizes(+Scene:dict, -Text) is semidet.
%
%   Text is a lambda. Fails if there are no such sizes.
stated_sizes(Scene, "[&](gpupp_glue::StatedSizes::Arrays& gpupp_arrays, gpupp_glue::Count gpupp_link, \c
                     [[maybe_unused]] gpupp_glue::Address gpupp_slot, [[maybe_unused]] gpupp_glue::Address gpupp_holder) { ~w }"-[List]) :-
    findall("if (gpupp_link == ~w) { ~w }"-[Number, Text], answer(Scene, Number, Text), Answers),
    Answers \== [],
    joined(' ', Answers, List).

answer(Scene, 'gpupp_glue::StatedSizes::of_rows', Text) :-
    member(Entry-Target, Scene.objects.listed),
    Entry.type == [],
    target_root(Target, Root),
    memberchk(Root-[part_of(node(Pointer, stated(Root, Levels), many), _)], Scene.entries),
    row_types(Pointer, Entry.rows, Pairs),
    Array = "gpupp_array_~w"-[Entry.number],
    array_text(Pairs, Scene, stated(Root, Levels), "gpupp_glue::address_of(~w.storage.first + gpupp_row)"-[Array], Row),
    (   member(Size, Entry.rows), has_word(Entry.counter, Size)
    ->  Counter = "const auto ~w = gpupp_row; "-[Entry.counter]
    ;   Counter = ''
    ),
    Text = "for (auto gpupp_row = ~w.from; gpupp_row < ~w.from + ~w.stated; ++gpupp_row) { ~w~w }"-[Array, Array, Array, Counter, Row].
answer(Scene, Number, "~w ~w"-[Members, Text]) :-
    nth0(Number, Scene.objects.links, link(node(Type, _, _), Offset, leads(_, stated))),
    stated_member(Scene.listed, Type, Offset, Entry),
    member_at(Type, Offset, member(_, _, Holder, _)),
    member_values(Entry, Holder, gpupp_holder, Members),
    trail(Type, Offset, Trail),
    last(Trail, step(Pointer, _, _)),
    row_types(Pointer, [Entry.size|Entry.rows], Pairs),
    length([_|Entry.rows], Levels),
    array_text(Pairs, Scene, stated(Entry.member, Levels), gpupp_slot, Text).

% Adds the array that the pointer at Slot leads to, and its rows, as far as the loop uses them.
array_text(Pairs, Scene, stated(Key, Levels), Slot, Text) :-
    (   Pairs = [Size-Element|Inner],
        succ(Depth, Levels),
        nth0(Kind, Scene.objects.nodes, node(Element, stated(Key, Depth), many))
    ->  array_text(Inner, Scene, stated(Key, Depth), "gpupp_first~w + 8 * gpupp_at~w"-[Depth, Depth], Row),
        (   Row == ''
        ->  Rows = ''
        ;   Rows = "for (gpupp_glue::Count gpupp_at~w = 0; gpupp_at~w < gpupp_size~w; ++gpupp_at~w) { ~w }"-[Depth, Depth, Depth, Depth, Row]
        ),
        Text = "const auto gpupp_first~w = gpupp_glue::peek<gpupp_glue::Address>(~w); \c
                const auto gpupp_size~w = gpupp_first~w ? gpupp_glue::product((~w)) : 0; \c
                if (gpupp_arrays.add_array(~w, gpupp_first~w, gpupp_size~w)) { ~w }"-
               [Depth, Slot, Depth, Depth, Size, Kind, Depth, Depth, Rows]
    ;   Text = ''
    ).

%!  member_values(+Entry:dict, +Holder:integer, +Address, -Text:atom) is det.
%
%   Text declares the members that the sizes of Entry name, of the object of the class Holder at Address.
member_values(Entry, Holder, Address, Text) :-
    size_members(Entry, Holder, Members),
    findall("[[maybe_unused]] const auto ~w = gpupp_glue::peek<~w>(gpupp_glue::moved(~w, ~w));"-[Name, Scalar, Address, At],
            ( member(member(Name, At, scalar(Shape, Size)), Members), scalar_name(Shape, Size, Scalar) ),
            Declarations),
    joined(' ', Declarations, Text).
