:- module(gpupp_device_chains,
          [ chain_note/2,               % +Part, -Note
            product_cell/2,             % +Part, -Text
            has_product/2,              % +Scene, +Operand
            product_bytes/1             % -Bytes
          ]).
:- use_module(library(lists), [member/2]).

/** <module> The factors of a floating product, on the device

Beside each value vN of a chain (loop/chains.pl), the variable sN has its factors as a `gpupp_product`, which
cannot leave the range. Those of the variable itself lie in a _cell_ behind the iteration's copy.
*/

%!  product_bytes(-Bytes:integer) is det.
product_bytes(32).

%!  product_cell(+Part:dict, -Text) is det.
%
%   The cell is aligned as the copy's words are.
product_cell(Part, ['*(gpupp_product*)(', Part.base, ' + ', Offset, ')']) :-
    Offset is 16 - Part.begin mod 8.

%!  chain_note(+Part:dict, -Note:pair) is nondet.
chain_note(Part, Id-product(Note)) :-
    get_dict(chain, Part, Chain),
    member(Id-Link, Chain),
    product_cell(Part, Cell),
    ( memberchk(Link-Own, [load-load(Cell), store(Value)-store(Value, Cell)]) -> Note = Own ; Note = Link ).

%!  has_product(+Scene:dict, +Operand) is semidet.
has_product(Scene, Operand) :-
    integer(Operand),
    arg(Operand, Scene.notes, Notes),
    nonvar(Notes),
    memberchk(product(_), Notes).
