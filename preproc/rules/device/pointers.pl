:- module(gpupp_pointers,
          [ pointer_space/3,            % +Scene, +Operand, -Space
            space_type/3,               % +Scene, +Space, -Text
            pointer_in/4,               % +Scene, +Operand, +Space, -Text
            converted/5,                % +Scene, +From, +To, +Text0, -Text
            is_fixed_address/2,         % +Scene, +Operand
            address_in/4,               % +Scene, +Target, +Space, -Text
            slot_in/4,                  % +Scene, +Slot, +Space, -Text
            comparable/5,               % +Scene, +A, +B, -Left, -Right
            host_address/3,             % +Scene, +Operand, -Text
            target_space/3,             % +Scene, +Target, -Space
            target_part/3,              % +Scene, +Target, -Part
            needed/3                    % +Scene, +Key, -Text
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(assoc), [get_assoc/3]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module(names).

/** <module> Pointers on a device with three memories

A pointer is a `char*` in the _space_ `global`, `private` or `constant`. One that may
lie in several, or in memory, is `tagged`: a number (runtime/kernels/tagged.cl).
One into packed objects is always that, and its space `packed` or `written` counts only where it is followed.
What is never followed keeps its address on the host.

A text is an atom, a number, a list of texts, or need(What), which prints nothing.
*/

%!  needed(+Scene:dict, +Key, -Text) is det.
needed(Scene, Key, [Name, need(Key)]) :-
    key_name(Scene, Key, Name).

%!  target_part(+Scene:dict, +Target, -Part:dict) is semidet.
target_part(Scene, part_of(Node, _), Part) :-
    !,
    memberchk(Node, Scene.objects.written),
    Part = _{role: shared, number: Scene.objects.number}.
target_part(Scene, Target, Part) :-
    ( Target = at(Root, Offset, Anchor) -> true ; Target = in(Root, Anchor), Offset = Anchor ),
    get_dict(root_parts, Scene, Roots),
    get_assoc(Root, Roots, Parts),
    (   Parts = [Part],
        ( Anchor == whole ; root_type(Scene, Root, Type), type_size(Type, unknown) )
    ->  true
    ;   integer(Anchor),
        member(Place-Shapes, [Anchor-[array, object], Offset-[fixed, array, object]]),
        member(Part, Parts),
        _{begin: Begin, end: End, shape: Shape} :< Part,
        memberchk(Shape, Shapes),
        Begin =< Place,
        Place < End
    ->  true
    ).

%!  target_space(+Scene:dict, +Target, -Space:atom) is det.
target_space(Scene, Target, Space) :-
    (   Target = part_of(_, _)
    ->  ( target_part(Scene, Target, _) -> Space = written ; Space = packed )
    ;   target_root(Target, Root),
        (   Root = local(_)
        ->  Space = private
        ;   Root = table(_)
        ->  Space = constant
        ;   target_part(Scene, Target, Part),
            ( get_dict(work, Part, _) ; \+ get_dict(role, Part, shared) ),
            Space = private
        )
    ->  true
    ;   Space = global
    ).

%!  pointer_space(+Scene:dict, +Operand, -Space:atom) is det.
pointer_space(Scene, Operand, Space) :-
    targets(Scene, Operand, Targets),
    maplist(target_space(Scene), Targets, All),
    sort(All, Spaces),
    ( Spaces = [Only], \+ memberchk(Only, [packed, written]) -> Space = Only ; Spaces == [] -> Space = global ; Space = tagged ).

%!  space_type(+Scene:dict, +Space:atom, -Text) is det.
%
%   Text is the qualifier of what such a pointer points to.
space_type(Scene, Space, Text) :-
    (   Space == constant
    ->  get_dict(table_space, Scene, Text)
    ;   memberchk(Space-Text, [global-'__global ', private-'', packed-'__global ', written-'__global '])
    ).

%!  is_fixed_address(+Scene:dict, +Operand) is semidet.
%
%   Operand needs no variable, as it always points to one place outside.
is_fixed_address(Scene, Operand) :-
    targets(Scene, Operand, [at(Root, _, _)]),
    is_outside(Root).

%!  pointer_in(+Scene:dict, +Operand, +Space:atom, -Text) is det.
pointer_in(Scene, Operand, Space, Text) :-
    (   integer(Operand),
        \+ is_fixed_address(Scene, Operand)
    ->  pointer_space(Scene, Operand, Own),
        converted(Scene, Own, Space, [v, Operand], Text)
    ;   entry_pointer(Scene, Operand, Number)
    ->  converted(Scene, tagged, Space, Number, Text)
    ;   targets(Scene, Operand, [Target])
    ->  address_in(Scene, Target, Space, Text)
    ;   converted(Scene, tagged, Space, '0UL', Text)
    ).

% The packed objects follow the starts of the entries, and their ends.
entry_pointer(Scene, Root, Text) :-
    once(nth0(Number, Scene.entries, Root-Targets)),
    (   Root = behind(Holder, Slot),
        memberchk(slot(Holder, Slot)-walks(Step), Scene.symbols),
        Step < 0
    ->  length(Scene.entries, Count),
        Word is Count + Number,
        Targets = [part_of(node(Type, _, _), _)],
        type_size(Type, Size),
        Bytes is -Size
    ;   Word-Bytes = Number-0
    ),
    moved(Scene, Root, Bytes, ['((__global ulong*)gpupp_packed)[', Word, ']'], Text).

%!  address_in(+Scene:dict, +Target, +Space:atom, -Text) is det.
address_in(Scene, Target, Space, Text) :-
    (   Target = at(table(Symbol), _, _)
    ->  get_assoc(Symbol, Scene.table_offsets, Offset),
        tables(Scene, Tables),
        converted(Scene, constant, Space, ['(', Tables, ' + ', Offset, need(table(Symbol)), ')'], Text)
    ;   Target = at(Root, 0, _),
        entry_pointer(Scene, Root, Number)
    ->  converted(Scene, tagged, Space, Number, Text)
    ;   Target = at(Root, Offset, _),
        target_part(Scene, Target, Part)
    ->  Within is Offset - Part.begin,
        moved(Scene, Root, Within, Part.base, Address),
        target_space(Scene, Target, Own),
        converted(Scene, Own, Space, Address, Text)
    ;   (   Target = at(Root, Offset, _)
        ->  needed(Scene, host(Root), Start),
            moved(Scene, Root, Offset, Start, Number)
        ;   Target = function(Symbol)
        ->  term_hash(Symbol, Hash),
            Number = ['(', Hash, 'UL + 1)']
        ;   Number = '0UL'
        ),
        converted(Scene, tagged, Space, Number, Text)
    ).

tables(Scene, ['(', Space, 'char*)', Name]) :-
    get_dict(table_space, Scene, Space),
    needed(Scene, tables, Name).

moved(Scene, Root, Bytes, Start, Text) :-
    (   Root = behind(Holder, Slot),
        memberchk(slot(Holder, Slot)-walks(Step), Scene.symbols)
    ->  needed(Scene, position, Position),
        ( Step = elements(Size) -> needed(Scene, stride, Stride), Way = [Stride, ' * ', Size] ; Way = Step ),
        Text = ['(', Start, ' + ', Position, ' * ', Way, ' + ', Bytes, ')']
    ;   Bytes =:= 0
    ->  Text = Start
    ;   Text = ['(', Start, ' + ', Bytes, ')']
    ).

%!  slot_in(+Scene:dict, +Slot:compound, +Space:atom, -Text) is det.
%
%   Text is the device's form of the pointer in Slot, an input.
slot_in(Scene, slot(Root, Offset), Space, Text) :-
    (   root_slot(Scene, Root, Offset, within(First))
    ->  address_in(Scene, at(behind(Root, First), 0, 0), Space, Start),
        needed(Scene, distance(Root, First, Offset), Distance),
        Text = ['(', Start, ' + ', Distance, ')']
    ;   root_slot(Scene, Root, Offset, count)
    ->  address_in(Scene, null, Space, Text)
    ;   address_in(Scene, at(behind(Root, Offset), 0, 0), Space, Text)
    ).

%!  converted(+Scene:dict, +From:atom, +To:atom, +Text0, -Text) is det.
converted(Scene, From, To, Text0, Text) :-
    (   From == To
    ->  Text = Text0
    ;   tagged(From, Scene, Text0, Number),
        untagged(To, Scene, Number, Text)
    ).

tagged(tagged, _, Text, Text).
tagged(global, _, Text, ['(ulong)', Text]).
tagged(private, _, Text, ['gpupp_tag_private(', Text, ')', need(library(tagged))]).
tagged(constant, Scene, Text, ['gpupp_tag_constant(', Text, ' - ', Tables, ')', need(library(tagged))]) :-
    tables(Scene, Tables).

untagged(tagged, _, Text, Text).
untagged(global, _, Text, ['(__global char*)', Text]).
untagged(private, _, Text, ['(char*)gpupp_untag(', Text, ')', need(library(tagged))]).
untagged(packed, _, Text, ['gpupp_in_packed(', Text, ')', need(library(tagged))]).
untagged(written, _, Text, ['gpupp_in_written(', Text, ')', need(library(tagged))]).
untagged(constant, Scene, Text, ['(', Tables, ' + gpupp_untag(', Text, '))', need(library(tagged))]) :-
    tables(Scene, Tables).

%!  comparable(+Scene:dict, +A, +B, -Left, -Right) is det.
%
%   Left and Right compare and subtract as A and B do on the host. Arrays that
%   are neighbours there need not be so here, and an empty one has no address.
comparable(Scene, A, B, Left, Right) :-
    (   maplist(home(Scene), [A, B], [First, Second]),
        First \== Second
    ->  maplist(host_address(Scene), [A, B], [Left, Right])
    ;   maplist(pointer_space(Scene), [A, B], [Own, Other]),
        ( Own == Other -> Space = Own ; Space = tagged ),
        pointer_in(Scene, A, Space, Left),
        pointer_in(Scene, B, Space, Right)
    ).

home(Scene, Operand, Home) :-
    targets(Scene, Operand, [Target]),
    (   Target == null
    ->  Home = null
    ;   target_root(Target, Root),
        is_outside(Root),
        ( target_part(Scene, Target, Part) -> Home = Root-Part.begin ; Home = Root )
    ).

%!  host_address(+Scene:dict, +Operand, -Text) is semidet.
%
%   Text is the number that Operand is on the host.
host_address(Scene, Operand, Text) :-
    home(Scene, Operand, _),
    targets(Scene, Operand, [Target]),
    (   Target = at(Root, Offset, _)
    ->  needed(Scene, host(Root), Start),
        moved(Scene, Root, Offset, Start, Text)
    ;   target_part(Scene, Target, Part)
    ->  needed(Scene, host(Part.root), Start),
        Text = ['(', Start, ' + ', Part.begin, ' + (v', Operand, ' - ', Part.base, '))']
    ;   pointer_in(Scene, Operand, tagged, Text)
    ).
