:- module(gpupp_growing,
          [ lies_in_container/2,        % +Type, +Offset
            growing_words/2             % -Message, -Advice
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/layout').

/** <module> A container from outside the loop that the body resizes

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

%!  growing_words(-Message:string, -Advice:string) is det.
growing_words("this changes the size of a container beyond the iteration",
              "declare a solver or a work space inside the loop; for a result of varying length, give each container its \c
               largest size before the loop, assign its elements and store their count, and cut it to that after the loop").
