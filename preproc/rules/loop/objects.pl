:- module(gpupp_objects,
          [ packed_objects//5,          % +Scene, +Setting, +Listed, +Number, -Objects
            entry_problems//3,          % +Header, +Whole, +Scene
            entry_name/3                % +Scene, +Root, -Text
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, same_length/2, select/3]).
:- use_module(library(ordsets), [ord_memberchk/2, ord_subtract/3, ord_union/3]).
:- use_module('../code/code').
:- use_module('../code/containers').
:- use_module('../code/identity', [compared_pointers/3]).
:- use_module('../code/layout').
:- use_module('../code/nodes').
:- use_module('../code/packing').
:- use_module('../code/places').
:- use_module('../code/problems').
:- use_module(parts, [overlap/4]).
:- use_module(bits, [stores_bits/2]).
:- use_module(growing).
:- use_module(iterations, [unseen_read/3]).
:- use_module(tallies).
:- use_module(unseen, [unseen_call/3]).

/** <module> The nodes that travel, and how

They lie in two arrays. One has the nodes that no iteration writes, and is neither checked nor brought back.
A _touch_ is touch(Node, Begin, End, IsWritten), some bytes of each of a node's objects.
*/

%!  packed_objects(+Scene:dict, +Setting:dict, +Listed:list(pair), +Number:integer, -Objects)// is det.
%
%   Listed has Entry-Target for the annotation's arrays. Objects is `none`, or has
%
%     - nodes, written: ordered sets; touches; links: link(Node, Offset, Link) for each pointer that is rewritten
%     - changed: Node-Offset for each pointer that the code may write
%     - beyond: the bases that the code takes for objects of a derived class; listed: Listed
%     - of the array of written nodes: its parameter's `number`, `grain` and the `words` that ask for checks; and
%       `apart` and `updates` as in arrays.pl
packed_objects(Scene, _, _, _, none) -->
    { Scene.entries == [] },
    !.
packed_objects(Scene, Setting, Listed, Number, Objects) -->
    { node_uses(Scene, Uses),
      findall(Touch, ( member(Use, Uses), touch(Use, Touch) ), Found),
      sort(Found, Touches),
      nodes_and_links(Scene, Uses, Nodes, Links),
      findall(Node, member(touch(Node, _, _, true), Touches), Changed),
      sort(Changed, Seeds),
      with_related(Seeds, Nodes, Written),
      include(lies_in(Written), Uses, Watched),
      meetings(Scene, Setting, Watched, Touches, Meetings),
      findall(Node, member(use(_, _, _, _, part_of(Node, beyond)), Uses), Beyond),
      pointer_words(Uses, write, Pointers),
      Objects = Meetings.put(_{nodes: Nodes, written: Written, touches: Touches, links: Links, beyond: Beyond,
                               changed: Pointers, listed: Listed, number: Number}),
      findall(Id-Kind, ( member(Use, Uses), once(misuse(Scene, Links, Use, Kind)), arg(1, Use, Id) ), Misuses)
    },
    once_a_line(Scene, Misuses, misuse_words).

touch(use(_, Kind, _, Length, Target), touch(Node, Begin, End, IsWritten)) :-
    Target = part_of(Node, Offset),
    Offset \== beyond,
    touched_range(Target, Length, Begin, End),
    ( Kind == read -> IsWritten = false ; IsWritten = true ).

lies_in(Nodes, use(_, _, _, _, part_of(Node, _))) :-
    ord_memberchk(Node, Nodes).

% A pointer to what the code neither touches nor compares with other nodes keeps its address on the host.
nodes_and_links(Scene, Uses, Nodes, Links) :-
    findall(Node, needed_node(Scene, Uses, Node), Found),
    sort(Found, Needed),
    pointer_words(Uses, _, Words),
    findall(Link,
            (   member(Node-Offset, Words), rewritten(Scene, Node, Offset, Needed, Link)
            ;   spine(Needed, Words, Link)
            ),
            All),
    sort(All, Links),
    findall(Node, ( member(link(_, _, leads(Targets, _)), Links), member(part_of(Node, _), Targets) ), Led),
    sort(Led, Others),
    ord_union(Needed, Others, Nodes).

