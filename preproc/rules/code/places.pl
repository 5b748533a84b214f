:- module(gpupp_places,
          [ read_scene/3,               % +Facts, +Captures, -Scene
            read_scene/5,               % +Facts, +Captures, +Entries, +Pools, -Scene
            targets/3,                  % +Scene, +Operand, -Targets
            real_targets/3,             % +Scene, +Operand, -Targets
            target_root/2,              % +Target, -Root
            is_outside/1,               % +Root
            is_reference_capture/2,     % +Scene, +Root
            root_type/3,                % +Scene, +Root, -Type
            root_slot/4,                % +Scene, +Root, +Offset, -Slot
            slot_target/4,              % +Scene, +Root, +Offset, -Target
            stored_target/3,            % +Scene, +Root, -Target
            written_pointer/4,          % +Scene, +Id, -Within, -Target
            outside_uses/2,             % +Scene, -Uses
            place_name/4,               % +Scene, +Root, +Offset, -Text
            memory_use/4,               % +Operation, +Type, -Kind, -Use
            heap_call/2                 % +Operation, -Action
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, same_length/2]).
:- use_module(library(ordsets), [ord_union/2]).
:- use_module(library(gpupp), [reading/1]).
:- use_module(code).
:- use_module(containers).
:- use_module(layout).
:- use_module(nodes).

/** <module> Where each pointer may point

A _root_ is an object: capture(K), global(Symbol), or behind(Root, Offset), to
which the pointer at that offset leads. Those lie outside the iteration. Inside it
are local(Id), of an alloca or an allocation, and table(Symbol), a constant. A _target_ is

  - at(Root, Offset, Anchor): exactly there
  - in(Root, Anchor): somewhere in the array around Anchor, or anywhere in Root if Anchor is `whole`
  - part_of(Node, Offset): in a packed object (nodes.pl)
  - null, or function(Symbol)
  - lost(Load), for a pointer that Load took from one of many places outside, or lost(Why) for one that cannot be packed

The anchor is the offset of the last member that was chosen. It tells the end of
one array from the start of the next. Sets of targets only grow, two offsets with
one anchor become in/2, and roots lie behind each other to a limited depth, so the
search ends.
*/

%!  read_scene(+Facts:compound, +Captures:list, -Scene:dict) is det.
%!  read_scene(+Facts:compound, +Captures:list, +Entries:list(pair), +Pools:list, -Scene:dict) is det.
%
%   Entries has Root-Targets for each root that is packed (packing.pl), and Pools is for node_link/4.
%   Scene is the Code of code.pl with `captures` as a compound; `assigned`, the
%   pointer variables from outside that it assigns; and what targets/3 needs.
read_scene(Facts, Captures, Scene) :-
    read_scene(Facts, Captures, [], [], Scene).

read_scene(Facts, Captures, Entries, Pools, Scene) :-
    indexed_code(Facts, Code),
    new_table(Code, values, Targets),
    compound_name_arguments(Table, captures, Captures),
    ( instruction(Code, _, _, cast(inttoptr, _, _)) -> Numbers = true ; Numbers = false ),
    findall(Root, ( instruction(Code, _, _, store(ptr, _, Root, _)), is_outside(Root), \+ memberchk(Root-_, Entries) ),
            Assigned),
    Start = Code.put(_{captures: Table, targets: Targets, numbers_point: Numbers, assigned: Assigned,
                       entries: Entries, pools: Pools}),
    findall(Id, ( instruction(Code, Id, Type, Operation), may_move_pointers(Operation, Type, Numbers) ), Ids),
    empty_assoc(Empty),
    settle(Ids, Start, Empty, Memory),
    Scene = Start.put(memory, Memory).

may_move_pointers(Operation, Type, Numbers) :-
    (   Operation = store(Stored, _, _, _)
    ->  memberchk(Stored, [ptr, i64])
    ;   Operation = call(Callee, _)
    ->  ( Type == ptr -> true ; memberchk(Callee, [defined(_), intrinsic(memcpy), intrinsic(memmove)]) )
    ;   Operation = binary(_, _, _, _)
    ->  Numbers-Type == true-i64
    ;   memberchk(Type, [ptr, i64])
    ).

