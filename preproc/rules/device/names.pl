:- module(gpupp_names,
          [ key_name/3,                 % +Scene, +Key, -Name
            part_variable/4             % +Scene, +Part, +Suffix, -Name
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(assoc), [assoc_to_keys/2]).
:- use_module(library(lists), [nth1/3]).

/** <module> The names that the kernel and the glue share

A _key_ is something that the host gives the kernel: value(Root, Offset, Type);
host(Root), an object's or a function's address on the host; distance(Root, First, Second), between
two pointers in Root; `position`; `last`, the last item's number; `stride`, the
elements that the header's pointer moves in each iteration; or `tables`.
*/

%!  key_name(+Scene:dict, +Key, -Name:atom) is det.
key_name(Scene, Key, Name) :-
    (   Key = value(Root, Offset, Type)
    ->  place_name(Scene, Root, Offset, Type, Name)
    ;   Key = distance(Root, _, Offset)
    ->  place_name(Scene, Root, Offset, distance, Name)
    ;   Key = host(Root)
    ->  place_name(Scene, Root, 0, host, Name)
    ;   atom_concat(gpupp_k0_, Key, Name)
    ).

%!  part_variable(+Scene:dict, +Part:dict, +Suffix:atom, -Name:atom) is det.
part_variable(Scene, Part, Suffix, Name) :-
    _{root: Root, begin: Begin} :< Part,
    place_name(Scene, Root, Begin, Suffix, Name).

place_name(Scene, Root, Offset, Suffix, Name) :-
    root_words(Root, Scene, Words, Rest),
    offset_word(Offset, Word),
    ( Offset =:= 0 -> Rest = [Suffix] ; Rest = [Word, Suffix] ),
    atomic_list_concat([gpupp|Words], '_', Name).

root_words(capture(Number), Scene, [Tag, Plain|Rest], Rest) :-
    atom_concat(c, Number, Tag),
    get_dict(captures, Scene, Captures),
    arg(Number, Captures, capture(Name, _, _)),
    atom_codes(Name, Codes),
    include(is_plain, Codes, Kept),
    atom_codes(Plain, Kept).
root_words(global(Symbol), Scene, [Tag|Rest], Rest) :-
    get_dict(globals, Scene, Globals),
    assoc_to_keys(Globals, Symbols),
    once(nth1(Number, Symbols, Symbol)),
    atom_concat(g, Number, Tag).
root_words(function(Symbol), _, [f0, Hash|Rest], Rest) :-
    variant_sha1(Symbol, Hash).
root_words(behind(Root, Offset), Scene, Words, Rest) :-
    offset_word(Offset, Word),
    atom_concat(to, Word, Step),
    root_words(Root, Scene, Words, [Step|Rest]).

is_plain(Code) :-
    Code < 128,
    code_type(Code, alnum).

offset_word(Offset, Word) :-
    ( Offset < 0 -> Size is -Offset, atom_concat(m, Size, Word) ; Word = Offset ).
