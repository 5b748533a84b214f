:- module(gpupp_footprints,
          [ footprint_text/4,           % +Scene, +Levels, +Array, -Text
            polynomial_text/3           % +Scene, +Polynomial, -Text
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module('../device/names').
:- use_module(output).

/** <module> An array's walks, as the host tests them in each call (gpupp/footprint.h)
*/

%!  footprint_text(+Scene:dict, +Levels:list(atom), +Array:dict, -Text) is det.
%
%   Levels are the glue's names for the values of each index.
footprint_text(Scene, Levels, Array, Text) :-
    (   Array.walks = walks(Accesses, Tests, _)
    ->  ( Array.cover == none -> Walks = Accesses ; append(Accesses, [Array.cover], Walks) ),
        findall("gpupp_glue::level_of(~w)"-[Level], member(Level, Levels), Each),
        maplist(walk_text(Scene-Levels), Walks, WalkTexts),
        maplist(test_text(Scene-Levels), Tests, TestTexts),
        maplist(joined(', '), [Each, WalkTexts], [LevelList, WalkList]),
        ( Tests == [] -> Valid = true ; joined(' && ', TestTexts, Valid) ),
        Array.element = element(_, Size),
        ( Array.own == none -> Own = -1 ; arg(1, Array.own, Own) ),
        Text = "gpupp_glue::footprint_of({~w}, {~w}, ~w, ~w, ~w)"-[LevelList, WalkList, Valid, Size, Own]
    ;   Text = "gpupp_glue::footprint_of({}, {}, false, 1, -1)"
    ).

walk_text(Setting, walk(Touch, IsSure, Start, Bytes, Strides, Limits),
          "{gpupp_glue::Touch::~w, ~w, ~w, ~w, {~w}~w}"-[Touch, IsSure, From, Length, List, Within]) :-
    Setting = Scene-_,
    range_text(Setting, Start, From),
    polynomial_text(Scene, Bytes, Length),
    maplist(stride_text(Setting), Strides, Texts),
    joined(', ', Texts, List),
    (   Limits = [First|Others]
    ->  foldl(intersected, Others, First, Range),
        range_text(Setting, Range, Offsets),
        Within = ", ~w"-[Offsets]
    ;   Within = ''
    ).

intersected(B, A, intersection(A, B)).

stride_text(Scene-Levels, stride(Step, Range, Level), "{~w, ~w, ~w}"-[Bytes, Over, Level]) :-
    polynomial_text(Scene, Step, Bytes),
    range_text(Scene-Levels, Range, Over).

test_text(Setting, fits(Range, Bits, Sign), "gpupp_glue::fits(~w, ~w, ~w)"-[Values, Bits, IsSigned]) :-
    range_text(Setting, Range, Values),
    ( Sign == signed -> IsSigned = true ; IsSigned = false ).

range_text(Scene-Levels, Range, Text) :-
    (   Range = point(Polynomial)
    ->  polynomial_text(Scene, Polynomial, Value),
        Text = "gpupp_glue::Interval(~w)"-[Value]
    ;   Range = level(Number)
    ->  nth0(Number, Levels, Level),
        Text = "gpupp_glue::values_in(gpupp_glue::level_of(~w))"-[Level]
    ;   Range =.. [Name|Parts],
        maplist(range_text(Scene-Levels), Parts, Texts),
        (   memberchk(Name-Format, [sum-"(~w + ~w)", product-"(~w * ~w)"])
        ->  Text = Format-Texts
        ;   joined(', ', Texts, List),
            Text = "gpupp_glue::~w(~w)"-[Name, List]
        )
    ).

%!  polynomial_text(+Scene:dict, +Polynomial:list, -Text:atom) is det.
%
%   Polynomial has only inputs. Text computes it in 128 bits.
polynomial_text(Scene, Polynomial, Text) :-
    maplist(term_text(Scene), Polynomial, Terms),
    ( Terms == [] -> Text = 0 ; joined(' + ', Terms, Text) ).

term_text(Scene, Symbols-Coefficient, Text) :-
    maplist(symbol_text(Scene), Symbols, Factors),
    ( Coefficient =:= 1, Factors \== [] -> joined(' * ', Factors, Text) ; joined(' * ', [Coefficient|Factors], Text) ).

symbol_text(Scene, Symbol, Text) :-
    (   Symbol = input(Key)
    ->  key_name(Scene, Key, Name),
        Text = "gpupp_glue::Wide(~w)"-[Name]
    ;   Symbol =.. [Name, A, B],
        maplist(polynomial_text(Scene), [A, B], [Left, Right]),
        Text = "gpupp_glue::~w_or_zero(~w, ~w)"-[Name, Left, Right]
    ).