settle(Ids, Scene, Memory0, Settled) :-
    Changed = changed(false),
    foldl(visit(Scene, Changed), Ids, Memory0, Memory),
    ( Changed = changed(true) -> settle(Ids, Scene, Memory, Settled) ; Settled = Memory ).

visit(Scene, Changed, Id, Memory0, Memory) :-
    instruction(Scene, Id, Type, Operation),
    (   written_pointers(Operation, Id, Scene, Memory0, Writes)
    ->  foldl(remember(Changed), Writes, Memory0, Memory)
    ;   Memory = Memory0,
        (   Operation = call(defined(Symbol), Arguments)
        ->  function(Scene, Symbol, function(_, Parameters, _, _, _)),
            same_length(Parameters, Named),
            append(Named, _, Arguments),        % A function with `...` gets more.
            maplist(pass(Scene, Changed), Parameters, Named)
        ;   true
        ),
        findall(Target, flows(Operation, Type, Id, Scene, Memory, Target), Found),
        grow(Scene, Changed, Id, Found)
    ).

pass(Scene, Changed, Id-_, _-Argument) :-
    targets(Scene, Argument, Found),
    grow(Scene, Changed, Id, Found).

grow(Scene, Changed, Id, Found) :-
    targets(Scene, Id, Known),
    (   Found \== [],
        joined(Known, Found, Targets),
        Targets \== Known
    ->  get_dict(targets, Scene, Table),
        nb_setarg(Id, Table, Targets),
        nb_setarg(1, Changed, true)
    ;   true
    ).

joined(Known, Found, Targets) :-
    sort(Found, New),
    ord_union([Known, New], All),
    (   All = [_, _|_]
    ->  maplist(widened(All), All, Wide),
        sort(Wide, Targets)
    ;   Targets = All
    ).

widened(All, Target, Wide) :-
    (   target_root(Target, Root),
        memberchk(in(Root, whole), All)
    ->  Wide = in(Root, whole)
    ;   Target = at(Root, Offset, Anchor),
        ( memberchk(in(Root, Anchor), All) ; member(at(Root, Other, Anchor), All), Other \== Offset )
    ->  Wide = in(Root, Anchor)
    ;   Wide = Target
    ).

flows(alloca(_, _, _), _, Id, _, _, at(local(Id), 0, 0)).
flows(member(Pointer, Bytes), _, _, Scene, _, Target) :-
    real_target(Scene, Pointer, From),
    after_member(From, Bytes, Scene, Target).
flows(element(Pointer, Index, Bytes), _, _, Scene, _, Target) :-
    target(Scene, Pointer, From),
    after_element(From, Index, Bytes, Scene, Target).
flows(phi(Incoming), _, _, Scene, _, Target) :-
    member(_-Operand, Incoming),
    target(Scene, Operand, Target).
flows(select(_, A, B), _, _, Scene, _, Target) :-
    ( target(Scene, A, Target) ; target(Scene, B, Target) ).
flows(cast(Kind, _, Operand), _, Id, Scene, _, Target) :-
    (   target(Scene, Operand, Target)
    ;   Kind == inttoptr,
        (   Target = null
        ;   \+ definition(Scene, Operand, _, phi(_)), targets(Scene, Operand, []), is_read_outside(Scene, Operand),
            Target = lost(Id)
        )
    ).
flows(binary(_, A, B, _), _, _, Scene, _, Target) :-
    ( real_target(Scene, A, From) ; real_target(Scene, B, From) ),
    (   target_root(From, Root)
    ->  Target = in(Root, whole)
    ;   From = part_of(_, _)
    ->  stepped_in_node(From, 1, Target)
    ;   Target = From
    ).
flows(load(Pointer, _), Type, Id, Scene, Memory, Target) :-
    real_target(Scene, Pointer, From),
    held(From, Type, Id, Scene, Memory, Target).
flows(call(defined(Symbol), _), _, _, Scene, _, Target) :-
    returned(Scene, Symbol, [_-Operand]),
    target(Scene, Operand, Target).
flows(call(external('gpupp.view', _), [_-Object|Codes]), _, _, Scene, _, Target) :-
    real_target(Scene, Object, Target),
    (   Target = part_of(Node, Offset), integer(Offset)
    ->  class_code(Node, Offset, Code),
        memberchk(_-int(_, Code), Codes)
    ;   true
    ).
