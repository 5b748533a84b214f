:- module(gpupp_loop_analysis,
          [ body_tree/5,                % +Statements, +Parameters, +Setting, -Scope, -Tree
            with_effects/4,             % +Accesses, +Setting, +Parameter0, -Parameter
            analyse/7                   % +Tree, +Scope, +Header, +Setting, +Parameters0, -Parameters, -Assumed
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, include/3, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(library(gpupp), [source_error/3]).
:- use_module(arrays).
:- use_module(common).
:- use_module(counter).
:- use_module(flow).
:- use_module(meaning, [resolve_value/3]).
:- use_module(parameters).
:- use_module(polynomial).
:- use_module(reductions).
:- use_module(resolve).
:- use_module(values).

/** <module> Runs the analyses of one loop, and notes what they find in its parameters

Setting has `known`, `common`, the template's `constants`, the names that the
header `changes`, and those that it has `refreshed` for each iteration.
*/

%!  body_tree(+Statements:list, +Parameters:list(dict), +Setting:dict, -Scope:dict, -Tree) is det.
%
%   Statements has Common-Body for the device and, if that differs, for the host.
body_tree(Statements, Parameters, Setting, Scope, Tree) :-
    loop_scope(Parameters, Setting.constants, Setting.common, Scope),
    maplist(side_tree(Scope), Statements, Trees),
    (   Trees = [Device, Host]
    ->  Tree = if(opaque, Device, Host)
    ;   Trees = [Tree]
    ).

side_tree(Scope, Common-Statement, Tree) :-
    resolve_statement(Statement, Scope.put(common, Common), Tree).

%!  with_effects(+Accesses:list, +Setting:dict, +Parameter0:dict, -Parameter:dict) is det.
%
%   Adds `class` and `changed_at`, a location or `none`, and completes the
%   device's `effects` with what only the host's body does.
with_effects(Accesses, Setting, Parameter0, Parameter) :-
    Root = parameter(Parameter0.name),
    type_class(Parameter0.type, Setting.common, Class),
    findall(Effect,
            ( member(access(Kind, Root, _), Accesses), seen_effect(Kind, Setting.sides, Parameter0, Effect) ),
            Seen),
    sort(Seen, Sorted),
    ord_union(Parameter0.effects, Sorted, Effects),
    (   \+ memberchk(write, Effects),
        \+ memberchk(atomic, Effects)
    ->  At = none
    ;   member(Kinds, [[write, update], [borrow, escape, read]]),
        member(access(Kind, Root, At), Accesses),
        memberchk(Kind, Kinds)
    ->  true
    ;   At = Parameter0.at
    ),
    Parameter = Parameter0.put(_{class: Class, effects: Effects, changed_at: At}),
    check_writable(Parameter).

% The device's effects are exact for what is out of sight here, unless the host runs other code.
seen_effect(Kind, Sides, Parameter, Effect) :-
    (   Kind == write
    ->  Effect = write
    ;   Kind == update
    ->  member(Effect, [read, write])
    ;   Sides == different
    ->  ( Effect = read ; Kind \== read, Parameter.const == false, Effect = write )
    ).

check_writable(Parameter) :-
    Name = Parameter.name,
    (   Parameter.const == true,
        Parameter.changed_at \== none
    ->  source_error(Parameter.changed_at, "the body writes '~w', which is declared const"-[Name],
                     [note(Parameter.at, "remove 'const' here")])
    ;   get_dict(unmarked, Parameter, true),
        Parameter.changed_at \== none
    ->  source_error(Parameter.changed_at, "the body writes the array '~w', which is listed as a value"-[Name],
                     [ note(Parameter.at, "write '_global' before it, if each iteration has elements of its own"),
                       "an array for an iteration's own use can be declared in the body"
                     ])
    ;   Parameter.class == boolean,
        member(Operator, [+, *]),
        Parameter.kind == reduction(Operator)
    ->  source_error(Parameter.at, "a bool cannot be a reduction(~w)"-[Operator], ["use '||' or '&&', or an int"])
    ;   true
    ).

%!  analyse(+Tree, +Scope:dict, +Header, +Setting:dict, +Parameters0:list(dict), -Parameters:list(dict),
%!          -Assumed:list(pair)) is det.
%
%   Reports what would make the iterations depend on each other. Each of
%   Parameters gets its `claims`: `input` for a value that is one, `prunes` for a
%   reduction that may start from its earlier value, `not_integer` for one that
%   takes fractions, sets(Number) for a flag, ties(Which) for a partner, and for
%   an array those of arrays.pl and `not_negative`.
%   Assumed has Name-Number for the constants that these rest on.
analyse(Tree, Scope, Header, Setting, Parameters0, Parameters, Assumed) :-
    foldl(value_keys, Parameters0, Keys, []),
    known_values(Tree, Keys, Values),
    Known = Setting.put(_{scope: Scope, values: Values, header: Header, parameters: Parameters0}),
    include(is_array, Parameters0, Arrays),
    maplist(array_shape(Known), Arrays, Shapes),
    findall(Name-Extents, member(shape(Name, _, Extents, _), Shapes), AllExtents),
    indexes(Known, Indexes, NestAssumed),
    foldl(index_range, Indexes, [], Ranges),
    findall(parameter(Name), has_own_assignment(Known, Name), Uncertain),
    flow(Tree, _{values: Values, extents: AllExtents, ranges: Ranges, uncertain: Uncertain}, Uses, AtEnd),
    check_values(Tree, Uses, AtEnd, Known),
    reduction_findings(Tree, Known, Findings),
    Found = Known.put(_{uses: Uses, at_end: AtEnd, shapes: Shapes, indexes: Indexes, findings: Findings,
                        nest: NestAssumed}),
    foldl(with_claims(Found), Parameters0, Parameters, Unsorted, []),
    sort(Unsorted, Assumed).

has_own_assignment(Known, Name) :-
    declarations_of(operator(=), Known.common, [_|_]),
    member(Parameter, Known.parameters),
    _{name: Name, class: Class} :< Parameter,
    memberchk(Class, [record(_), other(_)]).

value_keys(Parameter) -->
    { _{name: Name, kind: Kind, class: Class, changed_at: At} :< Parameter },
    (   { \+ memberchk(Kind, [value, index]) }
    ->  []
    ;   { At == none }
    ->  [Name-Class, unchanged(Name)-Class]
    ;   [Name-Class]
    ).

uses_of(Parameter, Uses, Own) :-
    include(is_use_of(Parameter.name), Uses, Own).

is_use_of(Name, use(_, Name, _, _, _)-_).

check_values(Tree, Uses, AtEnd, Known) :-
    findall(Parameter-Own,
            ( member(Parameter, Known.parameters),
              Parameter.kind == value,
              Parameter.changed_at \== none,
              \+ memberchk(Parameter.name, Known.refreshed),
              uses_of(Parameter, Uses, Own)
            ),
            Written),
    forall(member(Parameter-Own, Written), check_carried(Parameter, Tree, Own, Known)),
    forall(member(Parameter-Own, Written), check_lost_result(Parameter, Tree, Own, AtEnd, Known)).

reduction_findings(Tree, Known, Findings) :-
    Parameters = Known.parameters,
    findall(fold(Name, Operator, Class, Partners),
            ( member(Parameter, Parameters),
              _{name: Name, kind: reduction(Operator), class: Class} :< Parameter,
              names_where(Parameters, has_kind([at(Name)]), Partners)
            ),
            Folds),
    findall(Name-Class, ( member(Parameter, Parameters), _{name: Name, class: Class} :< Parameter ), Classes),
    names_where(Parameters, is_array, Arrays),
    names_where(Parameters, is_written, Written),
    names_where(Parameters, varies(Known.header), Varying),
    check_reductions(Tree, Folds,
                     _{common: Known.common, classes: Classes, arrays: Arrays, written: Written, varying: Varying},
                     Findings).

names_where(Parameters, Test, Names) :-
    findall(Name, ( member(Parameter, Parameters), call(Test, Parameter), get_dict(name, Parameter, Name) ), Names).

has_kind(Kinds, Parameter) :- memberchk(Parameter.kind, Kinds).

is_written(Parameter) :- Parameter.changed_at \== none.

varies(Header, Parameter) :-
    (   Header == captured
    ;   is_written(Parameter)
    ;   has_kind([index, local], Parameter)
    ),
    !.

% The sizes in the annotation are evaluated before the header, and by the compiler.
array_shape(Known, Array, shape(Array.name, Size, Extents, Assumed)) :-
    (   Array.kind \== local
    ->  Size-SizeAssumed = unknown-[]
    ;   Array.size == one
    ->  constant(1, Size),
        SizeAssumed = []
    ;   stated_polynomial(Known, Array.size, Size, SizeAssumed)
    ),
    maplist(stated_polynomial(Known), Array.rows, Extents, RowsAssumed),
    append([SizeAssumed|RowsAssumed], Assumed).

stated_polynomial(Known, Tokens, Polynomial, Assumed) :-
    (   tokens_polynomial(Known, Tokens, Found),
        foldl(assumption(Known), Tokens, Made, [])
    ->  Polynomial-Assumed = Found-Made
    ;   Polynomial-Assumed = unknown-[]
    ).

tokens_polynomial(Known, Tokens, Polynomial) :-
    soft_parse(expression, Tokens, Known.known, Expression),
    expression_polynomial(Known, Expression, Polynomial).

expression_polynomial(Known, Expression, Polynomial) :-
    resolve_value(Expression, Known.scope.put(calls, [header]), Tree),
    polynomial(Tree, Known.values, Polynomial).

assumption(Known, Token) -->
    { Token = t(Kind, Name, _, _),
      _{parameters: Parameters, constants: Constants, header: Header, changes: Changes} :< Known
    },
    (   { Kind \== name ; memberchk(Name, Constants) }
    ->  []
    ;   { parameter_named(Name, Parameters, _) }
    ->  { Header \== captured, \+ memberchk(Name, Changes) }
    ;   { tokens_polynomial(Known, [Token], Polynomial), constant(Number, Polynomial) },
        [Name-Number]
    ).

% Symbol-Range for each loop variable. Only the range of an inner one matters.
indexes(Known, Indexes, Assumed) :-
    (   Known.header = counted([Outer|Inner])
    ->  Name = Outer.name
    ;   Inner = [],
        ( Known.header = either(Counter) -> Name = Counter.name ; Name = gpupp_position )
    ),
    index_symbol(Known, Name, Symbol),
    foldl(inner_index(Known), Inner, InnerIndexes, Assumed, []),
    Indexes = [Symbol-unknown|InnerIndexes].

index_symbol(Known, Name, symbol(parameter(Name), Class)) :-
    parameter_named(Name, Known.parameters, Parameter),
    Class = Parameter.class.

inner_index(Known, Counter, Symbol-Range, Assumed, Tail) :-
    index_symbol(Known, Counter.name, Symbol),
    (   _{side: same, step: (+)-one, relation: Relation, bound: Bound, init: Init} :< Counter,
        memberchk(Relation-Beyond, [less-0, less_equal-1]),
        \+ ( Symbol = symbol(_, integer(Bits, _)), Bits < 32 ),
        once(append(_, [t(punct, =, _, _)|First], Init)),
        stated_polynomial(Known, First, Low, LowAssumed),
        stated_polynomial(Known, Bound, Last, HighAssumed),
        \+ memberchk(unknown, [Low, Last]),
        compares_as_written(range(Symbol, Low, Last, dense))
    ->  constant(Beyond, Extra),
        sum(Last, Extra, High),
        Range = range(Symbol, Low, High, dense),
        append([LowAssumed, HighAssumed], Made),
        append(Made, Tail, Assumed)
    ;   Range = unknown,
        Assumed = Tail
    ).

index_range(_-Range, Ranges0, Ranges) :-
    (   Range == unknown
    ->  Ranges = Ranges0
    ;   Ranges = [Range|Ranges0]
    ).

with_claims(Found, Parameter0, Parameter, Assumed, Tail) :-
    uses_of(Parameter0, Found.uses, Uses),
    Name = Parameter0.name,
    (   is_array(Parameter0)
    ->  memberchk(shape(Name, Size, Extents, ShapeAssumed), Found.shapes),
        array_claims(Parameter0, shape(Size, Extents), Found.indexes, Uses, Found.at_end, Parts),
        findall(Claim, other_claim(Found, Name, Parts, Claim), Others),
        append(Parts, Others, Claims),
        findall(Each,
                (   memberchk(overwrites, Claims), member(Each, ShapeAssumed)
                ;   memberchk(own(_, _), Claims), member(Each, Found.nest)
                ),
                Assumed, Tail)
    ;   findall(Claim, value_claim(Found, Parameter0, Uses, Claim), Claims),
        Assumed = Tail
    ),
    Parameter = Parameter0.put(claims, Claims).

other_claim(Found, Name, _, not_negative) :-
    memberchk(not_negative(Name), Found.findings).
other_claim(Found, Name, Parts, reaches(gpupp_position)) :-
    Found.header = elements(_, Name, _),
    \+ memberchk(reaches(_), Parts).

value_claim(Found, Parameter, Uses, input) :-
    Parameter.kind == value,
    (   Parameter.changed_at == none
    ->  ( Uses \== [] -> true ; Parameter.effects \== [] )
    ;   is_input(Parameter, Uses, Found)
    ).
value_claim(Found, Parameter, _, prunes) :-
    memberchk(prunes(Parameter.name), Found.findings),
    \+ memberchk(ties(Parameter.name, last), Found.findings).
value_claim(Found, Parameter, _, sets(Number)) :-
    memberchk(sets(Parameter.name, Number), Found.findings).
value_claim(Found, Parameter, _, not_integer) :-
    memberchk(not_integer(Parameter.name), Found.findings).
value_claim(Found, Parameter, _, ties(Ties)) :-
    Parameter.kind = at(Partner),
    (   Parameter.changed_at == none
    ->  Ties = first                    % `last` tells the runtime that each winner assigns it.
    ;   memberchk(ties(Partner, Ties), Found.findings)
    ).
