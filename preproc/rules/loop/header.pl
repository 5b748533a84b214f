:- module(gpupp_loop_header,
          [ read_header/7,              % +Levels, +Body, +Setting, +Listed, +Elements, -Header, -Parameters
            level_parts/4,              % +Level, -Init, -Repeated, -Kind
            level_variables/3           % +Level, +Known, -Variables
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [append/2, append/3, intersection/3, is_set/1, member/2]).
:- use_module(library(gpupp), [source_error/3]).
:- use_module('../c/tree', [descendant/2]).
:- use_module(common).
:- use_module(counter).
:- use_module(output, [type_text/2]).
:- use_module(parameters).
:- use_module(words).

/** <module> How a header gives its iterations

A header is one of

  - counted(Counters): each level is counted (counter.pl), and none depends on another
  - either(Counter): counted if the variable turns out to be an integer, else captured
  - elements(Declaration, Array, Range): a range-for over the parameter Array.
    Range is `listed`, or the tokens of a container that the user did not list.
  - captured: it runs on the host, which records the values for each iteration

The header's variables become parameters where the user has left them out. Such
a one has `implicit`: true, `alias` if the glue must give its type a name, or
`hidden` if no variable stands behind it. With `range`, the alias is the type of
that range's elements.
*/

%!  read_header(+Levels:list, +Body, +Setting:dict, +Listed:list(dict), +Elements:boolean,
%!              -Header, -Parameters:list(dict)) is det.
%
%   Setting has `known` and `common`. Elements says whether a range-for's
%   variable may stand for the element itself. Parameters has the loop
%   variables first, each with the kind `index`.
read_header(Levels, Body, Setting, Listed, Elements, Header, Parameters) :-
    (   Elements == true,
        Levels = [Level],
        range_header(Level, Setting, Listed, Found, Own)
    ->  Header = Found
    ;   maplist(counter_of(Setting), Levels, Counters),
        is_rectangular(Counters, Setting.known),
        foldl(index_parameter(Levels, Setting, Listed), Counters, Own, []),
        counted_header(Counters, Own, Body, Setting.common, Found)
    ->  Header = Found
    ;   Header = captured,
        position_parameter(Levels, Position),
        Own = [Position]
    ),
    exclude(is_named_in(Own), Listed, Others),
    append(Own, Others, Explicit),
    findall(Variable-Hoisted, declared_variable(Levels, Setting.known, Variable, Hoisted), Declared),
    foldl(add_declared(Levels, Body, Setting), Declared, Explicit, Parameters).

counter_of(Setting, Level, Counter) :-
    level_counter(Level, Setting.known, Counter).

is_named_in(Parameters, Parameter) :-
    parameter_named(Parameter.name, Parameters, _).

%!  level_parts(+Level, -Init:list, -Repeated:list, -Kind:oneof([for,range,while])) is det.
%
%   Init runs once, and Repeated is the rest of the header.
level_parts(level(Keyword, Tokens, _), Init, Repeated, Kind) :-
    (   Keyword == while
    ->  Init-Repeated-Kind = []-Tokens-while
    ;   split_at(;, Tokens, [Init, _, _])
    ->  append(Init, [_|Repeated], Tokens),
        Kind = for
    ;   Init-Repeated-Kind = []-Tokens-range
    ).

%!  level_variables(+Level, +Known:list, -Variables:list) is det.
%
%   The syntax trees of the variables that Level declares, as far as it can be parsed.
level_variables(Level, Known, Variables) :-
    findall(Variable, declared_variable([Level], Known, Variable, _), Variables).

declared_variable(Levels, Known, Variable, Hoisted) :-
    append(Outer, [Level|_], Levels),
    Level = level(Keyword, Header, At),
    level_parts(Level, Init, Repeated, Kind),
    Semicolon = t(punct, ;, At, At),
    (   append(Init, [Semicolon], Tokens),
        ( Outer == [] -> Hoisted = true ; Hoisted = false )
    ;   ( Kind == for -> Inside = [Semicolon|Repeated] ; Inside = Header ),
        append([[t(name, Keyword, At, At), t(punct, '(', At, At)], Inside, [t(punct, ')', At, At), Semicolon]],
               Tokens),
        Hoisted = false
    ),
    soft_parse(statement, Tokens, Known, Tree),
    \+ descendant(Tree, lambda(_, _, _)),
    descendant(Tree, Variable),
    Variable = variable(_, _, _, _, _).

% An inner loop starts afresh each time, and no header names another's variable.
is_rectangular(Counters, Known) :-
    maplist(get_dict(name), Counters, Variables),
    is_set(Variables),
    Counters = [_|Nested],
    maplist(start_reads(Known), Nested, Starts),
    maplist(get_dict(reads), Counters, Reads),
    append(Starts, Reads, Both),
    append(Both, Names),
    intersection(Variables, Names, []).

start_reads(Known, Counter, Names) :-
    first_value(Counter, Known, Value),
    is_fixed(Value, Names).

index_parameter(Levels, Setting, Listed, Counter) -->
    { _{name: Name, at: At} :< Counter,
      _{known: Known} :< Setting,
      (   parameter_named(Name, Listed, Parameter)
      ->  get_dict(kind, Parameter, value)
      ;   declared_variable(Levels, Known, variable(Name, Type, _, _, _), _)
      ->  implicit_parameter(Name, Type, At, Known, Parameter)
      ;   implicit_parameter(Name, builtin(auto), At, Known, Parameter)
      ),
      put_dict(kind, Parameter, index, Index)
    },
    [Index].

counted_header(Counters, Indexes, Body, Common, Header) :-
    findall(Class, ( member(Index, Indexes), type_class(Index.type, Common, Class) ), Classes),
    forall(member(Class, Classes), memberchk(Class, [integer(_, _), other(_)])),
    (   Classes = [other(_)]
    ->  Counters = [Counter],
        Indexes = [Only],
        \+ ( get_dict(implicit, Only, _), \+ descendant(Body, id(Only.name, _)) ),    % An iterator, maybe.
        Header = either(Counter)
    ;   Header = counted(Counters)
    ).

position_parameter([level(_, _, At)|_], Position) :-
    text_tokens("long long", At, Type),
    value_parameter(gpupp_position, Type, At, [], Value),
    Position = Value.put(_{kind: index, implicit: hidden}).

implicit_parameter(Name, Type, At, Known, Parameter) :-
    (   written_type(Type, Text)
    ->  Implicit = true
    ;   atom_concat(gpupp_type_of_, Name, Text),
        Implicit = alias
    ),
    text_tokens(Text, At, Tokens),
    value_parameter(Name, Tokens, At, Known, Value),
    Parameter = Value.put(implicit, Implicit).

written_type(Type, Text) :-
    (   Type = reference(Target)
    ->  written_type(Target, Text)
    ;   unqualified(Type, Plain),
        \+ memberchk(Plain, [builtin(auto), decltype(_)]),
        type_text(Plain, Text)
    ).

add_declared(Levels, Body, Setting, variable(Name, Type, _, _, At)-Hoisted, Parameters0, Parameters) :-
    (   \+ parameter_named(Name, Parameters0, _),
        descendant(Body, id(Name, _))
    ->  implicit_parameter(Name, Type, At, Setting.known, Parameter),
        (   type_class(Type, Setting.common, pointer)
        ->  source_error(At, "the body cannot use the pointer '~w' of the loop's header"-[Name],
                         ["count with an index, and declare the array '_global'"])
        ;   Parameter.implicit == alias,
            independent_range(Levels, Setting.known, Name, Range)
        ->  append(Parameters0, [Parameter.put(range, Range)], Parameters)
        ;   Parameter.implicit == alias,
            Hoisted == false
        ->  source_error(At, "the type of '~w' is not written out"-[Name],
                         ["add '~w' to the loop's parameters, with its type"-[Name]])
        ;   append(Parameters0, [Parameter], Parameters)
        )
    ;   Parameters = Parameters0
    ).

% Name runs over Range, which can be written before the loop.
independent_range(Levels, Known, Name, Range) :-
    append(Outer, [Level|_], Levels),
    range_parts(Level, _, Range),
    level_variables(Level, Known, [variable(Name, _, _, _, _)]),
    \+ ( declared_variable(Outer, Known, variable(Other, _, _, _, _), _), has_word(Other, Range) ).

range_parts(level(for, Tokens, _), Declaration, Range) :-
    split_at(;, Tokens, [_]),
    phrase(( up_to([:], Declaration), word(:), rest(Range) ), Tokens).

range_header(Level, Setting, Listed, Header, Own) :-
    range_parts(Level, Declaration, Container),
    level_variables(Level, Setting.known, [variable(Name, Type, _, _, At)]),
    (   unparenthesised(Container, [t(name, ArrayName, _, _)]),
        parameter_named(ArrayName, Listed, Array)
    ->  memberchk(Array.kind, [global, pivot]),
        (   Array.rows == []
        ->  names_type_of(Type, Array)
        ;   Type = reference(_)
        ),
        Range = listed,
        Own = [Position, Element]
    ;   Type = reference(Target),
        Target \= const(_),
        Range = Container,
        unlisted_array(Name, Type, At, Setting.known, Listed, Array),
        Own = [Position, Array, Element]
    ),
    position_parameter([Level], Position),
    (   parameter_named(Name, Listed, Given)
    ->  Given.kind == value
    ;   Given = Array
    ),
    (   Type = reference(_)
    ->  Copy = false
    ;   Copy = true
    ),
    Header = elements(Declaration, Array.name, Range),
    Element = _{name: Name, at: At, kind: element(Array.name, gpupp_position), spelling: Given.spelling,
                type: Array.type, const: false, copy: Copy, rows: Array.rows}.

% Otherwise the variable is a converted copy.
names_type_of(Type, Array) :-
    (   written_type(Type, Text),
        \+ ( Type = reference(Target), Target \= const(_) )
    ->  type_text(Array.type, Text)
    ;   true
    ).

unlisted_array(Name, Type, At, Known, Listed, Array) :-
    (   parameter_named(Name, Listed, Element)
    ->  true
    ;   implicit_parameter(Name, Type, At, Known, Element)
    ),
    Array = Element.put(_{name: gpupp_sequence, kind: global, const: false, size: whole, rows: [],
                          container: none}).