flows(call(external('gpupp.holder', _), [_-Object, _-int(_, Bytes), _-Handler]), _, Id, Scene, Memory, Target) :-
    real_target(Scene, Object, Target),
    (   target_root(Target, local(_))
    ->  after_member(Target, Bytes, Scene, Slot),
        once(( held(Slot, ptr, Id, Scene, Memory, Held),
               ( Held == Handler ; Held \= function(_), Held \== null, is_addressed(Handler) )
             ))
    ;   is_addressed(Handler)
    ).
flows(call(external('gpupp.node', _), [_-Link, _-int(_, Type)]), _, _, Scene, _, Target) :-
    target(Scene, Link, From),
    ( From = part_of(_, _) -> cast_node(From, Type, Target) ; Target = From ).
flows(call(Callee, Arguments), ptr, Id, Scene, _, Target) :-
    heap_call(call(Callee, Arguments), Action),
    (   Target = at(local(Id), 0, 0)
    ;   Action = allocate_copy(Old, _),         % The new block holds the pointers that the old one did.
        real_target(Scene, Old, Target),
        target_root(Target, local(_))
    ).
flows(result(Call, Number), _, _, Scene, _, Target) :-
    instruction(Scene, Call, _, call(defined(Symbol), _)),
    returned(Scene, Symbol, Results),
    nth1(Number, Results, _-Operand),
    target(Scene, Operand, Target).

is_addressed(function(Symbol)) :-
    once(reading(addressed(Symbol, _))).

is_read_outside(Scene, Operand) :-
    definition(Scene, Operand, _, load(Pointer, _)),
    real_target(Scene, Pointer, Target),
    target_root(Target, Root),
    is_outside(Root),
    !.

returned(Scene, Symbol, Results) :-
    function(Scene, Symbol, function(_, _, _, Blocks, _)),
    memberchk(block(_, _, _, _, _, return(Results)), Blocks).

after_member(From, Bytes, Scene, Target) :-
    (   From = at(Root, Offset0, Anchor0)
    ->  Offset is Offset0 + Bytes,
        (   \+ is_outside(Root)
        ->  Target = at(Root, Offset, 0)
        ;   root_type(Scene, Root, Type),
            type_size(Type, Size),
            (   Size == unknown
            ->  Target = at(Root, Offset, Anchor0)
            ;   between(0, Size, Offset)
            ->  Target = at(Root, Offset, Offset)
            ;   Target = in(Root, whole)
            )
        )
    ;   From = part_of(_, _)
    ->  moved_in_node(From, Bytes, Target)
    ;   Target = From
    ).

after_element(From, Index, Bytes, Scene, Target) :-
    (   From = at(Root, Offset0, Anchor0)
    ->  (   steps_within_leaf(Scene, Root, Anchor0, Bytes, Anchor)
        ->  (   Index = int(_, Count)
            ->  Offset is Offset0 + Count * Bytes,
                Target = at(Root, Offset, Anchor)
            ;   Target = in(Root, Anchor)
            )
        ;   Index = int(_, Count)
        ->  Step is Count * Bytes,
            after_member(From, Step, Scene, Target)
        ;   Target = in(Root, whole)
        )
    ;   From = part_of(_, _)
    ->  stepped_in_node(From, Bytes, Target)
    ;   Target = From
    ).

% A step of single bytes through wider elements may go on through the whole object.
steps_within_leaf(Scene, Root, Anchor0, Bytes, Anchor) :-
    (   is_outside(Root),
        root_type(Scene, Root, Type),
        \+ type_shape(Type, array(_, _))
    ->  leaf_at(Type, Anchor0, leaf(Anchor, End, Leaf)),
        type_shape(Leaf, array(_, _)),
        ( End == unknown -> true ; Bytes =< End - Anchor ),
        ( Bytes > 1 -> true ; element_type(Leaf, Element), type_size(Element, 1) )
    ;   Anchor = 0
    ).

% What a load of Type finds.
held(From, Type, Id, Scene, Memory, Target) :-
    (   target_root(From, Root)
    ->  ( From = at(_, Offset, _) -> true ; Offset = any ),
        (   contents(Root, Scene, Memory, Contents)
        ->  (   member(Where-Targets, Contents),
                ( Where == Offset -> true ; Where == any -> true ; Offset == any ),
                member(Target, Targets)
            ;   Type-Target = ptr-null
            )
        ;   slot_target(Scene, Root, Offset, Found)
        ->  packed_or_not(Scene, Found, Targets),
            member(Target, Targets)
        ;   ( Type == ptr -> true ; Offset == any, root_type(Scene, Root, Holder), holds_pointers(Holder) ),
            Target = lost(Id)
        )
    ;   From = part_of(_, _)
    ->  loaded_from_node(Scene.pools, From, Type, Target)
    ;   Type == ptr,
        From = lost(_),
        Target = From
    ).

