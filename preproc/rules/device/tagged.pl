:- module(gpupp_device_tagged,
          [ with_pointers/1,            % :Goal
            pointer_mode/1,             % -Mode
            pointer_value/4,            % +Code, +Type, +Space, -Pointer
            is_direct/1,                % +Space
            untagged/2,                 % +Pointer0, -Pointer
            private_pointer/3,          % +Code0, +Type, -Code
            is_dispatched/1,            % +Lvalue
            accessed/5                  % +Kind, +Lvalue, +Before, +After, -Code
          ]).
:- use_module(library(apply), [maplist/3]).

/** <module> Pointers whose memory is known only at run time

OpenCL C 1.2 has no pointer that may point now to a local variable and now to an
array parameter. A loop that needs one is translated again, with every pointer
`__global` in name. The address of a local variable or a table then carries a
tag (runtime/kernels/tagged.cl), and each access through a pointer looks at it.
*/

:- meta_predicate with_pointers(0).

%!  with_pointers(:Goal) is semidet.
%
%   Run Goal with typed pointers, or with tagged ones if it throws `mixed_memories`.
with_pointers(Goal) :-
    catch(in_mode(typed, Goal), mixed_memories, in_mode(tagged, Goal)).

in_mode(Mode, Goal) :-
    b_setval(gpupp_pointer_mode, Mode),
    once(Goal),
    b_setval(gpupp_pointer_mode, typed).

%!  pointer_mode(-Mode:oneof([typed,tagged])) is det.
pointer_mode(Mode) :-
    ( nb_current(gpupp_pointer_mode, tagged) -> Mode = tagged ; Mode = typed ).

%!  pointer_value(+Code, +Type, +Space, -Pointer) is det.
%
%   Pointer is the address Code of an object of Type in Space.
pointer_value(Code, Type, Space, Pointer) :-
    Plain = v(Code, pointer(Type, Space), rvalue),
    (   pointer_mode(tagged),
        is_direct(Space)
    ->  Space = space(Kind, Roots),
        Tagged = pointer(Type, space(global, Roots)),
        Cast = [library(tagged), '((', type(Tagged), ')gpupp_tag_', Kind, '(', Code, '))'],
        Pointer = v(tagged(Cast, Plain), Tagged, rvalue)
    ;   Pointer = Plain
    ).

%!  is_direct(+Space) is semidet.
%
%   Space is known to be private or constant.
is_direct(Space) :-
    nonvar(Space),
    Space \= space(global, _).

%!  untagged(+Pointer0, -Pointer) is det.
%
%   An address that is followed at once needs no tag.
untagged(Pointer0, Pointer) :-
    (   Pointer0 = v(tagged(_, Plain), Type, _),
        Plain = v(_, pointer(Pointee, _), _),
        Type = pointer(Same, _),
        Same == Pointee
    ->  Pointer = Plain
    ;   Pointer = Pointer0
    ).

%!  private_pointer(+Code0, +Type, -Code) is det.
%
%   Code can be followed as it is, given that Code0 points to a local object of Type.
private_pointer(Code0, Type, Code) :-
    (   pointer_mode(tagged)
    ->  within(private, Type, Code0, Code)
    ;   Code = Code0
    ).

within(Kind, Type, Pointer, ['((', type(pointer(Type, space(Kind, _))), ')gpupp_untag(', Pointer, '))']).

%!  is_dispatched(+Lvalue) is semidet.
%
%   Lvalue is reached through a pointer that may have a tag.
is_dispatched(v(_, _, lvalue(Space))) :-
    pointer_mode(tagged),
    \+ is_direct(Space).

%!  accessed(+Kind:atom, +Lvalue, +Before, +After, -Code) is det.
%
%   Code is Lvalue between the codes Before and After, which together read,
%   write, update or atomically change it.
accessed(Kind, Lvalue, Before, After, Code) :-
    Lvalue = v(Object, Type, lvalue(Space)),
    (   is_dispatched(Lvalue)
    ->  Space = space(global, _),
        Pointer = temporary(_, pointer(Type, Space)),
        ( Kind == read -> Memories = [private, constant] ; Memories = [private] ),
        maplist(case(Pointer, Type, Before, After), Memories, Tests),
        Code = [ library(tagged), '(', Pointer, ' = &', Object, ', ', weighed(0, Tests),
                 '(', Before, access(Kind, Space, at_pointer(Pointer)), After, '))'
               ]
    ;   Code = [Before, access(Kind, Space, Object), After]
    ).

case(Pointer, Type, Before, After, Memory,
     ['gpupp_is_', Memory, '(', Pointer, ') ? (', Before, at_pointer(Plain), After, ') : ']) :-
    within(Memory, Type, Pointer, Plain).
