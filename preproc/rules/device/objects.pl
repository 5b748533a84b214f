:- module(gpupp_device_objects,
          [ object_declarations/2,      % +Scene, -Text
            object_variable/3,          % +Scene, -Type, -Name
            object_notes//1             % +Scene
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module(heap).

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
