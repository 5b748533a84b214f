:- module(gpupp_strays,
          [ escapes/3,                  % +Scene, +Parts, -Escapes
            escape_text/3               % +Scene, +Place, -Text
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/places').
:- use_module(pointers, [target_part/3]).

/** <module> Where an iteration ends once it has read beyond a stated size

Such a read gives 0, and the iteration goes on, since a branch at each would be dear. It must end before the 0 does harm:
in a search that never gets past it, or in a subscript, a size or a divisor that nothing checks.
*/

%!  escapes(+Scene:dict, +Parts:list(dict), -Escapes) is det.
%
%   Escapes is `none` if nothing can stray. Otherwise it is a table of the values from which harm may come.
escapes(Scene, Parts, Escapes) :-
    (   member(Part, Parts),
        has_stated_size(Part)
    ->  new_table(Scene, values, Escapes),
        findall(Operand, ( instruction(Scene, _, _, Operation), trusted_operand(Operation, Scene, Operand) ), Trusted),
        mark_sources(Trusted, Scene, Escapes)
    ;   Escapes = none
    ).

has_stated_size(Part) :-
    get_dict(extent, Part, listed),
    Part.entry.size \== whole.

trusted_operand(element(Pointer, Index, _), Scene, Index) :-
    \+ is_plain_read(Scene, Index),
    \+ forall(part_behind(Scene, Pointer, Part), has_stated_size(Part)).
trusted_operand(binary(Operator, _, Divisor, _), _, Divisor) :-
    memberchk(Operator, [sdiv, udiv, srem, urem]).
trusted_operand(call(Callee, Arguments), _, Operand) :-
    Call = call(Callee, Arguments),
    once(( Callee = defined(_) ; heap_call(Call, _) ; memory_use(Call, void, _, _) )),
    member(Type-Operand, Arguments),
    Type \== ptr.

part_behind(Scene, Pointer, Part) :-
    real_targets(Scene, Pointer, Targets),
    member(Target, Targets),
    ( target_part(Scene, Target, Found) -> Part = Found ; Part = _{} ).

% As in `x[column[k]]`, where a stray read picks the first element.
is_plain_read(Scene, Operand) :-
    definition(Scene, Operand, _, Operation),
    (   Operation = cast(_, _, Narrow)
    ->  is_plain_read(Scene, Narrow)
    ;   Operation = load(Pointer, _),
        forall(part_behind(Scene, Pointer, Part), has_stated_size(Part))
    ).

mark_sources([], _, _).
mark_sources([Operand|Operands], Scene, Escapes) :-
    (   definition(Scene, Operand, _, Operation),
        arg(Operand, Escapes, Mark),
        var(Mark),
        arg(Operand, Scene.inputs, Input),
        ( var(Input) ; Input = one_of(_) )
    ->  (   ( Operation = load(_, _) ; Operation = call(defined(_), _) )
        ->  Mark-Rest = source-Operands
        ;   Mark = passed,
            findall(Used, operand(Operation, Used), Rest, Operands)
        )
    ;   Rest = Operands
    ),
    mark_sources(Rest, Scene, Escapes).

% A short loop ends anyway, and a second exit would keep it from being unrolled.
may_search(Scene, Header) :-
    loop(Scene, Header, loop(_, _, _, Trips, _, _)),
    \+ ( integer(Trips), Trips =< 256 ).

%!  escape_text(+Scene:dict, +Place:compound, -Text) is det.
%
%   Place is before(Block) or after(Instruction).
escape_text(Scene, Place, Text) :-
    get_dict(escapes, Scene, Escapes),
    (   Escapes \== none,
        ( Place = before(Block) -> may_search(Scene, Block) ; Place = after(Id), arg(Id, Escapes, Mark), Mark == source )
    ->  Text = '  if (gpupp_is_astray) goto gpupp_leave;\n'
    ;   Text = []
    ).
