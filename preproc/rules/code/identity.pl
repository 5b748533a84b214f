:- module(gpupp_identity,
          [ needs_map/1,                % +Scene
            compared_pointers/3,        % +Scene, -A, -B
            compared_pointers/4,        % +Scene, ?Id, -A, -B
            numbered_pointer/3,         % +Scene, +Alignment, -Pointer
            subtracted_singles/2,       % +Scene, -Node
            compared_table/4            % +Scene, ?Id, -Symbol, -Certainty
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(code).
:- use_module(layout).
:- use_module(nodes).
:- use_module(places).

/** <module> Where the value of a pointer matters, and not only what it leads to

Packing closes the gaps between objects, and rewrites the pointers to them. That keeps their equality, and the
distances within one array. A loop that may see more is _mapped_: pointers keep the values that they have on the host,
and the device looks each access up in a map. So it also notices any that goes beyond what was sent.
*/

%!  needs_map(+Scene:dict) is semidet.
needs_map(Scene) :-
    Scene.entries \== [],
    once(reason_to_map(Scene)).

reason_to_map(Scene) :-
    instruction(Scene, Id, ptr, _),
    node_of(Scene, Id, node(_, stated(_, _), _)).
reason_to_map(Scene) :-
    numbered_pointer(Scene, 8, Pointer),
    node_of(Scene, Pointer, _).
reason_to_map(Scene) :-
    subtracted_singles(Scene, _).
reason_to_map(Scene) :-
    instruction(Scene, _, _, compare(Predicate, ptr, A, B)),
    \+ memberchk(Predicate, [eq, ne]),
    are_singles(Scene, A, B, _).
% As memcmp does.
reason_to_map(Scene) :-
    instruction(Scene, _, i8, load(Pointer, _)),
    targets(Scene, Pointer, Targets),
    member(Target, Targets),
    covered_word(Target, int(i64, 1), _, _).
reason_to_map(Scene) :-
    memberchk(remark(view_pointer, _), Scene.remarks),
    instruction(Scene, Id, ptr, _),
    node_of(Scene, Id, node(_, any, many)).
reason_to_map(Scene) :-
    instruction(Scene, _, _, element(Pointer, _, Bytes)),
    targets(Scene, Pointer, Targets),
    member(Target, Targets),
    may_step_out(Target, Bytes).
% Only a pointer that surely lies in a listed array can be checked against its size.
reason_to_map(Scene) :-
    instruction(Scene, Id, ptr, _),
    node_of(Scene, Id, Node),
    Node = node(_, listed, _),
    real_targets(Scene, Id, Targets),
    \+ forall(member(Target, Targets), Target = part_of(Node, _)).

node_of(Scene, Pointer, Node) :-
    targets(Scene, Pointer, Targets),
    member(part_of(Node, _), Targets).

% Steps from a member of an inner struct, as in `(&box.low.x)[axis]`, must stay in that. Bytes, and the parts
% of a complex number, may run on through an array.
may_step_out(part_of(Node, Offset), Bytes) :-
    Node = node(Type, _, Extent),
    Extent \== many,
    integer(Offset),
    stepped_in_node(part_of(Node, Offset), Bytes, Stepped),
    (   Stepped = part_of(_, any)
    ->  \+ ( Bytes > 1, lies_in_inner_struct(Type, Offset) )
    ;   Stepped = part_of(_, _),
        ( Bytes =:= 1, is_all_one_array(Type) ; type_shape(Type, record('std::complex', _, _, _)) )
    ).

is_all_one_array(Type) :-
    leaf_at(Type, 0, leaf(_, End, _)),
    type_size(Type, End).

lies_in_inner_struct(Type, Offset) :-
    trail(Type, Offset, [_|Steps]),
    member(step(Inner, _, _), Steps),
    type_shape(Inner, record(_, _, _, _)),
    maplist(type_size, [Inner, Type], [Size, Whole]),
    Size < Whole.

%!  numbered_pointer(+Scene:dict, +Alignment:integer, -Pointer) is nondet.
%
%   The code computes with the number of Pointer, as a hash does. Differences do not count, nor tests up to Alignment.
numbered_pointer(Scene, Alignment, Pointer) :-
    instruction(Scene, Id, i64, Operation),
    ( Operation = cast(ptrtoint, _, Pointer) ; Operation = load(_, _), Pointer = Id ),
    real_targets(Scene, Pointer, [_|_]),
    users(Scene, Id, Users),
    once(( member(User, Users), definition(Scene, User, _, Use), computes(Use, Scene, Alignment) )).

computes(binary(Operator, A, B, _), Scene, Alignment) :-
    \+ (   Operator == sub, maplist(real_targets(Scene), [A, B], [[_|_], [_|_]])
       ;   B = int(_, Number), Number > 0, ( Operator == and, Number < Alignment ; Operator == urem, Alignment mod Number =:= 0 )
       ).
computes(compare(_, _, _, B), _, _) :-
    B \= int(_, 0).
computes(cast(Kind, _, _), _, _) :-
    Kind \== inttoptr.

%!  subtracted_singles(+Scene:dict, -Node:compound) is nondet.
%
%   The code takes the distance between two single objects.
subtracted_singles(Scene, Node) :-
    instruction(Scene, _, _, binary(sub, A, B, _)),
    are_singles(Scene, A, B, Node).

are_singles(Scene, A, B, Node) :-
    maplist(targets(Scene), [A, B], [Left, Right]),
    Node = node(Type, _, Extent),
    member(part_of(Node, Offset), Left),
    Extent \== many,
    memberchk(part_of(Node, Offset), Right),
    \+ ( integer(Offset), leaf_at(Type, Offset, leaf(_, _, Leaf)), type_shape(Leaf, array(_, _)) ; Offset == any ).

%!  compared_pointers(+Scene:dict, -A, -B) is nondet.
%!  compared_pointers(+Scene:dict, ?Id:integer, -A, -B) is nondet.
%
%   The code compares or subtracts them. Each pair comes in both orders.
compared_pointers(Scene, A, B) :-
    compared_pointers(Scene, _, A, B).

compared_pointers(Scene, Id, A, B) :-
    instruction(Scene, Id, _, Operation),
    (   Operation = compare(_, ptr, Left, Right)
    ;   Operation = binary(sub, First, Second, _),
        definition(Scene, First, _, cast(ptrtoint, _, Left)),
        definition(Scene, Second, _, cast(ptrtoint, _, Right))
    ),
    ( A-B = Left-Right ; A-B = Right-Left ).

%!  compared_table(+Scene:dict, ?Id:integer, -Symbol:atom, -Certainty:oneof([sure,perhaps])) is nondet.
%
%   The instruction needs the host's address of a constant, of which a device has its own copy. It may not if
%   the other pointer can stem from the same choice among objects.
compared_table(Scene, Id, Symbol, Certainty) :-
    compared_pointers(Scene, Id, A, B),
    table_of(Scene, A, Symbol),
    targets(Scene, B, Others),
    once(( member(Other, Others), ( Other = lost(_) ; Other = part_of(_, _) ; target_root(Other, behind(_, _)) ) )),
    ( table_of(Scene, B, _) -> Certainty = perhaps ; Certainty = sure ).
compared_table(Scene, 0, Symbol, perhaps) :-
    numbered_pointer(Scene, 64, Pointer),
    table_of(Scene, Pointer, Symbol).

table_of(Scene, Pointer, Symbol) :-
    targets(Scene, Pointer, Targets),
    member(Target, Targets),
    target_root(Target, table(Symbol)),
    \+ sub_atom(Symbol, 0, _, _, '_ZTV').
