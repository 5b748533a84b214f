:- module(gpupp_references,
          [ address_problems//1         % +Scene
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(gpupp), [reading/1]).
:- use_module('../code/code').
:- use_module('../code/identity').
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../code/problems').
:- use_module(objects, [entry_name/3]).

/** <module> Addresses that say more on the host than on a device

What a reference stands for travels as one object, and one that the header declares as a copy.
*/

%!  address_problems(+Scene:dict)// is det.
address_problems(Scene) -->
    { findall(Id-Kind, misused_address(Scene, Id, Kind), Found) },
    once_a_line(Scene, Found, words).

misused_address(Scene, Id, beyond(Name)) :-
    instruction(Scene, Id, _, element(Pointer, _, Bytes)),
    real_targets(Scene, Pointer, Targets),
    member(at(Root, _, _), Targets),
    is_reference(Scene, Root),
    root_type(Scene, Root, Type),
    type_size(Type, Size),
    integer(Size),
    (   Bytes >= Size,
        \+ ( type_within(Type, Inner), type_shape(Inner, array(Element, 1)), type_size(Element, Bytes) )
    ;   type_shape(Type, record('std::complex', _, _, _))
    ),
    users(Scene, Id, Users),
    \+ forall(member(User, Users), ( definition(Scene, User, _, Use), memberchk(Use, [compare(_, _, _, _), cast(_, _, _)]) )),
    \+ instruction(Scene, Id, _, element(_, int(_, _), _)),
    entry_name(Scene, Root, Name).
misused_address(Scene, Id, copied(Name)) :-
    compared_pointers(Scene, Id, A, B),
    real_targets(Scene, A, Targets),
    member(Target, Targets),
    target_root(Target, Root),
    memberchk(Root, Scene.scoped),
    is_reference(Scene, Root),
    real_targets(Scene, B, Others),
    once(( member(Other, Others), \+ target_root(Other, Root), \+ target_root(Other, local(_)) )),
    entry_name(Scene, Root, Name).
misused_address(Scene, Id, function) :-
    compared_pointers(Scene, Id, function(Symbol), Pointer),
    \+ reading(addressed(Symbol, _)),
    \+ ( users(Scene, Id, [end(Block)]), is_dispatch(Scene, Block) ),
    real_targets(Scene, Pointer, Targets),
    once(( member(Target, Targets), Target \= function(_) )).

% The reader's own choice among callees ends in an error if none fits.
is_dispatch(Scene, Block) :-
    terminator(Scene, Block, branch(_, _, Else, _)),
    ( terminator(Scene, Else, fail(call(external('gpupp.unseen_function', _), _), _)) -> true ; Else > Block, is_dispatch(Scene, Else) ).

is_reference(Scene, Root) :-
    ( Root = behind(Holder, Offset) -> root_slot(Scene, Holder, Offset, leads(_, object)) ; is_reference_capture(Scene, Root) ).

words(beyond(Name), "this subscripts the address of '~w', which gpupp takes for one object"-[Name],
      "take a pointer to it before the loop, and list that with its size, as in 'gpu<p[n]>'").
words(copied(Name), "this uses the address of '~w', of which a collapsed loop has only a copy"-[Name],
      "count with indexes, or leave out 'collapse'").
words(function, "gpupp cannot tell a pointer from outside the loop from this function's address",
      "compare them before the loop").