packed_or_not(Scene, Target, Targets) :-
    get_dict(entries, Scene, Entries),
    ( target_root(Target, Root), memberchk(Root-Packed, Entries) -> Targets = Packed ; Targets = [Target] ).

contents(Root, Scene, Memory, Contents) :-
    is_tracked(Scene, Root),
    !,
    ( get_assoc(Root, Memory, Contents) -> true ; Contents = [] ).
contents(table(Symbol), Scene, _, Contents) :-
    global(Scene, Symbol, table(_, _, _, _, Relocations)),
    findall(Offset-[Target],
            ( member(relocation(Offset, Operand, Addend), Relocations),
              target(Scene, Operand, Start),
              after_member(Start, Addend, Scene, Target)
            ),
            Contents).

% A pointer variable from outside that the code assigns holds only what is stored here.
is_tracked(Scene, Root) :-
    ( Root = local(_) -> true ; get_dict(assigned, Scene, Assigned), memberchk(Root, Assigned) ).

%!  stored_target(+Scene:dict, +Root, -Target) is nondet.
%
%   The iteration's own object Root may hold a pointer to Target.
stored_target(Scene, Root, Target) :-
    contents(Root, Scene, Scene.memory, Contents),
    member(_-Targets, Contents),
    member(Target, Targets).

%!  written_pointer(+Scene:dict, +Id:integer, -Within, -Target) is nondet.
%
%   The instruction may write a pointer to Target, Within bytes from its start or `any`.
written_pointer(Scene, Id, Within, Target) :-
    instruction(Scene, Id, _, Operation),
    (   Operation = store(_, Value, _, _)
    ->  Within = 0,
        real_target(Scene, Value, Target)
    ;   Operation = call(intrinsic(_), [_, ptr-From, _-Length|_]),
        real_targets(Scene, From, Sources),
        member(Source, Sources),
        copied(Source, Sources, Length, Id, Scene, Scene.memory, Within, Targets),
        member(Target, Targets),
        Target \== null
    ).

%!  slot_target(+Scene:dict, +Root, +Offset, -Target) is semidet.
%
%   The pointer at Offset in the outside object Root points to Target.
slot_target(Scene, Root, Offset, Target) :-
    integer(Offset),
    \+ is_tracked(Scene, Root),
    Root \= behind(behind(behind(behind(behind(_, _), _), _), _), _),
    root_slot(Scene, Root, Offset, Slot),
    \+ is_node_slot(Slot),
    \+ ( Root = behind(Holder, _), root_type(Scene, Root, Type), lies_behind_a(Type, Scene, Holder) ),
    (   Slot = within(First)
    ->  Target = in(behind(Root, First), 0)
    ;   Slot == count
    ->  Target = null
    ;   Target = at(behind(Root, Offset), 0, 0)
    ).

% The search through a tree would otherwise find a root for each path.
lies_behind_a(Type, Scene, Root) :-
    ( root_type(Scene, Root, Own), Own == Type -> true ; Root = behind(Holder, _), lies_behind_a(Type, Scene, Holder) ).

% Each of Writes is Local-Where-Targets.
written_pointers(store(_, Value, Pointer, _), _, Scene, _, Writes) :-
    targets(Scene, Value, Targets),
    findall(Local-Where-Targets, ( Targets \== [], local_place(Scene, Pointer, Local, Where) ), Writes).
written_pointers(call(intrinsic(_), [_-To, _-From, _-Length|_]), Id, Scene, Memory, Writes) :-
    findall(Local-Where-Targets,
            ( local_place(Scene, To, Local, Start),
              real_targets(Scene, From, Sources),
              member(Source, Sources),
              copied(Source, Sources, Length, Id, Scene, Memory, Within, Targets),
              ( integer(Start), integer(Within) -> Where is Start + Within ; Where = any )
            ),
            Writes).

