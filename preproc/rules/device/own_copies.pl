:- module(gpupp_own_copies,
          [ own_copy/5,                 % +Scene, +Part, -Declaration, -Before, -After
            part_notes//2               % +Scene, +Part
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/symbolic', [type_bits/2]).
:- use_module('../loop/parts', [part_name/3]).
:- use_module(chains).
:- use_module(names).
:- use_module(operations).
:- use_module(pointers).
:- use_module(work_arrays).

/** <module> An iteration's own copy of a variable, on the device

loop/variables.pl has the roles, and host/variables.pl the other end of each parameter.
*/

%!  own_copy(+Scene:dict, +Part:dict, -Declaration, -Before, -After) is det.
%
%   Before fills the copy, and After hands on what the iteration has left in it.
own_copy(Scene, Part, [Declaration, '\n'], ['  ', Before, '\n'], [' ', After, '\n']) :-
    _{role: Role, base: Base, begin: Begin, end: End} :< Part,
    ( Role == shared -> Size = Scene.heap_bytes ; Size is End - Begin ),
    Pad is Begin mod 8,
    ( get_dict(tracked, Part, Grain) -> Flags is Size // Grain ; Flags = 0 ),
    ( get_dict(chain, Part, _) -> product_bytes(Cell), Words is 2 + Cell // 8 ; Words is (Pad + Size + Flags) // 8 + 1 ),
    Bytes is 8 * Words,
    Declaration = [ '  gpupp_i64 ', Base, '_words[', Words, ']; char* const ', Base, ' = (char*)', Base, '_words + ', Pad, ';',
                    need(private(Base, Bytes)) ],
    ( get_dict(type, Part, Type) -> Own = ['*(gpupp_', Type, '*)', Base] ; Own = none ),
    once(ends(Role, copy(Scene, Part, Size, Own), Before, After)).

ends(copy, Copy, [Filling, Counters], []) :-
    Copy = copy(Scene, Part, _, _),
    variable(Copy, value, Value),
    bytes_copied(Copy, Part.base, [Value, '.bytes'], Filling),
    findall([' *(gpupp_', Type, '*)(', Part.base, ' + ', Within, ') = ', Index, ';'],
            ( member(value(Part.root, Offset, Type)-index(_), Scene.symbols),
              Offset >= Part.begin,
              Offset < Part.end,
              Within is Offset - Part.begin,
              needed(Scene, value(Part.root, Offset, Type), Index)
            ),
            Counters).
ends(shared, copy(Scene, Part, _, _), Before, After) :-
    work_copy(Scene, Part, Before, After).
ends(scratch(unused), copy(_, Part, Size, _), Before, []) :-
    (   get_dict(tracked, Part, Grain)
    ->  Before = ['for (int k = 0; k <= ', Size, ' / ', Grain, '; ++k) ', Part.base, '[', Size, ' + k] = 0;']
    ;   Before = []
    ).
ends(scratch(kept), Copy, [IsLast, In], [IsLast, Out]) :-
    Copy = copy(Scene, Part, _, _),
    needed(Scene, last, Last),
    IsLast = ['if (gpupp_item == ', Last, ') '],
    variable(Copy, kept, Kept),
    bytes_copied(Copy, Part.base, [Kept, '->bytes'], In),
    bytes_copied(Copy, [Kept, '->bytes'], Part.base, Out).
ends(latest, Copy, [Flag, ' = 0;'], ['if (', Flag, ') { ', When, ' = gpupp_item; ', Out, ' }']) :-
    Copy = copy(_, Part, _, _),
    flag(Part, Flag),
    variable(Copy, when, When),
    ends(folded, Copy, _, Out).
ends(partner(_, _, last), Copy, [Flag, ' = 0; ', In], ['if (', Flag, ') ', When, ' = gpupp_item; ', Out]) :-
    Copy = copy(_, Part, _, _),
    flag(Part, Flag),
    variable(Copy, when, When),
    ends(folded, Copy, In, Out).
ends(latch(Final), Copy, [Bits, ' = ', Earlier, ';'], [Result, ' = ', Bits, ' == ', Value, ' ? 2 : ', Bits, ' != ', Start, ';']) :-
    Copy = copy(Scene, Part, _, _),
    type_bits(Part.type, Width),
    atom_concat(i, Width, Type),
    Bits = ['*(gpupp_', Type, '*)', Part.base],
    arg(2, Final, Number),
    ( Number >= 1 << (Width - 1) -> Constant is Number - (1 << Width) ; Constant = Number ),
    value_text(Scene, int(Type, Constant), Value),
    variable(Copy, earlier, Earlier),
    Start = ['(gpupp_', Type, ')', Earlier],
    variable(Copy, result, Result).
ends(extreme(Extreme), Copy, [Own, ' = ', Earlier, '; ', Flag, ' = 0;'], ['if (', Flag, ') ', Result, ' = ', Own, ';']) :-
    Extreme.gives_up == true,
    Copy = copy(_, Part, _, Own),
    flag(Part, Flag),
    variable(Copy, earlier, Earlier),
    variable(Copy, result, Result).
ends(product, Copy, [Own, ' = 1; ', Cell, ' = ', Result, ';'], [Result, ' = ', Cell, ';']) :-
    Copy = copy(_, Part, _, Own),
    product_cell(Part, Cell),
    variable(Copy, result, Result).
ends(factor(Side), Copy, [Own, ' = ', Start, ';', In], ['*', Result, ' = ', Own, ';', Out]) :-
    Copy = copy(_, Part, _, Own),
    memberchk(Side-Start, [real-1, imaginary-0]),
    variable(Copy, result, Result),
    (   get_dict(chain, Part, _)
    ->  product_cell(Part, Cell),
        variable(Copy, moduli, Moduli),
        memberchk(Part.type-Least, [f32-'FLT_MIN_EXP', f64-'DBL_MIN_EXP']),
        In = [' ', Cell, ' = ', Moduli, ';'],
        Out = [' ', Moduli, ' = gpupp_product_noting_underflow(', Cell, ', ', Least, ');']
    ;   In-Out = []-[]
    ).
ends(_, Copy, Before, After) :-
    Copy = copy(_, Part, _, Own),
    variable(Copy, result, Result),
    (   Own == none
    ->  bytes_copied(Copy, Part.base, [Result, '.bytes'], Before),
        bytes_copied(Copy, [Result, '.bytes'], Part.base, After)
    ;   Before-After = [Own, ' = ', Result, ';']-[Result, ' = ', Own, ';']
    ).

variable(copy(Scene, Part, _, _), Suffix, Name) :-
    part_variable(Scene, Part, Suffix, Name).

% The byte after the copy tells whether the iteration has assigned it.
flag(Part, [Part.base, '[', Size, ']']) :-
    Size is Part.end - Part.begin.

bytes_copied(copy(_, _, Size, _), To, From, ['{', Unroll, 'for (int k = 0; k < ', Size, '; ++k) ', To, '[k] = ', From, '[k]; }']) :-
    ( Size =< 128 -> Unroll = '\n#pragma unroll\n  ' ; Unroll = ' ' ).

%!  part_notes(+Scene:dict, +Part:dict)// is det.
%
%   The list has Id-Note for the instructions that Part's role adds something to.
part_notes(Scene, Part) -->
    { findall(Note, part_note(Scene, Part, Part.role, Note), Notes) },
    foldl(item, Notes).

item(Item) --> [Item].

part_note(_, Part, _, Note) :-
    chain_note(Part, Note).
part_note(_, Part, shared, Note) :-
    ( member(Id, Part.apart), Note = Id-apart ; member(Note, Part.updates) ).
part_note(_, Part, Role, Id-sets(Flag)) :-
    ( Role == latest ; Role = partner(_, _, last) ; Role = extreme(Extreme), Extreme.gives_up == true ),
    member(use(Id, write, _, _, _), Part.uses),
    flag(Part, Flag).
part_note(Scene, Part, scratch(unused), Id-tracked(Kind, Pointer-Length, flags(Part.base, Size, Grain), Name)) :-
    get_dict(tracked, Part, Grain),
    Size is Part.end - Part.begin,
    part_name(Scene, Part, Name),
    member(use(Id, Kind, Pointer, Length, _), Part.uses).
part_note(_, _, extreme(Extreme), Id-no_wrap) :-
    member(no_wrap(Id), Extreme.assumes).
part_note(Scene, Part, extreme(Extreme), Id-no_nan(Name)) :-
    once(( member(offer(_, _, _, Notes), Extreme.offers), memberchk(takes_nan, Notes) )),
    member(use(Id, write, _, _, _), Part.uses),
    part_name(Scene, Part, Name).
