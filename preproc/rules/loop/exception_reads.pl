:- module(gpupp_exception_reads,
          [ shown_pointers/3,           % +Scene, +Block, -Formulas
            other_element/4,            % +Scene, +Parts, +Formulas, -Name
            shown_place/4               % +Scene, +Formula, -Root, -Offset
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [member/2, select/3]).
:- use_module(library(pairs), [pairs_keys/2, pairs_keys_values/3, pairs_values/2]).
:- use_module('../code/code').
:- use_module('../code/places').
:- use_module(parts, [is_written/1, overlap/4, part_name/3]).

/** <module> What the way to an exception reads

That code runs only on the host, and no proof or check covers it. So it may touch only those elements of a written
array that the iteration's own code names.

A _formula_ says how a value is worked out, so that two computations of it compare equal: an operand, load(F),
member(F, Offset), element(F, Index, Size) or binary(Operator, Formulas). walk(F) is a pointer that starts at F.
*/

%!  shown_pointers(+Scene:dict, +Block:integer, -Formulas:list) is det.
%
%   The addresses from outside that the code after a failing Block reads, or hands to what gpupp cannot follow.
shown_pointers(Scene, Block, Formulas) :-
    doomed_operations(Scene, Block, Operations),
    list_to_assoc(Operations, Table),
    findall(Formula, shown_pointer(context(Scene, Table, []), 4, Operations, Formula), Found),
    sort(Found, Formulas).

shown_pointer(Context, Calls, Operations, Formula) :-
    member(Id-Operation, Operations),
    (   Operation = call(defined(Symbol), Arguments)
    ->  succ(Fewer, Calls),
        pairs_values(Arguments, Operands),
        maplist(formula(Context), Operands, Given),
        once(( member(Argument, Given), is_from_outside(Argument) )),
        Context = context(Scene, Table, _),
        whole_function(Scene, Symbol, Parameters, Own),
        pairs_keys(Parameters, Ids),
        pairs_keys_values(Bound, Ids, Given),
        shown_pointer(context(Scene, Table, Bound), Fewer, Own, Formula)
    ;   used_pointer(Operation, Id, Pointer),
        formula(Context, Pointer, Start),
        is_from_outside(Start),
        ( Operation = phi(_) -> Formula = walk(Start) ; Formula = Start )
    ).

used_pointer(load(Pointer, _), _, Pointer).
used_pointer(element(_, _, _), Id, Id).
used_pointer(store(ptr, Pointer, _, _), _, Pointer).
used_pointer(phi(Incoming), _, Pointer) :- member(_-Pointer, Incoming).
used_pointer(call(_, Arguments), _, Pointer) :- member(ptr-Pointer, Arguments).

is_from_outside(Formula) :-
    ( step_before(Formula, Before) -> is_from_outside(Before) ; is_outside(Formula) ).

step_before(walk(Formula), Formula).
step_before(load(Formula), Formula).
step_before(member(Formula, _), Formula).
step_before(element(Formula, _, _), Formula).

formula(Context, Operand, Formula) :-
    formula(Context, 10, Operand, Formula).

formula(Context, Depth, Operand, Formula) :-
    Context = context(Scene, Table, Bound),
    (   memberchk(Operand-Given, Bound)
    ->  Formula = Given
    ;   integer(Operand),
        succ(Less, Depth),
        ( get_assoc(Operand, Table, Operation) -> true ; definition(Scene, Operand, _, Operation) ),
        formula_parts(Operation, Operands, Parts, Plain)
    ->  maplist(formula(Context, Less), Operands, Parts),
        simplified(Plain, Formula)
    ;   Operand = int(_, Number)
    ->  Formula = int(Number)
    ;   Formula = Operand
    ).

formula_parts(load(Pointer, _), [Pointer], [P], load(P)).
formula_parts(member(Pointer, Offset), [Pointer], [P], member(P, Offset)).
formula_parts(element(Pointer, Index, Size), [Pointer, Index], [P, I], element(P, I, Size)).
formula_parts(cast(_, _, Value), [Value], [V], V).
formula_parts(binary(Operator, Left, Right, _), [Left, Right], [L, R], binary(Operator, [L, R])).

simplified(Plain, Formula) :-
    (   Plain = element(Outer, int(0), _)
    ->  Formula = Outer
    ;   Plain = element(element(Start, First, Size), Second, Size)
    ->  simplified(binary(add, [First, Second]), Index),
        Formula = element(Start, Index, Size)
    ;   Plain = member(member(Start, First), Second)
    ->  Offset is First + Second,
        Formula = member(Start, Offset)
    ;   Plain = binary(Operator, Parts), memberchk(Operator, [add, mul])
    ->  msort(Parts, Sorted),
        Formula = binary(Operator, Sorted)
    ;   Formula = Plain
    ).

%!  other_element(+Scene:dict, +Parts:list(dict), +Formulas:list, -Name:text) is semidet.
%
%   One of Formulas leads to an element of the array Name that another iteration may write.
other_element(Scene, Parts, Formulas, Name) :-
    Formulas \== [],
    written_array(Scene, Parts, Name, Array, Pointers),
    member(Formula, Formulas),
    subscript(Formula, Array, Shown),
    \+ ( member(Pointer, Pointers), own_formula(Scene, Pointer, Used), subscript(Used, Array, Own), is_own(Shown, Own) ),
    !.
% What a search finds, as in a map, has no subscript to compare.
other_element(Scene, _, Formulas, Name) :-
    member(walk(Start), Formulas),
    ( Start = load(Link) -> true ; Link = Start ),
    member(Root-_, Scene.entries),
    root_formula(Root, Object),
    offset_within(Link, Object-0-unknown, Offset),
    packed_use(Scene, Kind, Pointer),
    Kind \== read,
    own_formula(Scene, Pointer, Written),
    \+ is_from_outside(Written),
    place_name(Scene, Root, Offset, Name),
    !.

packed_use(Scene, Kind, Pointer) :-
    instruction(Scene, _, Type, Operation),
    memory_use(Operation, Type, Kind, Pointer-_),
    targets(Scene, Pointer, Targets),
    memberchk(part_of(_, _), Targets).

own_formula(Scene, Operand, Formula) :-
    list_to_assoc([], None),
    formula(context(Scene, None, []), Operand, Formula).

% An array is Object-Begin-End, and Pointers lead to what the iteration owns of it. Of a tally it owns nothing.
written_array(Scene, Parts, Name, Object-Begin-End, Pointers) :-
    member(Part, Parts),
    _{role: shared, root: Root, begin: Begin, end: End} :< Part,
    is_written(Part),
    \+ get_dict(work, Part, _),
    root_formula(Root, Object),
    findall(Pointer, ( get_dict(updates, Part, []), member(use(_, _, Pointer, _, _), Part.uses) ), Pointers),
    part_name(Scene, Part, Name).
written_array(Scene, _, Name, Object-0-unknown, Pointers) :-
    Scene.objects \== none,
    findall(Kind-Pointer, packed_use(Scene, Kind, Pointer), Uses),
    pairs_values(Uses, Pointers),
    member(behind(Holder, Offset)-_, Scene.entries),
    root_formula(behind(Holder, Offset), Object),
    once(( member(Kind-Pointer, Uses), Kind \== read, own_formula(Scene, Pointer, Written), subscript(Written, Object-0-unknown, _) )),
    place_name(Scene, Holder, Offset, Name).

root_formula(Root, Formula) :-
    (   Root = behind(Holder, Offset)
    ->  root_formula(Holder, Start),
        ( Offset =:= 0 -> Formula = load(Start) ; Formula = load(member(Start, Offset)) )
    ;   Formula = Root
    ).

% The first step into the array: index(Formula), or at(Offset).
subscript(Formula, Array, Subscript) :-
    (   Formula = element(Start, Index, _), offset_within(Start, Array, _)
    ->  Subscript = index(Index)
    ;   offset_within(Formula, Array, Offset)
    ->  Subscript = at(Offset)
    ;   step_before(Formula, Before),
        \+ ( Formula = member(_, _), Array = Before-_-_ ),
        \+ ( Formula = load(_), offset_within(Before, Array, _), Array = Object-_-_, Object \= load(_) ),
        subscript(Before, Array, Subscript)
    ).

offset_within(Formula, Object-Begin-End, Offset) :-
    ( Formula == Object -> Offset = 0 ; Formula = member(Object, Offset) ),
    After is Offset + 1,
    overlap(Begin, End, Offset, After).

% In the iteration's own row, the first element counts too, and one that another loop's counter picks.
is_own(Subscript, Subscript).
is_own(index(Shown), index(binary(add, Parts))) :-
    select(Row, Parts, [Counter]),
    Row = binary(mul, _),
    integer(Counter),
    ( Shown == Row ; Shown = binary(add, Others), select(Row, Others, [Other]), integer(Other) ).

%!  shown_place(+Scene:dict, +Formula, -Root, -Offset:integer) is semidet.
%
%   The glue can compute the address, from a variable that the body names.
shown_place(Scene, Formula, Root, Offset) :-
    (   Formula = capture(_)
    ->  Root-Offset = Formula-0
    ;   Formula = member(Start, Offset)
    ->  shown_place(Scene, Start, Root, 0)
    ;   Formula = load(Slot),
        shown_place(Scene, Slot, Holder, At),
        root_slot(Scene, Holder, At, leads(_, Extent)),
        memberchk(Extent, [object, unknown]),
        Root-Offset = behind(Holder, At)-0
    ).
