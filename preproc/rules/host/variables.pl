:- module(gpupp_host_variables,
          [ variable_glue/3,            % +Scene, +Part, -Glue
            needs_order/2               % +Scene, +Part
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/symbolic', [type_bits/2]).
:- use_module('../device/chains', [product_bytes/1]).
:- use_module('../device/names').
:- use_module('../loop/chains', [has_several_factors/2]).
:- use_module('../loop/parts', [part_name/3]).
:- use_module('../syntax/words', [quoted/2]).
:- use_module(addresses).

/** <module> The host's side of a variable of which each iteration has a copy

loop/variables.pl has the roles, and device/own_copies.pl the other end of each parameter.
*/

%!  variable_glue(+Scene:dict, +Part:dict, -Glue:list) is det.
%
%   Glue has, each with a text as the items of joined/3,
%
%     - before(Statement), parameter(Declaration, Argument), and after(Statement) for a call that folded
%     - for a host thread's copy: put(Value) before the body and take(Type, Variable) after it,
%       then finish(Statement); or `kept`, if the last item works on the real value
variable_glue(Scene, Part, Glue) :-
    _{role: Role, root: Root, begin: Begin, end: End} :< Part,
    Size is End - Begin,
    ( get_dict(type, Part, Own) -> number_type(Scene, Root, Begin, Own, Type) ; scalar_name(blob, Size, Type) ),
    address_text(Scene, Root, Begin, Address),
    part_name(Scene, Part, Name),
    quoted(Name, Literal),
    part_variable(Scene, Part, result, Result),
    once(glue(Role, variable(Scene, Part, Type, Address, Literal, Result), Glue)).

glue(copy, variable(Scene, Part, _, _, _, _), [value(Type, Value, Part.root, Part.begin)]) :-
    Size is Part.end - Part.begin,
    scalar_name(blob, Size, Type),
    part_variable(Scene, Part, value, Value).
glue(scratch(unused), variable(Scene, Part, Type, Address, _, _), Glue) :-
    part_variable(Scene, Part, restorer, Name),
    ( get_dict(is_restored, Part, true) -> Glue = [before("const gpupp_glue::Restorer<~w> ~w(~w);"-[Type, Name, Address])] ; Glue = [] ).
glue(scratch(kept), variable(Scene, Part, Type, Address, Literal, _),
     [parameter("_named(~w) _global(1) ~w* ~w"-[Literal, Type, Kept], "reinterpret_cast<~w*>(~w)"-[Type, Address]), kept(Type, Kept)]) :-
    part_variable(Scene, Part, kept, Kept).
glue(latest, Variable, [before("long ~w = -1;"-[When]), parameter("_fold(max) long& ~w"-[When], When)|Glue]) :-
    Variable = variable(Scene, Part, _, _, _, _),
    part_variable(Scene, Part, when, When),
    folded("at_first ~w"-[When], Variable, Glue).
glue(latch(Final), variable(Scene, Part, Own, Address, Literal, Result), Glue) :-
    type_bits(Part.type, Bits),
    Size is Bits // 8,
    scalar_name(int(unsigned), Size, Type),
    arg(2, Final, Number),
    Value is Number mod (1 << Bits),
    part_variable(Scene, Part, earlier, Earlier),
    part_variable(Scene, Part, left, Left),
    findall(before("gpupp_glue::check_is_bit(gpupp_site, ~w, gpupp_glue::peek_current<~w>(~w));"-[Literal, Own, Address]),
            get_dict(must_be_bit, Part, true),
            Checks),
    Glue = [ before("const auto ~w = gpupp_glue::peek_current<~w>(~w); int ~w = 0;"-[Earlier, Type, Address, Result]),
             parameter("~w ~w"-[Type, Earlier], Earlier),
             parameter("_named(~w) _fold(max) int& ~w"-[Literal, Result], Result),
             put(Earlier),
             take(Type, "const auto ~w"-[Left]),
             finish("~w = ~w == ~wUL ? 2 : ~w != ~w;"-[Result, Left, Value, Left, Earlier]),
             after("if (~w > 0) gpupp_glue::poke_if_changed(~w, static_cast<~w>(~w == 2 ? ~wUL : 1));"-[Result, Address, Type, Result, Value])
           | Checks
           ].
glue(product, variable(Scene, Part, Type, Address, Literal, Result), Glue) :-
    part_variable(Scene, Part, left, Left),
    product_fold(Literal, Result, Fold),
    Glue = [ put("~w{1}"-[Type]),
             take(Type, "const auto ~w"-[Left]),
             finish("gpupp_glue::set_factor(~w, ~w);"-[Result, Left]),
             after("gpupp_glue::multiply_by_product<~w>(gpupp_site, ~w, ~w, ~w);"-[Type, Literal, Address, Result])
           | Fold
           ].
glue(factor(Side), variable(Scene, Part, Type, Address, Literal, Result), Glue) :-
    part_variable(Scene, Part, factors, Factors),
    (   Side == real
    ->  part_variable(Scene, _{root: Part.root, begin: Part.end}, factors, Others),
        (   get_dict(chain, Part, _)
        ->  part_variable(Scene, Part, moduli, Moduli),
            product_fold(Literal, Moduli, Fold),
            Rest = ", &~w"-[Moduli]
        ;   Fold-Rest = []-''
        ),
        Own = [ put("~w{1}"-[Type]),
                after("~w.multiply_with(~w, gpupp_site, ~w, ~w~w);"-[Factors, Others, Literal, Address, Rest])
              | Fold
              ]
    ;   Own = [put("~w{0}"-[Type])]
    ),
    Glue = [ before("const gpupp_glue::FactorParts<~w> ~w(gpupp_items);"-[Type, Factors]),
             parameter("_named(~w) _local(1) _overwrites ~w* ~w"-[Literal, Type, Result], "~w.first_part()"-[Factors]),
             take(Type, "*~w"-[Result])
           | Own
           ].
glue(fold(Operator), Variable, Glue) :-
    folded(Operator, Variable, Glue).
glue(partner(Root, Offset, Ties), Variable, Glue) :-
    Variable = variable(Scene, Part, _, _, _, _),
    part_variable(Scene, _{root: Root, begin: Offset}, result, Leader),
    folded("at_~w ~w"-[Ties, Leader], Variable, Folded),
    part_variable(Scene, Part, when, When),
    % An item may win a tie and leave every value as it found it.
    (   Ties == last
    ->  Glue = [ before("long ~w = -1;"-[When]),
                 parameter("_overwrites _fold(at_last ~w) long& ~w"-[Leader, When], When)
               | Folded
               ]
    ;   Glue = Folded
    ).
glue(extreme(Extreme), Variable, Glue) :-
    Variable = variable(Scene, Part, Type, _, Literal, Result),
    folded(Extreme.operator, Variable, Folded),
    findall(Item,
            (   member(Plain, Folded),
                (   Plain = parameter(Declaration, Argument), keeps_last_zero(Extreme, Type)
                ->  Item = parameter("_overwrites ~w"-[Declaration], Argument)
                ;   Item = Plain
                )
            ;   Extreme.gives_up == true,
                part_variable(Scene, Part, earlier, Earlier),
                (   Item = parameter("~w ~w"-[Type, Earlier], Result)
                ;   Extreme.ties == first, Item = put(Earlier)
                )
            ;   takes_nan(Extreme),
                Item = finish("gpupp_glue::check_no_nan(gpupp_site, ~w, ~w);"-[Literal, Result])
            ),
            Glue).

folded(Operator, variable(_, _, Type, Address, Literal, Result), Glue) :-
    Glue = [ before("auto ~w = gpupp_glue::peek_current<~w>(~w);"-[Result, Type, Address]),
             parameter("_named(~w) _fold(~w) ~w& ~w"-[Literal, Operator, Type, Result], Result),
             put(Result),
             take(Type, Result),
             after("gpupp_glue::poke_if_changed(~w, ~w);"-[Address, Result])
           ].

product_fold(Literal, Name, [ before("auto ~w = gpupp_glue::empty_product();"-[Name]),
                              parameter("_named(~w) _fold(*) ~w& ~w"-[Literal, Blob, Name], Name) ]) :-
    product_bytes(Bytes),
    scalar_name(blob, Bytes, Blob).

% Only 0 and -0 tie and yet differ. A partner brings its own rule for ties.
keeps_last_zero(Extreme, Type) :-
    memberchk(Type, [float, double]),
    _{ties: last, gives_up: false, effects: []} :< Extreme.

takes_nan(Extreme) :-
    member(offer(_, _, _, Notes), Extreme.offers),
    memberchk(takes_nan, Notes),
    !.

%!  needs_order(+Scene:dict, +Part:dict) is semidet.
%
%   The device watches what happens to Part in the middle of an iteration. The host's body is the user's, so it cannot.
needs_order(Scene, Part) :-
    (   ( Part.role == latest ; Part.role = partner(_, _, last) ; get_dict(tracked, Part, _) )
    ->  true
    ;   get_dict(chain, Part, Chain)
    ->  ( memberchk(_-cast(_), Chain) -> true ; has_several_factors(Scene, Chain) )
    ;   Part.role = extreme(Extreme),
        (   memberchk(no_wrap(_), Extreme.assumes)
        ->  true
        ;   takes_nan(Extreme),
            \+ ( Extreme.offers = [offer(Id, _, _, _)], block_of(Scene, Id, Block), loop_of(Scene, Block, 0),
                 is_in_iteration(Scene, Block) )
        )
    ).
