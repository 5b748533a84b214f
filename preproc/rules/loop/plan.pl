:- module(gpupp_loop_plan,
          [ plan_loop/3                 % +Construct, +Blocks, -Plan
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, member/2, subtract/3]).
:- use_module(library(gpupp)).
:- use_module('../c/macros', [expand_macros/2]).
:- use_module('../c/parser', [parse_expression/3]).
:- use_module('../device/device').
:- use_module(analysis).
:- use_module(common).
:- use_module(effects, [accesses/2, changed_in/2]).
:- use_module(header).
:- use_module(interference).
:- use_module(jumps).
:- use_module(parameters).
:- use_module(templates).
:- use_module(words, [text_tokens/3]).

/** <module> From a gpu loop's parts to all that its translation needs
*/

%!  plan_loop(+Construct:dict, +Blocks:list, -Plan:dict) is det.
%
%   Checks the loop, given the Blocks of plan_blocks/1. Plan is Construct
%   (annotation.pl) with these keys changed or added:
%
%     - header (header.pl), and its `checks` (interference.pl)
%     - parameters, in the procedure's order, with `effects`, `device_name` and `claims`
%     - assumed (analysis.pl), and `known`, for the parser
%     - code: what the device runs, from translate_loop/5
plan_loop(Construct, Blocks, Plan) :-
    _{levels: Levels, body: Span} :< Construct,
    shared_code(Blocks, Unit, Commons),
    Levels = [level(_, _, At)|_],
    template_parameters(At, Types, NotTypes),
    findall(type(Type), member(Type, Types), Local),
    unit_names(Unit, Shared),
    append(Local, Shared, Known),
    read_parameters(Construct.parameters, Known, Written),
    Commons = [Common|_],
    maplist(with_hidden_rows(Common), Written, Listed),
    outside_types(Listed, Common, Types, ParameterTypes),
    subtract(NotTypes, ParameterTypes, Constants),      % `template <Concept T>` looks like a constant.
    findall(type(Type), member(Type, ParameterTypes), BodyKnown),
    sides(Unit, Commons, Span, BodyKnown, Body, Statements),
    forall(member(_-Statement, Statements), check_jumps(Statement)),
    header_names(Levels, Changes),
    refreshed_values(Levels, Known, Refreshed),
    ( Statements = [_] -> Sides = same ; Sides = different ),
    Setting = _{known: Known, common: Common, constants: Constants, changes: Changes, refreshed: Refreshed,
                sides: Sides},
    resolved(Levels, Statements, Listed, Setting, Header, Declared, Scope, Tree),
    outside_types(Declared, Common, Types, AllTypes),
    maplist(device_parameter(Known), Declared, DeviceParameters),
    translate_loop(Unit, DeviceParameters, Body, [types(AllTypes), constants(Constants)], Code),
    accesses(Tree, Accesses),
    maplist(translated(Code, Accesses, Setting), Declared, Translated),
    check_header(Header, Levels, Translated, Refreshed),
    analyse(Tree, Scope, Header, Setting, Translated, Parameters, Assumed),
    header_checks(Header, Levels, Known, Parameters, Checks),
    Plan = Construct.put(_{header: Header, checks: Checks, parameters: Parameters, assumed: Assumed,
                           known: Known, code: Code}).

% Commons has the device's view and, if __GPU__ may make it differ, the host's.
% All loops share one copy, so that the time stays linear in their number.
shared_code(Blocks, Unit, Commons) :-
    (   nb_current(gpupp_loop_shared_code, Blocks-Unit-Commons)
    ->  true
    ;   common_unit(Blocks, Unit),
        (   member(block(Kind, Span), Blocks),
            ( Kind == gpu ; asks_for_side(Span) )
        ->  Views = [device, host]
        ;   Views = [device]
        ),
        maplist(view_index(Unit), Views, Commons),
        nb_setval(gpupp_loop_shared_code, Blocks-Unit-Commons)
    ).