pointer_words(Uses, Kind, Words) :-
    findall(Node-Offset,
            ( member(use(_, Kind, _, Length, Target), Uses), Target = part_of(Node, _), covered_word(Target, Length, _, Offset) ),
            Found),
    sort(Found, Words).

spine(Needed, Words, link(Holder, Offset, leads([part_of(Node, 0)], Extent))) :-
    Node = node(NodeType, any, one),
    member(Node, Needed),
    is_linked_type(NodeType),
    Holder = node(Type, _, _),
    member(Holder, Needed),
    pointer_word(Type, Offset, _),
    spine_link(Type, NodeType, Offset, Extent, Span),
    ( Span = Begin-End -> once(( member(Holder-Word, Words), Word >= Begin, Word < End )) ; true ).

needed_node(Scene, _, Node) :-
    instruction(Scene, Id, _, call(external('gpupp.node', _), [_-Link|_])),
    member(Pointer, [Id, Link]),
    targets(Scene, Pointer, Targets),
    member(part_of(Node, _), Targets).
needed_node(_, Uses, Node) :-
    member(use(_, _, _, _, part_of(Node, _)), Uses).
needed_node(Scene, _, Node) :-
    member(_-Targets, Scene.entries),
    member(part_of(Node, _), Targets).
needed_node(Scene, _, Node) :-
    compared_pointers(Scene, A, B),
    maplist(targets(Scene), [A, B], [Left, Right]),
    member(part_of(Node, _), Left),
    once(( member(part_of(Other, _), Right), Other \== Node )).

rewritten(Scene, Node, Offset, Needed, link(Node, At, Link)) :-
    node_link(Scene.pools, Node, Offset, Own),
    (   Own = within(First)
    ->  rewritten(Scene, Node, First, Needed, link(Node, At, Link))
    ;   Own = leads(Targets, Extent)
    ->  once(( member(part_of(Next, _), Targets), ord_memberchk(Next, Needed) )),
        (   At-Link = Offset-Own
        ;   Extent = up_to(_),
            Node = node(Type, _, _),
            pointer_word(Type, At, _),
            Link = within(Offset),
            node_link(Scene.pools, Node, At, Link)
        )
    ;   At-Link = Offset-Own
    ).

% Two nodes that may share bytes must lie in the same array.
with_related(Written0, Nodes, Written) :-
    ord_subtract(Nodes, Written0, Others),
    findall(Node, ( member(Node, Others), once(( member(Known, Written0), are_related(Node, Known) )) ), New),
    ( New == [] -> Written = Written0 ; ord_union(Written0, New, Written1), with_related(Written1, Nodes, Written) ).

are_related(First, Second) :-
    (   First = node(Type, Owner, _),
        Second = node(Type, Other, _),
        ( Owner == Other ; memberchk(owned, [Owner, Other]) )
    ;   may_lie_in(First, Second)
    ;   may_lie_in(Second, First)
    ;   forall(member(node(Type, _, _), [First, Second]), is_linked_type(Type))
    ).

may_lie_in(node(Inner, Owner, Extent), node(Outer, _, _)) :-
    is_view(node(Inner, Owner, Extent)),
    Extent \== base,
    type_within(Outer, Inner).

meetings(Scene, Setting, Uses, Touches, _{apart: Apart, updates: Updates, words: Words, grain: Grain}) :-
    partition(meets_no_write(Touches), Uses, Quiet, Others),
    findall(Id, ( member(use(Id, _, _, _, _), Quiet), \+ memberchk(use(Id, _, _, _, _), Others) ), Unwritten),
    exclude(is_one_of(Unwritten), Uses, Involved),
    (   ( Setting.independent == true, \+ stores_bits(Scene, Involved) ; forall(member(Use, Involved), arg(2, Use, atomic)) )
    ->  Checks-Updates-Tallied = []-[]-[]
    ;   tallies(Involved, Scene, Tallied, Updates),
        ( same_length(Tallied, Involved) -> Checks = ['_may_meet(true)', '_tally'] ; Checks = ['_may_meet(true)'] )
    ),
    ( ( memberchk(use(_, atomic, _, _, _), Uses) ; Updates \== [], Checks = [_] ) -> Words = ['_atomics'|Checks] ; Words = Checks ),
    findall(Id, member(use(Id, read, _, _, _), Tallied), Apart, Unwritten),
    foldl(finer_grain(Scene), Involved, 8, Grain).

