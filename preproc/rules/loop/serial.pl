:- module(gpupp_loop_serial,
          [ serial_twin//2              % +Construct, +End
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(gpupp), [source_text/2]).
:- use_module(glue, [closing_directives//1]).
:- use_module(output).
:- use_module(parameters).

/** <module> The serial twin of a gpu loop

It is the loop without its annotation. Only a `_local` array needs more, as it
stands for the iteration's own part.
*/

%!  serial_twin(+Construct:dict, +End:integer)// is det.
%
%   End is where the construct ends.
serial_twin(Construct, End) -->
    { _{at: At, parameters: Pieces, levels: Levels, body: Body} :< Construct,
      read_parameters(Pieces, [], Parameters),
      include(is_local, Parameters, Locals)
    },
    [origin(At)],
    closing_directives(Construct),
    (   { Locals == [],
          Levels = [level(Keyword, _, Begin)|_],
          source_text([Begin, End], Text),
          sub_atom(Text, 0, _, _, Keyword)
        }
    ->  [source([Begin, End])]
    ;   line("{ [[maybe_unused]] long long gpupp_iteration = -1;", []),
        foldl(whole_array, Locals),
        foldl(header, Levels),
        line("{ ++gpupp_iteration;", []),
        foldl(own_part, Locals),
        [source(Body)],
        line("} }", [])
    ).

is_local(Parameter) :-
    Parameter.kind == local.

whole_array(Local) -->
    { _{name: Name, size: Size} :< Local,
      ( Size == one -> Length = 1 ; Length = Size )
    },
    line("auto& gpupp_whole_~w = ~w; const long long gpupp_part_~w = ~w;", [Name, Name, Name, Length]).

header(level(Keyword, Tokens, At)) -->
    line(At, "~w (~w)", [Keyword, Tokens]).

own_part(Local) -->
    { get_dict(name, Local, Name) },
    line("[[maybe_unused]] auto* ~w = &gpupp_whole_~w[gpupp_iteration * gpupp_part_~w];", [Name, Name, Name]).
