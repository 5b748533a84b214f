:- module(gpupp_growing,
          [ lies_in_container/2,        % +Type, +Offset
            releases_shared/2,          % +Type, +Offset
            owner_words/2,              % -Message, -Advice
            growing_words/2             % -Message, -Advice
          ]).
:- use_module(library(lists), [last/2, member/2]).
:- use_module('../code/layout').

/** <module> A container from outside the loop that the body resizes or empties

To the analyses it is only pointers that change, which is not how the user sees it.
*/

%!  lies_in_container(+Type, +Offset) is semidet.
%
%   The byte at Offset belongs to a vector or a string itself, and not to its elements.
lies_in_container(Type, Offset) :-
    integer(Offset),
    trail(Type, Offset, Trail),
    member(step(Inner, _, _), Trail),
    type_shape(Inner, record(Template, _, _, _)),
    memberchk(Template, ['std::vector', 'std::basic_string']),
    !.

%!  releases_shared(+Type, +Offset) is semidet.
%
%   A write at Offset may end the life of a std::shared_ptr, whose count a device leaves alone.
releases_shared(Type, Offset) :-
    integer(Offset),
    trail(Type, Offset, Trail),
    member(step(Inner, _, _), Trail),
    type_shape(Inner, record(Template, [type(Held)|_], _, _)),
    ( Template == 'std::vector' ; Template == 'std::optional', last(Trail, step(_, _, '_M_engaged')) ),
    type_within(Held, Count),
    type_shape(Count, record('std::__shared_count', _, _, _)),
    !.

%!  owner_words(-Message:string, -Advice:string) is det.
owner_words("this changes what a 'std::shared_ptr' owns beyond the iteration", "set a flag, and change it after the loop").

%!  growing_words(-Message:string, -Advice:string) is det.
growing_words("this changes the size of a container beyond the iteration",
              "declare a solver or a work space inside the loop; for a result of varying length, give each container its \c
               largest size before the loop, assign its elements and store their count, and cut it to that after the loop").