% Of the groups of uses that share no bytes with each other, those that only update.
tallies([], _, [], []).
tallies([Use|Uses], Scene, Tallied, Updates) :-
    linked([Use], Uses, Group, Others),
    sort(1, @<, Group, Distinct),
    (   tally_updates(Scene, Distinct, Own),
        \+ mixes_operators(Group, Own)
    ->  append(Group, Tallied0, Tallied),
        append(Own, Updates0, Updates)
    ;   Tallied-Updates = Tallied0-Updates0
    ),
    tallies(Others, Scene, Tallied0, Updates0).

linked([], Others, [], Others).
linked([Use|Waiting], Uses, [Use|Group], Others) :-
    partition(is_linked(Use), Uses, Near, Far),
    append(Waiting, Near, Next),
    linked(Next, Far, Group, Others).

is_linked(First, Second) :-
    ( maplist(arg(1), [First, Second], [Id, Id]) ; maplist(touch, [First, Second], [A, B]), may_share_bytes(A, B) ),
    !.

is_one_of(Ids, use(Id, _, _, _, _)) :-
    memberchk(Id, Ids).

meets_no_write(Touches, Use) :-
    arg(2, Use, read),
    \+ ( touch(Use, Read), Write = touch(_, _, _, true), member(Write, Touches), may_share_bytes(Read, Write) ).

may_share_bytes(touch(First, Begin, End, _), touch(Second, From, To, _)) :-
    (   maplist(arg(1), [First, Second], [Type, Type])
    ->  overlap(Begin, End, From, To)
    ;   select(Inner, [First, Second], [Outer]),
        ( Inner = node(Type, stated(_, _), _) -> may_lie_in(node(Type, any, many), Outer) ; may_lie_in(Inner, Outer) )
    ).

mixes_operators(Uses, Updates) :-
    member(First-update(Operator, _), Updates),
    member(Second-update(Other, _), Updates),
    Operator \== Other,
    maplist(touch_of(Uses), [First, Second], [A, B]),
    may_share_bytes(A, B).

touch_of(Uses, Id, Touch) :-
    Use = use(Id, _, _, _, _),
    member(Use, Uses),
    touch(Use, Touch).

finer_grain(Scene, use(Id, _, _, Length, _), Grain0, Grain) :-
    instruction(Scene, Id, _, Operation),
    (   ( Operation = load(_, Align) ; Operation = store(_, _, _, Align) ; Operation = call(_, [_, _, _, _-int(_, Align)]) )
    ->  Aligned is gcd(Grain0, Align)
    ;   Aligned = Grain0
    ),
    ( Length = int(_, Bytes) -> Grain is gcd(Aligned, Bytes) ; Grain = Aligned ).

misuse(_, _, use(_, _, _, Length, Target), unsized) :-
    \+ touched_range(Target, Length, _, _).
misuse(Scene, _, use(Id, Kind, _, Length, Target), Misuse) :-
    Kind \== read,
    Target = part_of(Node, _),
    covered_word(Target, Length, Within, Offset),
    (   Kind == write,
        plain_pointer(Scene.pools, Node, Offset, Allowed),
        is_written_whole(Scene, Id, Within)
    ->  written_pointer(Scene, Id, Place, Stored),
        ( Place == any ; Within == any ; Place == Within ),
        \+ memberchk(Stored, Allowed),
        Found = foreign_pointer
    ;   Found = changes_pointer
    ),
    Node = node(Type, _, _),
    ( lies_in_container(Type, Offset) -> Misuse = grows ; Misuse = Found ).
misuse(_, _, use(_, write, _, _, part_of(node(Type, _, _), Offset)), owner) :-
    releases_shared(Type, Offset).
misuse(Scene, _, use(Id, atomic, _, _, _), order) :-
    users(Scene, Id, [_|_]).
