:- module(gpupp_walks,
          [ use_offset/4,               % +Scene, +Part, +Use, -Offset
            part_walks/5,               % +Scene, +Part, +Offsets, +Apart, -Walks
            cover_walk/4                % +Scene, +Part, +Level, -Walk
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3, maplist/4, maplist/5, partition/4]).
:- use_module(library(lists), [append/2, max_list/2, member/2, min_list/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../code/bounds').
:- use_module('../code/code').
:- use_module('../code/coverage').
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../code/polynomial').
:- use_module('../code/symbolic').

/** <module> How the iterations move through an array

A _walk_ is walk(Touch, IsSure, Start, Bytes, Strides, Limits), as in gpupp/footprint.h.
Start is a range (bounds.pl) and Bytes a polynomial. A stride is
stride(Polynomial, Range, Level), with the Level -1 for anything but an index.
Limits are ranges that each hold all of its offsets.
*/

%!  use_offset(+Scene:dict, +Part:dict, +Use:compound, -Offset) is det.
%
%   Offset is offset(Polynomial, Conditions), from the start of Part, or `unknown`.
use_offset(Scene, Part, use(_, _, Pointer, _, Target), Offset) :-
    _{root: Root, begin: Begin} :< Part,
    Less is -Begin,
    (   (   offset_in(Scene, Pointer, Root, InRoot, Conditions)
        ;   Target = at(_, Fixed, _),
            Scene.symbols \= [slot(_, _)-_|_],
            constant(Fixed, InRoot),
            Conditions = []
        )
    ->  plus_number(InRoot, Less, Polynomial),
        Offset = offset(Polynomial, Conditions)
    ;   Offset = unknown
    ).

%!  part_walks(+Scene:dict, +Part:dict, +Offsets:list, +Apart:list(integer), -Walks) is det.
%
%   Offsets belong to the uses of Part, and Apart are the reads that meet no write. Walks is `unknown`, or
%   walks(List, Tests, Basis). Basis is `affine`, or `data` if a subscript is only known to be bounded.
part_walks(Scene, Part, Offsets, Apart, Walks) :-
    (   maplist(family(Scene, Apart), Part.uses, Offsets, Pairs),
        msort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Families),
        outer_element_size(Scene, Part, Offsets, Size),
        ( block(Scene, _, block(_, _, _, _, _, fail(_, _))) -> MayFail = true ; MayFail = false ),
        maplist(family_walks(Scene, Size, MayFail), Families, Lists, TestLists, Bases)
    ->  maplist(set_of, [Lists, TestLists], [List, Tests]),
        ( memberchk(data, Bases) -> Basis = data ; Basis = affine ),
        Walks = walks(List, Tests, Basis)
    ;   Walks = unknown
    ).

set_of(Lists, Set) :-
    append(Lists, All),
    sort(All, Set).

% Uses of one family differ by constants.
family(Scene, Apart, use(Id, Kind, Pointer, Length, _), offset(Polynomial, Own),
       family(Touch, Block, Rest, Bytes, IsOnly)-(Number-Conditions)) :-
    (   Kind \== read
    ->  Touch = writes
    ;   memberchk(Id, Apart)
    ->  Touch = reads_apart
    ;   Touch = reads
    ),
    block_of(Scene, Id, Block),
    constant_term(Polynomial, Number, Rest),
    integer_form(Scene, Length, either, Bytes, More),
    is_invariant(Bytes),
    append([Own, More], Conditions),
    ( real_targets(Scene, Pointer, [_]) -> IsOnly = true ; IsOnly = false ).

% Size is that of an element which holds arrays, and whose subscripts stay in it; or else 1.
outer_element_size(Scene, Part, Offsets, Size) :-
    root_type(Scene, Part.root, Type),
    leaf_at(Type, Part.begin, leaf(_, _, Leaf)),
    (   Part.shape == array,
        type_shape(Leaf, array(Element, _)),
        type_size(Element, Size),
        integer(Size),
        once(( type_within(Element, Inner), type_shape(Inner, array(_, _)) )),
        \+ is_seen_as_flat(Scene, Part, Offsets, Element, Size)
    ->  true
    ;   Size = 1
    ).

% Programs run through complex numbers, and through rows, with a pointer to the first number.
is_seen_as_flat(Scene, Part, Offsets, Element, Size) :-
    (   type_shape(Element, record('std::complex', _, _, _))
    ;   type_shape(Element, array(_, _)),
        member(offset(Offset, _), Offsets),
        has_symbol(Offset, value(_)),
        \+ ( member(Term, Offset), Term = [_|_]-_, is_whole_elements(Size, Term) )
    ;   member(use(_, _, Pointer, _, _), Part.uses),
        subscript(Scene, Pointer, Index, Bytes),
        Bytes < Size,
        integer_form(Scene, Index, either, Polynomial, _),
        member([_|_]-Coefficient, Polynomial),
        Coefficient * Bytes mod Size =:= 0
    ).

subscript(Scene, Pointer, Index, Bytes) :-
    definition(Scene, Pointer, _, Operation),
    (   Operation = element(_, Index, Bytes)
    ;   ( Operation = element(Start, _, _) ; Operation = member(Start, _) ),
        subscript(Scene, Start, Index, Bytes)
    ).

family_walks(Scene, Size, MayFail, family(Touch, Block, Rest, Bytes, IsOnly)-Members, Walks, Tests, Basis) :-
    findall(Number, member(Number-_, Members), Numbers0),
    sort(Numbers0, Numbers),
    findall(Own, member(_-Own, Members), Lists),
    set_of(Lists, Conditions),
    (   MayFail-IsOnly == false-true,
        sure_symbols(Scene, Block, Symbols)
    ->  Sure = sure(Symbols)
    ;   Sure = unsure
    ),
    (   strides(Scene, Block, Rest, Sure, Start, Strides, IsSure, Named),
        tests_of(Scene, Block, Named, Conditions, Tests)
    ->  runs(Numbers, Bytes, Runs),
        guarded_limits(Scene, Block, Rest, Limits),
        ( has_symbol(Rest, value(_)) -> Basis = data ; Basis = affine )
    ;   % A subscript within an element stays there.
        Size > 1,
        partition(is_whole_elements(Size), Rest, Outer, [_|_]),
        strides(Scene, Block, Outer, unsure, Start, Strides, IsSure, Named),
        include(is_about(Outer), Conditions, Kept),
        tests_of(Scene, Block, Named, Kept, Tests),
        findall(First-[[]-Size], ( member(Number, Numbers), element_of(Number, Size, First) ), Runs),
        guarded_limits(Scene, Block, Outer, Limits),
        ( has_symbol(Outer, value(_)) -> Basis = data ; Basis = affine )
    ),
    findall(walk(Touch, IsSure, From, Length, Strides, Halves),
            ( member(Number-Length, Runs), shifted(Start, Number, From), maplist(shifted_limit(Number), Limits, Halves) ),
            Walks).

shifted_limit(Number, Side-Limit, Half) :-
    plus_number(Limit, Number, Moved),
    Half =.. [Side, point(Moved)].

is_whole_elements(Size, _-Coefficient) :-
    Coefficient mod Size =:= 0.

is_about(Polynomial, fits(Tested, _, _)) :-
    forall(has_symbol(Tested, Symbol), has_symbol(Polynomial, Symbol)).

% The constant of `a[i].v[k - 1]` may lie just before the element.
element_of(Number, Size, First) :-
    (   First is Number div Size * Size
    ;   Number < 0,
        First is (Number div Size + 1) * Size
    ).

% Neighbours make one run, and many runs one hull.
runs(Numbers, Bytes, Runs) :-
    (   constant(Length, Bytes),
        foldl(extend_run(Length), Numbers, [], Found),
        (   Found = [_, _, _, _, _, _, _, _, _|_]
        ->  min_list(Numbers, Lowest),
            max_list(Numbers, Highest),
            Whole is Highest + Length - Lowest,
            Runs = [Lowest-[[]-Whole]]
        ;   findall(First-[[]-Size], ( member(First-End, Found), Size is End - First, Size > 0 ), Runs)
        )
    ->  true
    ;   findall(Number-Bytes, member(Number, Numbers), Runs)
    ).

extend_run(Length, Number, Runs0, [First-End|Others]) :-
    End is Number + Length,
    ( Runs0 = [First-Last|Others], Number =< Last -> true ; First-Others = Number-Runs0 ).

shifted(Start, Number, From) :-
    (   Start = point(Polynomial)
    ->  plus_number(Polynomial, Number, Moved),
        From = point(Moved)
    ;   constant(Number, Added),
        From = sum(Start, point(Added))
    ).

% A symbol that only guards the access has a stride of 0: where its range is empty, nothing is touched.
strides(Scene, Block, Polynomial, Sure, Start, Strides, IsSure, Named) :-
    ( Sure = sure(Guarding) -> true ; Guarding = [] ),
    findall(Symbol, ( has_symbol(Polynomial, Symbol), Symbol \= input(_) ; member(Symbol, Guarding) ), Found),
    sort(Found, Symbols),
    foldl(stride(Scene, Block), Symbols, Polynomial-Strides-0, Rest-[]-Count),
    range_of(Scene, Block, Rest, Start),
    findall([Symbol]-1, member(Symbol, Symbols), Named),
    (   Sure \== unsure,
        length(Symbols, Count),
        forall(member(Symbol, Symbols), ( Symbol = index(_) ; memberchk(Symbol, Guarding) ))
    ->  IsSure = true
    ;   IsSure = false
    ).

stride(Scene, Block, Symbol, Polynomial-Strides-Count0, Rest-Others-Count) :-
    (   Count0 < 8,
        linear_in(Symbol, Polynomial, Coefficient, Without),
        is_invariant(Coefficient)
    ->  range_of(Scene, Block, [[Symbol]-1], Range),
        ( Symbol = index(Level) -> true ; Level = -1 ),
        Strides = [stride(Coefficient, Range, Level)|Others],
        Rest = Without,
        Count is Count0 + 1
    ;   Rest-Others-Count = Polynomial-Strides-Count0
    ).

%!  cover_walk(+Scene:dict, +Part:dict, +Level, -Walk:compound) is semidet.
%
%   Each iteration writes the bytes of Walk, which moves with Level unless that is `none`, and reads only what it has written.
cover_walk(Scene, Part, Level, walk(covers, true, Start, Bytes, Strides, [])) :-
    _{root: Root, begin: Begin, uses: Uses} :< Part,
    coverage(Scene, Root, Uses, Coverage),
    written_at_end(Coverage, Stretches),
    member(First-Last, Stretches),
    ( Level == none -> true ; has_symbol(First, index(Level)) ),
    \+ ( has_symbol(First, Symbol), memberchk(Symbol, [trip(_), value(_)]) ),
    difference(Last, First, Bytes),
    is_invariant(Bytes),
    !,
    forall(( member(Use, Uses), arg(2, Use, Kind), Kind \== write ), is_written_before(Coverage, Use)),
    Less is -Begin,
    plus_number(First, Less, Offset),
    get_dict(functions, Scene, [function(_, _, _, [block(Entry, _, _, _, _, _)|_], _)|_]),
    strides(Scene, Entry, Offset, sure([]), Start, Strides, true, _).
