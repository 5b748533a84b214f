:- module(gpupp_device_objects,
          [ object_declarations/2,      % +Scene, -Text
            object_variable/3,          % +Scene, -Type, -Name
            size_check/5,               % +Scene, +Id, +Pointer, +Bytes, -Text
            object_notes//1             % +Scene
          ]).
:- use_module(library(apply), [foldl/4]).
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
%   Text fails the iteration unless the access, whose length has the text Bytes, lies in a listed array that is packed.
size_check(Scene, Id, Pointer, Bytes, ['if (', Tests, Bytes, ' != 0) { gpupp_fail(', failure(Place, Words), '); goto gpupp_leave; } ']) :-
    real_targets(Scene, Pointer, Targets),
    Node = node(_, listed, _),
    Targets = [part_of(Node, _)|_],
    forall(member(Target, Targets), Target = part_of(Node, _)),
    pointer_in(Scene, Pointer, tagged, Number),
    length(Scene.entries, Count),
    findall(['!gpupp_entry_holds(', Entry, ', ', Count, ', ', Number, ', ', Bytes, ') && ', need(library(tagged))],
            nth0(Entry, Scene.entries, _-[part_of(Node, _)]),
            Tests),
    findall(Name, ( member(Root-[part_of(Node, _)], Scene.entries), entry_name(Scene, Root, Name) ), Names),
    atomic_list_concat(Names, '\' and \'', List),
    format(string(Words), "this reaches beyond the listed size of '~w'", [List]),
    user_line(Scene, Id, Place).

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