local_place(Scene, Pointer, Local, Where) :-
    target(Scene, Pointer, Target),
    ( Target = at(Local, Where, _) ; Target = in(Local, _), Where = any ),
    is_tracked(Scene, Local).

copied(part_of(Node, Start), _, Length, Id, Scene, Memory, Within, Targets) :-
    covered_word(part_of(Node, Start), Length, Within, Offset),
    findall(Target, held(part_of(Node, Offset), ptr, Id, Scene, Memory, Target), Targets).
copied(Source, Sources, Length, Id, Scene, Memory, Within, Targets) :-
    target_root(Source, Root),
    (   contents(Root, Scene, Memory, Contents)
    ->  member(Where-Targets, Contents),
        (   Source = at(_, Start, _), integer(Where)
        ->  Within is Where - Start,
            Within >= 0,
            ( Length = int(_, Bytes) -> Within < Bytes ; true )
        ;   Within = any
        )
    ;   root_type(Scene, Root, Type),
        (   Sources = [at(_, Start, _)], Length = int(_, Bytes)
        ->  End is Start + Bytes,
            slots_within(Type, Start, End, Offsets),
            member(Offset, Offsets),
            Within is Offset - Start,
            ( slot_target(Scene, Root, Offset, Target) -> packed_or_not(Scene, Target, Targets) ; Targets = [lost(Id)] )
        ;   holds_pointers(Type),
            Within-Targets = any-[lost(Id)]
        )
    ).

remember(Changed, Local-Where-Found, Memory0, Memory) :-
    ( get_assoc(Local, Memory0, Contents) -> true ; Contents = [] ),
    ( memberchk(Where-Known, Contents) -> true ; Known = [] ),
    joined(Known, Found, Targets),
    (   Targets == Known
    ->  Memory = Memory0
    ;   exclude(==(Where-Known), Contents, Others),
        put_assoc(Local, Memory0, [Where-Targets|Others], Memory),
        nb_setarg(1, Changed, true)
    ).

%!  targets(+Scene:dict, +Operand, -Targets:list) is det.
%!  real_targets(+Scene:dict, +Operand, -Targets:list) is det.
%
%   The real ones leave out `null`.
targets(Scene, Operand, Targets) :-
    (   integer(Operand)
    ->  get_dict(targets, Scene, Table),
        arg(Operand, Table, Known),
        ( var(Known) -> Targets = [] ; Targets = Known )
    ;   constant_target(Operand, Scene, Target)
    ->  packed_or_not(Scene, Target, Targets)
    ;   Targets = []
    ).

constant_target(null, _, null).
constant_target(function(Symbol), _, function(Symbol)).
constant_target(capture(Number), _, at(capture(Number), 0, 0)).
constant_target(global(Symbol), Scene, at(Root, 0, 0)) :-
    ( global(Scene, Symbol, table(_, _, _, _, _)) -> Root = table(Symbol) ; Root = global(Symbol) ).

real_targets(Scene, Operand, Targets) :-
    targets(Scene, Operand, All),
    ( All = [null|Rest] -> Targets = Rest ; Targets = All ).

target(Scene, Operand, Target) :-
    targets(Scene, Operand, Targets),
    member(Target, Targets).

real_target(Scene, Operand, Target) :-
    real_targets(Scene, Operand, Targets),
    member(Target, Targets).

%!  target_root(+Target, -Root) is semidet.
target_root(at(Root, _, _), Root).
target_root(in(Root, _), Root).

%!  is_outside(+Root) is semidet.
is_outside(capture(_)).
is_outside(global(_)).
is_outside(behind(_, _)).

%!  is_reference_capture(+Scene:dict, +Root) is semidet.
%
%   Root is what a reference or `this` stands for, so it may lie anywhere.
is_reference_capture(Scene, capture(Number)) :-
    arg(Number, Scene.captures, capture(Name, _, Traits)),
    ( Name == this -> true ; memberchk(reference, Traits) ).

%!  root_type(+Scene:dict, +Root, -Type) is det.
%!  root_slot(+Scene:dict, +Root, +Offset:integer, -Slot) is semidet.
%
%   For an outside Root; see layout.pl.
root_type(Scene, Root, Type) :-
    (   Root = capture(Number)
    ->  arg(Number, Scene.captures, capture(_, Type, _))
    ;   Root = global(Symbol)
    ->  global(Scene, Symbol, variable(_, _, Type, _))
    ;   Root = behind(Holder, Offset),
        root_slot(Scene, Holder, Offset, leads(Type, _))
    ).

