:- module(gpupp_device_objects,
          [ object_declarations/2,      % +Scene, -Text
            map_definitions/2,          % +Scene, -Text
            object_variable/3,          % +Scene, -Type, -Name
            size_check/5,               % +Scene, +Id, +Pointer, +Bytes, -Text
            object_notes//1             % +Scene
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module('../code/places').
:- use_module('../code/problems', [user_line/3]).
:- use_module('../loop/objects', [entry_name/3]).
:- use_module(heap).
:- use_module(pointers).

/** <module> What a kernel has for packed objects and for its heap
*/

%!  object_declarations(+Scene:dict, -Text) is det.
object_declarations(Scene, [Arrays, Heap]) :-
    findall(['  __global char* const ', Name, ' = (__global char*)', Name, '_data;\n'], array(Scene, Name), Arrays),
    ( uses_heap(Scene) -> heap_declaration(Scene, Heap) ; Heap = [] ).

%!  map_definitions(+Scene:dict, -Text) is det.
map_definitions(Scene, Text) :-
    (   Scene.is_mapped == true
    ->  length(Scene.entries, Count),
        Word is 2 * Count,
        Text = ['#define GPUPP_MAPS ', Word, '\n#include <gpupp/object_map.cl>\n']
    ;   Text = []
    ).

%!  object_variable(+Scene:dict, -Type:atom, -Name:atom) is nondet.
%
%   The functions that were not inlined need it too.
object_variable(Scene, '__global char*', Name) :-
    array(Scene, Name).
object_variable(Scene, 'gpupp_i64*', gpupp_heap) :-
    uses_heap(Scene).

array(Scene, Name) :-
    Scene.objects \== none,
    ( Name = gpupp_packed ; Scene.objects.written \== [], Name = gpupp_written ).

%!  size_check(+Scene:dict, +Id:integer, +Pointer, +Bytes, -Text) is semidet.
%
%   Text fails the iteration unless the access, whose length has the text Bytes, lies in what was packed.
%   Fails if it surely does.
size_check(Scene, Id, Pointer, Bytes, ['if (', Tests, Bytes, ' != 0) { gpupp_fail(', failure(Place, Words), '); goto gpupp_leave; } ']) :-
    real_targets(Scene, Pointer, Targets),
    memberchk(part_of(_, _), Targets),
    pointer_in(Scene, Pointer, tagged, Number),
    (   Scene.is_mapped == true
    ->  maplist(target_space(Scene), Targets, All),
        sort(All, Spaces),
        maplist(is_not_in(Number, Bytes), Spaces, Tests),
        Words = "this reaches beyond the objects that gpupp knows of; state how many a raw pointer leads to, as in \c
                 gpu<rows[n][m]> or gpu<.member[n]>, and stay within a view"
    ;   listed_tests(Scene, Targets, Number, Bytes, Tests, Words)
    ),
    user_line(Scene, Id, Place).

is_not_in(Number, Bytes, Space, [Test, ' && ', need(library(tagged))]) :-
    (   nth0(Map, [packed, written], Space)
    ->  Test = ['!gpupp_map_holds(gpupp_map(', Map, '), ', Number, ', ', Bytes, ')']
    ;   Test = ['!gpupp_is_', Space, '(', Number, ')']
    ).

listed_tests(Scene, Targets, Number, Bytes, Tests, Words) :-
    Node = node(_, listed, _),
    Targets = [part_of(Node, _)|_],
    forall(member(Target, Targets), Target = part_of(Node, _)),
    length(Scene.entries, Count),
    findall(['!gpupp_entry_holds(', Entry, ', ', Count, ', ', Number, ', ', Bytes, ') && ', need(library(tagged))],
            nth0(Entry, Scene.entries, _-[part_of(Node, _)]),
            Tests),
    findall(Name, ( member(Root-[part_of(Node, _)], Scene.entries), entry_name(Scene, Root, Name) ), Names),
    atomic_list_concat(Names, '\' and \'', List),
    format(string(Words), "this reaches beyond the listed size of '~w'", [List]).

%!  object_notes(+Scene:dict)// is det.
%
%   As part_notes//2.
object_notes(Scene) -->
    { findall(Note,
              ( Scene.objects \== none,
                ( member(Id, Scene.objects.apart), Note = Id-apart ; member(Note, Scene.objects.updates) )
              ),
              Notes)
    },
    foldl(item, Notes).

item(Item) --> [Item].