misuse(Scene, Links, use(Id, read, _, Length, Target), address) :-
    instruction(Scene, Id, _, call(intrinsic(_), [_-To|_])),
    Target = part_of(Node, _),
    covered_word(Target, Length, _, Offset),
    memberchk(link(Node, Offset, _), Links),
    real_targets(Scene, To, Targets),
    member(Copy, Targets),
    target_root(Copy, Root),
    is_outside(Root).

is_written_whole(Scene, Id, Within) :-
    instruction(Scene, Id, _, Operation),
    (   Operation = store(Type, _, _, _)
    ->  memberchk(Type-Within, [ptr-0, i64-0])
    ;   Operation = call(intrinsic(_), _)
    ).

misuse_words(foreign_pointer, "this keeps a pointer beyond the iteration, where a device's address means nothing",
             "store an index in its place").
misuse_words(owner, Message, Advice) :-
    owner_words(Message, Advice).
misuse_words(grows, Message, Advice) :-
    growing_words(Message, Advice).
misuse_words(unsized, "this takes a raw pointer for several objects, and the size behind it is unknown",
             "state its size, as in 'gpu<p[n]>', 'gpu<rows[n][m]>' or, for a member of any object, 'gpu<.p[n]>'").
misuse_words(changes_pointer, "this changes the size of a container, or where a pointer points, beyond the iteration",
             "declare a solver or a work space inside the loop, so that each iteration has its own; \c
              give a shared container its full size before the loop, and store an index in place of a pointer").
misuse_words(order, "the value that this atomic update gives back depends on the order of the iterations",
             "let each iteration write to a place of its own, and gather the results after the loop").
misuse_words(address, "this keeps a pointer beyond the iteration, where a device's address means nothing",
             "copy the other members one by one").

%!  entry_problems(+Header:compound, +Whole:dict, +Scene:dict)// is det.
%
%   Objects are packed once, after the header has run. Scene has its `objects`.
entry_problems(Header, Whole, Scene) -->
    (   { member(Root-Targets, Scene.entries),
          header_fault(Header, Whole, Scene, Root-Targets, Format, Advice),
          entry_name(Scene, Root, Name)
        }
    ->  [problem(0, Format-[Name], [Advice])]
    ;   []
    ).

header_fault(walking(_, Walker, elements(_)), _, _, behind(Walker, 0)-_,
             "the body reaches other objects through '~w', whose step is no constant",
             "count with an index, and subscript a container with it").
header_fault(Header, Whole, _, Root-_, "the loop's header may change '~w', through which the body reaches other objects",
             "count with an index, and subscript a container with it") :-
    Header = recorded(_, _, Changed, Sight),
    ( Sight == blind, \+ unseen_call(Whole, _, all) ; memberchk(Root, Changed) ; memberchk(behind(_, _), Changed) ).
header_fault(_, _, Scene, Root-_, "each iteration needs a copy of the private '~w', which holds other objects",
             "declare it inside the loop") :-
    Scene.objects.written \== [],
    entry_name(Scene, Root, Name),
    memberchk(Name-_, Scene.privatised).
header_fault(_, Whole, Scene, Root-Targets, "the loop's header may read what the body writes through '~w'",
             "the iterations are counted before the first one runs; let the header use a copy") :-
    member(touch(Node, _, _, true), Scene.objects.touches),
    (   unseen_read(Whole, _, _)
    ;   instruction(Whole, _, Type, Operation),
        memory_use(Operation, Type, read, Pointer-_),
        Type \== ptr,
        targets(Whole, Pointer, Read),
        memberchk(in(Root, _), Read),
        memberchk(part_of(Node, _), Targets)
    ).

%!  entry_name(+Scene:dict, +Root, -Text:atom) is det.
entry_name(Scene, Root, Text) :-
    (   Root = behind(Holder, Offset)
    ->  place_name(Scene, Holder, Offset, Name),
        ( Name == gpupp_sequence -> Text = 'the range' ; Text = Name )
    ;   Root = capture(Number)
    ->  arg(Number, Scene.captures, capture(Text, _, _))
    ;   Root = global(Symbol),
        global(Scene, Symbol, variable(_, Text, _, _))
    ).
