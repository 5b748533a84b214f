:- module(gpupp_loop_procedure,
          [ procedure//1,               % +Plan
            pruning_reductions/2,       % +Parameters, -Reductions
            element_type/2,             % +Array, -Text
            row_text/2                  % +Row, -Text
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../c/literals', [quoted/2]).
:- use_module(output).
:- use_module(parameters).
:- use_module(polynomial, [constant/2]).

/** <module> The `reenterable` procedure that runs a loop's body

docs/plan-language.md describes its grammar. It stands in the loop's place.
*/

%!  procedure(+Plan:dict)// is det.
procedure(Plan) -->
    { _{parameters: Parameters, code: Code} :< Plan,
      _{declarations: Declarations, body: DeviceBody, marks: Marks, types: Types, constants: Constants,
        structs: Structs} :< Code,
      findall(Text, ( member(Parameter, Parameters), parameter_text(Parameter, Text) ), Texts, StartTexts),
      pruning_reductions(Parameters, Pruning),
      maplist(start_parameter, Pruning, StartTexts),
      joined(', ', Texts, List),
      maplist(mark_text, Marks, MarkTexts),
      maplist(binding_text, Types, TypeTexts),
      maplist(binding_text, Constants, ConstantTexts),
      maplist(binding_text, Structs, StructTexts),
      findall("~w(~w)"-[Clause, Items],
              ( member(Clause-Each, [ plan_marks-MarkTexts, plan_types-TypeTexts, plan_constants-ConstantTexts,
                                      plan_structs-StructTexts ]),
                Each \== [],
                joined(', ', Each, Items)
              ),
              Clauses),
      joined(' ', Clauses, ClauseText)
    },
    line("reenterable static gpupp_Loop(~w)", [List]),
    line("~w plan_device {", [ClauseText]),
    [lines(Declarations)],
    line("} {", []),
    line("#ifdef __GPU__", []),
    foldl(start_from_earlier, Pruning),
    [lines(DeviceBody)],
    line("#else", []),
    host_body(Plan),
    line("#endif", []),
    line("}", []).

%!  pruning_reductions(+Parameters:list(dict), -Reductions:list(dict)) is det.
%
%   The procedure's last parameters are the earlier values of Reductions. An
%   iteration on the device starts from them, or it would never give up early.
pruning_reductions(Parameters, Reductions) :-
    include(prunes, Parameters, Reductions).

prunes(Parameter) :-
    memberchk(prunes, Parameter.claims).

start_parameter(Reduction, "~w gpupp_earlier_~w"-[Reduction.spelling, Reduction.name]).

start_from_earlier(Reduction) -->
    { _{name: Name, device_name: DeviceName} :< Reduction },
    line("~w = gpupp_earlier_~w;", [DeviceName, Name]).

% A container is itself again on the host, for `v.size()` and the like.
host_body(Plan) -->
    { _{header: Header, parameters: Parameters, body: Span} :< Plan,
      findall("[[maybe_unused]] auto& ~w = gpupp_whole_~w;"-[Name, Name],
              ( member(Array, Parameters), _{name: Name, size: whole} :< Array, Name \== gpupp_sequence ),
              Containers),
      joined(' ', Containers, Text)
    },
    (   { Header = elements(Declaration, Sequence, _) }
    ->  line(Declaration, "~w = ~w[gpupp_position];", [Declaration, Sequence])
    ;   []
    ),
    (   { Containers == [] }
    ->  [source(Span)]
    ;   line("{ ~w", [Text]),
        [source(Span)],
        line("}", [])
    ).

parameter_text(Parameter, Text) :-
    Parameter.kind \= element(_, _),
    findall(Word, word(Parameter, Word), Words),
    joined(' ', Words, Text).

word(Parameter, Word) :-
    kind_word(Parameter.kind, Parameter, Word).
word(Parameter, Word) :-
    is_array(Parameter),
    access_word(Parameter, Word).
word(Parameter, "_as(~w)"-[Parameter.device_name]) :-
    Parameter.device_name \== Parameter.name.
word(Parameter, Declaration) :-
    _{name: Name, spelling: Type} :< Parameter,
    (   is_array(Parameter)
    ->  const_text(Parameter, Const),
        extents_text(Parameter, Extents),
        (   Parameter.rows == []
        ->  Declaration = "~w~w* ~w"-[Const, Type, Name]
        ;   Declaration = "~w~w (*~w)~w"-[Const, Type, Name, Extents]
        )
    ;   is_reduction(Parameter)
    ->  Declaration = "~w& ~w"-[Type, Name]
    ;   Declaration = "~w ~w"-[Type, Name]
    ).

kind_word(index, _, '_range').
kind_word(reduction(Operator), _, "_fold(~w)"-[Operator]).
kind_word(at(Partner), Parameter, "_fold(at_~w ~w)"-[Ties, Partner]) :-
    memberchk(ties(Ties), Parameter.claims).
kind_word(pivot, _, '_pivot').
kind_word(Kind, Array, "_~w(gpupp_glue::stated_size(gpupp_array_~w))"-[Space, Array.name]) :-
    memberchk(Kind-Space, [global-global, pivot-global, local-local]).

access_word(Array, Word) :-
    Effects = Array.effects,
    (   memberchk(atomic, Effects)
    ->  Word = '_in _out _atomics'
    ;   memberchk(overwrites, Array.claims)
    ->  Word = '_overwrites'
    ;   Effects == [],
        Array.kind \== pivot
    ->  Word = '_unused'
    ;   memberchk(Effects-Word, [[]-'_in', [read]-'_in', [write]-'_out', [read, write]-'_in _out'])
    ).
access_word(Array, Word) :-
    memberchk(own(Index, Row), Array.claims),
    (   constant(1, Row)
    ->  Word = "_own(~w)"-[Index]
    ;   Word = "_own(~w, gpupp_row_~w)"-[Index, Array.name]
    ).

const_text(Array, Text) :-
    (   Array.const == true
    ->  Text = 'const '
    ;   Text = ''
    ).

extents_text(Array, Text) :-
    findall("[~w]"-[Row], member(Row, Array.rows), Extents),
    joined('', Extents, Text).

%!  element_type(+Array:dict, -Text:atom) is det.
%
%   The type of `Array[0]`.
element_type(Array, Text) :-
    const_text(Array, Const),
    extents_text(Array, Extents),
    joined('', [Const, Array.spelling, Extents], Text).

%!  row_text(+Polynomial, -Text:atom) is det.
%
%   C++ for a row's length, in 64 bits.
row_text(Polynomial, Text) :-
    maplist(term_text, Polynomial, Terms),
    joined(' + ', Terms, Text).

term_text(Symbols-Coefficient, Text) :-
    findall("static_cast<long long>(~w)"-[Name], ( member(symbol(What, _), Symbols), arg(1, What, Name) ), Names),
    exclude(==(1), [Coefficient|Names], Factors),
    (   Factors == []
    ->  Text = 1
    ;   joined(' * ', Factors, Text)
    ).

mark_text(mark(Weight, IsLoop, At, Words), "{~w, ~w, ~w, ~w, ~w}"-[Weight, IsLoop, File, Line, Text]) :-
    file_and_line(At, File, Line),
    quoted(Words, Text).

binding_text(type(Name, Type), "~w = ~w"-[Name, Type]).
binding_text(constant(Name, Value), "~w = ~w"-[Name, Value]).
binding_text(struct(Name, Type), "~w = \"~w\""-[Type, Name]).