root_slot(Scene, Root, Offset, Slot) :-
    root_type(Scene, Root, Type),
    slot_at(Type, Offset, Found),
    Slot = Found.

%!  place_name(+Scene:dict, +Root, +Offset:integer, -Text:atom) is det.
%
%   Text is the user's expression for what lies there, or for the pointer that leads to it.
place_name(Scene, Root, Offset, Text) :-
    (   Root = behind(Holder, Slot)
    ->  place_name(Scene, Holder, Slot, Start)
    ;   Root = capture(Number)
    ->  arg(Number, Scene.captures, capture(Start, _, _))
    ;   Root = global(Symbol),
        global(Scene, Symbol, variable(_, Start, _, _))
    ),
    root_type(Scene, Root, Type),
    member_path(Type, Offset, Names0),
    (   Start == this, Names0 = [First|Names]
    ->  Front = First
    ;   Type = many(_), Names0 = [index(0), First|Names]
    ->  atomic_list_concat([Start, ->, First], Front)
    ;   Front-Names = Start-Names0
    ),
    foldl(with_member, Names, Front, Text).

with_member(Name, Front, Text) :-
    (   Name = index(Index)
    ->  format(atom(Text), "~w[~w]", [Front, Index])
    ;   atomic_list_concat([Front, '.', Name], Text)
    ).

%!  outside_uses(+Scene:dict, -Uses:list) is det.
%
%   Uses has use(Id, Kind, Pointer, Length, Target) for each place outside that an instruction may touch.
outside_uses(Scene, Uses) :-
    findall(use(Id, Kind, Pointer, Length, Target),
            ( instruction(Scene, Id, Type, Operation),
              memory_use(Operation, Type, Kind, Pointer-Length),
              real_target(Scene, Pointer, Target),
              target_root(Target, Root),
              is_outside(Root)
            ),
            Uses).

%!  memory_use(+Operation, +Type, -Kind:oneof([read,write,atomic]), -Use:pair) is nondet.
%
%   Operation, which gives a Type, touches Use: Pointer-Length, both operands.
memory_use(load(Pointer, _), Type, read, Pointer-Length) :-
    bytes_of(Type, Length).
memory_use(store(Type, _, Pointer, _), _, write, Pointer-Length) :-
    bytes_of(Type, Length).
memory_use(atomic(_, Pointer, _), Type, atomic, Pointer-Length) :-
    bytes_of(Type, Length).
memory_use(call(intrinsic(Name), [_-To, _-From, _-Length|_]), _, Kind, Pointer-Length) :-
    memberchk(Name, [memcpy, memmove, memset]),
    ( Name \== memset, Kind-Pointer = read-From ; Kind-Pointer = write-To ).
memory_use(call(external(Name, _), [_-Pointer, Type-_]), _, atomic, Pointer-Length) :-
    sub_atom(Name, 0, _, _, 'gpupp::detail::device_atomic_'),
    bytes_of(Type, Length).

%!  heap_call(+Operation, -Action:compound) is semidet.
%
%   Action is allocate(Bytes), allocate_zeros(Count, Size), allocate_copy(Old, Bytes) or release(Pointer).
heap_call(call(external(Name, _), Arguments), Action) :-
    heap_function(Name, Arguments, Action).

heap_function('operator new', [i64-Bytes|_], allocate(Bytes)).
heap_function('operator new[]', [i64-Bytes|_], allocate(Bytes)).
heap_function(malloc, [_-Bytes], allocate(Bytes)).
heap_function(aligned_alloc, [_, _-Bytes], allocate(Bytes)).
heap_function(calloc, [_-Count, _-Size], allocate_zeros(Count, Size)).
heap_function(realloc, [_-Old, _-Bytes], allocate_copy(Old, Bytes)).
heap_function('operator delete', [_-Pointer|_], release(Pointer)).
heap_function('operator delete[]', [_-Pointer|_], release(Pointer)).
heap_function(free, [_-Pointer], release(Pointer)).

bytes_of(Type, int(i64, Bytes)) :-
    ( memberchk(Type-Bytes, [i1-1, i8-1, i16-2, i32-4, f32-4]) -> true ; Bytes = 8 ).
