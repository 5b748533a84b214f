:- module(gpupp_serial,
          [ serial_twin//2              % +Construct, +End
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(gpupp), [source_text/2, source_tokens/2]).
:- use_module('../syntax/header', [header_text/3]).
:- use_module(output).

/** <module> The serial twin of a gpu loop

It is the loop without its annotation. Only a `_local` array needs more, as it
stands for the iteration's own part.
*/

%!  serial_twin(+Construct:dict, +End:integer)// is det.
%
%   End is where the construct ends.
serial_twin(Construct, End) -->
    { _{entries: Entries, levels: Levels, body: [BodyBegin, BodyEnd]} :< Construct,
      include(is_local, Entries, Locals),
      Levels = [Level|_],
      arg(4, Level, Begin)
    },
    (   { Locals == [],
          source_text([Begin, End], Text),
          ( sub_atom(Text, 0, _, _, for) ; sub_atom(Text, 0, _, _, while) ),
          source_tokens([Begin, BodyBegin], Header),
          \+ memberchk(directive(_, _, _), Header)
        }
    ->  [source([Begin, End])]
    ;   { header_text(Levels, whole, Headers) },
        line("{ [[maybe_unused]] long long gpupp_iteration = -1;", []),
        foldl(whole_array, Locals),
        line(Begin, "~w { ++gpupp_iteration;", [Headers]),
        foldl(own_part, Locals),
        [source([BodyBegin, BodyEnd])],
        line("} }", [])
    ).

is_local(Entry) :-
    Entry.kind == local.

whole_array(Local) -->
    { _{name: Name, size: Size} :< Local,
      ( Size == one -> Length = 1 ; Length = Size )
    },
    line("auto& gpupp_whole_~w = ~w; const long long gpupp_part_~w = ~w;", [Name, Name, Name, Length]).

own_part(Local) -->
    { get_dict(name, Local, Name) },
    line("[[maybe_unused]] auto* ~w = &gpupp_whole_~w[gpupp_iteration * gpupp_part_~w];", [Name, Name, Name]).
