:- module(gpupp_closures,
          [ captured_name/3             % +Scene, +Part, -Name
          ]).
:- use_module(library(lists), [last/2, member/2]).
:- use_module('../code/code').
:- use_module('../code/layout').
:- use_module('../code/places').

/** <module> Pointers that a loop reaches through a lambda

C++ has no expression for what a closure holds, so the list names such a pointer as the
lambda's own text does. Should that be another pointer at the loop, nothing goes unnoticed:
an entry stands for the memory that it names, and an access elsewhere is an error.
*/

%!  captured_name(+Scene:dict, +Part:dict, -Name:atom) is semidet.
%
%   Part lies behind a pointer that a lambda has captured, and calls Name.
captured_name(Scene, Part, Name) :-
    Part.root = behind(Holder, Offset),
    once(closure_on_way(Scene, Holder, Offset, Closure, Field)),
    place_name(Scene, Holder, Offset, Whole),
    place_name(Scene, Closure, Field, Start),
    atom_concat(Start, Rest, Whole),
    atomic_list_concat(Words, '.', Start),
    last(Words, Captured),
    atom_concat(Captured, Rest, Path),
    ( member(This, ['this.', 'this->']), atom_concat(This, Member, Path) -> Name = Member ; Name = Path ).

closure_on_way(Scene, Root, Offset, Root, Offset) :-
    root_type(Scene, Root, Type),
    type_shape(Type, record(closure, _, _, _)).
closure_on_way(Scene, behind(Holder, Slot), _, Closure, Field) :-
    closure_on_way(Scene, Holder, Slot, Closure, Field).
