:- module(gpupp_containers,
          [ is_linked_type/1,           % +Type
            is_node_slot/1,             % +Slot
            is_stray_link/2,            % +Type, +Offset
            spine_link/5                % +Type, +NodeType, +Offset, -Extent, -Span
          ]).
:- use_module(library(lists), [append/3, last/2, member/2, nth1/3]).
:- use_module(layout).

/** <module> The library's maps, sets and lists

Their links are pointers to a _base_, which is the start of a _node_ or lies in the container itself. The code
casts a link to the node's type where it knows that it has one, and the reader marks that with `gpupp.node`.
The host finds all of a container's nodes along its _spine_, so they are there whichever link the code takes.
*/

% family(Container, Node, Base, ValueArgument, First, Nexts), where First and Nexts name the links of the spine.
family('std::_Rb_tree', 'std::_Rb_tree_node', 'std::_Rb_tree_node_base', 2, '_M_parent', ['_M_left', '_M_right']).
family('std::_Hashtable', 'std::__detail::_Hash_node', 'std::__detail::_Hash_node_base', 2, '_M_nxt', ['_M_nxt']).
family('std::_List_base', 'std::_List_node', 'std::__detail::_List_node_base', 1, '_M_next', ['_M_next']).
family('std::_Fwd_list_base', 'std::_Fwd_list_node', 'std::_Fwd_list_node_base', 1, '_M_next', ['_M_next']).

template(Type, Template, Arguments) :-
    type_shape(Type, Shape),
    Shape = record(Template, Arguments, _, _).

%!  is_linked_type(+Type) is semidet.
%
%   Type is a base or a node.
is_linked_type(Type) :-
    template(Type, Template, _),
    ( family(_, Template, _, _, _, _) ; family(_, _, Template, _, _, _) ),
    !.

%!  is_node_slot(+Slot) is semidet.
%
%   Slot, of slot_at/3, is a link or leads to a hash table's buckets.
is_node_slot(leads(many(Element), _)) :-
    ( type_shape(Element, pointer(Linked)) -> true ; Linked = Element ),
    is_linked_type(Linked).

%!  is_stray_link(+Type, +Offset:integer) is semidet.
%
%   The pointer at Offset is an iterator's, which tells nothing of its container.
is_stray_link(Type, Offset) :-
    trail(Type, Offset, Trail),
    append(_, [step(Holder, _, _), step(Pointer, _, _)], Trail),
    type_shape(Pointer, pointer(Linked)),
    is_linked_type(Linked),
    \+ is_linked_type(Holder),
    \+ template(Holder, 'std::_Hashtable', _),
    !.

%!  spine_link(+Type:integer, +NodeType:integer, +Offset:integer, -Extent, -Span) is semidet.
%
%   The pointer at Offset in Type leads on to a NodeType. Span is Begin-End of the container that it lies in, or
%   `node`. Extent is `object`, or for a list, whose last link leads back to it, `ring_start` or `ring`.
spine_link(Type, NodeType, Offset, Extent, Span) :-
    template(NodeType, Node, [type(Value)|Options]),
    family(Container, Node, Base, Argument, First, Nexts),
    trail(Type, Offset, Trail),
    append(Above, [step(Holder, _, _), step(_, _, Name)], Trail),
    template(Holder, Base, _),
    (   Above = [step(NodeType, _, _)]
    ->  memberchk(Name, Nexts),
        Span-Ring = node-ring
    ;   Name == First,
        member(step(Whole, Begin, _), Above),
        template(Whole, Container, Arguments),
        nth1(Argument, Arguments, type(Own)),
        type_spelling(Own, Spelling),       % Each source file has types of its own.
        type_spelling(Value, Spelling),
        forall(member(KeepsHash, Options), ( last(Arguments, type(Traits)), template(Traits, _, [KeepsHash|_]) ))
    ->  type_size(Whole, Size),
        End is Begin + Size,
        Span-Ring = (Begin-End)-ring_start
    ),
    ( Container == 'std::_List_base' -> Extent = Ring ; Extent = object ).
