:- module(gpupp_generators,
          [ is_generator/2,             % +Scene, +Target
            generator_words/2,          % -Message, -Advice
            shared_generator//2         % +Scene, +Part
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/coverage').
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../code/problems').

/** <module> Generators of random numbers that iterations share
*/

%!  is_generator(+Scene:dict, +Target:compound) is semidet.
%
%   Target lies in an engine that is no element of an array.
is_generator(Scene, Target) :-
    ( Target = at(Root, Offset, _) -> true ; Target = in(Root, Anchor), ( integer(Anchor) -> Offset = Anchor ; Offset = 0 ) ),
    root_type(Scene, Root, Type),
    ( Type = many(Element), Target = at(_, _, _) -> true ; Element = Type ),
    lies_in_engine(Element, Offset),
    !.

lies_in_engine(Type, Offset) :-
    type_shape(Type, record(Template, _, Fields, _)),
    (   sub_atom(Template, _, _, 0, '_engine'),
        member(Space, ['std::', 'boost::', 'gpupp::']),
        sub_atom(Template, 0, _, _, Space)
    ;   member(field(_, Begin, Inner), Fields),
        type_size(Inner, Size),
        integer(Size),
        Within is Offset - Begin,
        Within >= 0,
        Within < Size,
        lies_in_engine(Inner, Within)
    ).

%!  generator_words(-Message:string, -Advice:string) is det.
generator_words("all iterations draw from this one generator, in the order in which they run",
                "give each iteration its own, which <random>'s distributions accept: 'gpupp::random_engine random(seed, i);'").

%!  shared_generator(+Scene:dict, +Part:dict)// is semidet.
%
%   Part is the state of an engine, which an iteration goes on from.
shared_generator(Scene, Part) -->
    { Part.shape == fixed,
      memberchk(use(_, write, _, _, Target), Part.uses),
      is_generator(Scene, Target),
      coverage(Scene, Part.root, Part.uses, Coverage),
      member(Use, Part.uses),
      Use = use(Read, read, _, _, _),
      \+ is_written_before(Coverage, Use),
      !,
      generator_words(Message, Advice)
    },
    problem(Scene, Read, Message, [Advice]).