view_index(Unit, View, Common) :-
    unit_declarations(Unit, View, Declarations),
    common_index(Declarations, Common).

asks_for_side(Span) :-
    source_text(Span, Text),
    sub_string(Text, _, _, _, "__GPU__"),
    !.

% Host-only code that the grammar does not know is left out of the analysis.
sides(Unit, [Common|Others], Span, Known, Body, [Common-Statement|Host]) :-
    loop_body(Unit, device, Span, Known, Body),
    body_statement(Body, Statement),
    (   ( Others = [HostCommon] ; asks_for_side(Span), HostCommon = Common ),
        catch(loop_body(Unit, host, Span, Known, HostBody), source_error(_, _, _), fail)
    ->  body_statement(HostBody, HostStatement),
        Host = [HostCommon-HostStatement]
    ;   Host = []
    ).

% A parameter's type that no common block declares is the compiler's to name.
outside_types(Parameters, Common, Types0, Types) :-
    findall(Name,
            ( member(Parameter, Parameters),
              get_dict(type, Parameter, named(Name, At)),
              atom(Name),
              declarations_of(Name, Common, Declarations),
              exclude(==(template_parameter), Declarations, []),
              type_class(named(Name, At), Common, other(_))
            ),
            Names, Types0),
    sort(Names, Types).

% The copy that `for (T x : v)` makes can stand for the element only while neither changes.
resolved(Levels, Statements, Listed, Setting, Header, Parameters, Scope, Tree) :-
    Statements = [_-Statement|_],
    member(Elements, [true, false]),
    read_header(Levels, Statement, Setting, Listed, Elements, Header, Declared),
    with_lengths(Declared, Parameters),
    body_tree(Statements, Parameters, Setting, Scope, Tree),
    \+ ( member(Parameter, Parameters),
         _{kind: element(Array, _), copy: true} :< Parameter,
         changed_in(Tree, parameter(Array))
       ),
    !.

% The length of each container follows the user's parameters, and an element comes last.
with_lengths(Declared, Parameters) :-
    partition(is_element, Declared, Elements, Others),
    foldl(length_parameter, Others, Lengths, []),
    append([Others, Lengths, Elements], Parameters).

is_element(Parameter) :-
    Parameter.kind = element(_, _).

length_parameter(Array) -->
    (   { _{name: Name, at: At, size: whole} :< Array }
    ->  { length_name(Name, Length),
          text_tokens("std::size_t", At, Type),
          value_parameter(Length, Type, At, [], Value),
          put_dict(implicit, Value, length(Name), Parameter)
        },
        [Parameter]
    ;   []
    ).

length_name(Array, Length) :-
    atom_concat(gpupp_length_, Array, Length).

device_parameter(Known, Parameter, parameter(Name, Shape, Type, At)) :-
    _{name: Name, at: At, type: Element} :< Parameter,
    (   is_array(Parameter)
    ->  (   Parameter.size == whole
        ->  length_name(Name, Length),
            Shape = container(Length)
        ;   Shape = array
        ),
        row_type(Parameter.rows, Known, Element, Type)
    ;   is_element(Parameter)
    ->  Shape = Parameter.kind,
        ( Parameter.copy == true -> Type = Element ; Type = reference(Element) )
    ;   Shape-Type = value-Element
    ).

row_type([], _, Type, Type).
row_type([Tokens|Rows], Known, Element, array(Row, Size)) :-
    expand_macros(Tokens, Expanded),
    parse_expression(Expanded, Known, Size),
    row_type(Rows, Known, Element, Row).

translated(Code, Accesses, Setting, Declared, Parameter) :-
    (   memberchk(device_parameter(Declared.name, DeviceName, Effects), Code.parameters)
    ->  true
    ;   DeviceName-Effects = Declared.name-[]
    ),
    with_effects(Accesses, Setting, Declared.put(_{device_name: DeviceName, effects: Effects}), Parameter).
