:- module(gpupp_loop_host_checks,
          [ type_check//1,              % +Parameter
            array_checks//1,            % +Array
            assumption_checks//1,       % +Plan
            alias_checks//1,            % +Plan
            claim_checks//1             % +Parameter
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../c/literals', [quoted/2]).
:- use_module(output).
:- use_module(parameters).
:- use_module(procedure, [element_type/2]).

/** <module> What the host glue has the compiler and the running program check
*/

%!  type_check(+Parameter:dict)// is det.
%
%   For a value or a reduction that the user has listed.
type_check(Parameter) -->
    { _{name: Name, at: At, spelling: Type, kind: Kind} :< Parameter },
    (   { is_array(Parameter) ; get_dict(implicit, Parameter, _) ; get_dict(rows, Parameter, [_|_]) }
    ->  []
    ;   { Kind = element(Array, _) }
    ->  static_assert(At, "gpupp_glue::has_elements<~w, decltype(gpupp_array_~w)>"-[Type, Array],
                      "'~w' is declared '~w', but the range has elements of another type"-[Name, Type])
    ;   same_type(At, Name, Type)
    ),
    (   { get_dict(claims, Parameter, Claims), memberchk(not_integer, Claims) }
    ->  static_assert(At, "!::std::is_integral_v<~w>"-[Type],
                      "the integer reduction '~w' is updated with a floating-point value"-[Name])
    ;   []
    ).

same_type(At, Name, Type) -->
    static_assert(At, "gpupp_glue::has_type<~w, decltype(~w)>"-[Type, Name],
                  "the parameter '~w' is declared '~w', but the variable has another type"-[Name, Type]).

%!  array_checks(+Array:dict)// is det.
array_checks(Array) -->
    { _{name: Name, at: At, container: Container, size: Size, changed_at: ChangedAt} :< Array,
      element_type(Array, Type),
      ( Name == gpupp_sequence -> What = "the range" ; What = "'~w'"-[Name] ),
      findall(Row, ( member(Row, Array.rows), memberchk(t(name, _, _, _), Row) ), Rows)
    },
    foldl(row_check(At, Name), Rows),
    (   { Container \== none }
    ->  same_type(At, Name, Container)
    ;   static_assert(At, "gpupp_glue::has_elements<~w, decltype(gpupp_array_~w)>"-[Type, Name],
                      "~w is not an array, a pointer or a contiguous container of '~w'"-[What, Type]),
        (   { Size == whole }
        ->  length_check(At, Name, What)
        ;   []
        )
    ),
    (   { ChangedAt == none }
    ->  []
    ;   static_assert(At, "gpupp_glue::is_writable<decltype(gpupp_array_~w)>"-[Name],
                      "the body writes ~w, but its elements are const"-[What])
    ).

row_check(At, Name, Row) -->
    static_assert(At, "__builtin_constant_p(~w)"-[Row],
                  "the inner sizes of '~w' must be constants; write '~w[n * m]' and '~w[i * m + j]'"-[Name, Name, Name]).

length_check(At, Name, What) -->
    static_assert(At, "decltype(gpupp_array_~w)::has_length"-[Name],
                  "~w does not know its length; write it in the brackets"-[What]).

static_assert(At, Condition, Message) -->
    { joined('', ["gpupp: ", Message], Text),
      quoted(Text, Literal)
    },
    check(At, "static_assert(~w, ~w);", [Condition, Literal]).

%!  assumption_checks(+Plan:dict)// is det.
assumption_checks(Plan) -->
    { _{at: At, assumed: Assumed} :< Plan },
    foldl(assumption_check(At), Assumed).

assumption_check(At, Name-Number) -->
    static_assert(At, "(~w) == ~w"-[Name, Number],
                  "this loop was translated with ~w = ~w; give gpupp the compiler's -D options"-[Name, Number]).

%!  alias_checks(+Plan:dict)// is det.
%
%   That the header reads nothing in an array that the body writes, and no
%   stale copy of a resident one.
alias_checks(Plan) -->
    { findall(", gpupp_array_~w"-[Name],
              ( member(Array, Plan.parameters), is_array(Array), Array.changed_at \== none, Name = Array.name ),
              Written),
      joined('', Written, Arrays),
      get_dict(checks, Plan, All),
      (   Written == []
      ->  include(reads_array, All, Checks)
      ;   Checks = All
      )
    },
    foldl(alias_check(Arrays), Checks).

reads_array(storage(_)).
reads_array(object(Text)) :-
    member(Sign, ["[", "*"]),
    sub_string(Text, _, _, _, Sign).

alias_check(Arrays, object(Text)) -->
    { quoted(Text, Literal) },
    check(origin, "gpupp_glue::check_header_object<decltype(~w)>(gpupp_site, ~w, ~w~w);",
          [Text, Literal, Text, Arrays]).
alias_check(Arrays, storage(Name)) -->
    check(origin, "gpupp_glue::check_header_storage(gpupp_site, \"~w\", \c
                   gpupp_glue::storage_of(~w, gpupp_glue::best_fit)~w);",
          [Name, Name, Arrays]).
alias_check(_, unchanged(_)) --> [].

%!  claim_checks(+Parameter:dict)// is det.
claim_checks(Parameter) -->
    { _{name: Name, kind: Kind, claims: Claims} :< Parameter },
    foldl(claim_check(Name, Kind), Claims).

claim_check(Name, Kind, Claim) -->
    (   { Claim = reaches(Index) }
    ->  check(origin, "gpupp_glue::check_reach(gpupp_site, gpupp_array_~w, gpupp_values_~w);", [Name, Index])
    ;   { Claim = sets(Number), Kind = reduction(Operator) }
    ->  { memberchk(Operator-Fold, [min-min, max-max, (&)-bit_and, '|'-bit_or]) },
        check(origin, "gpupp_glue::check_flag<gpupp_glue::Fold::~w>(gpupp_site, \"~w\", ~w, ~w);",
              [Fold, Name, Name, Number])
    ;   { Claim == not_negative }
    ->  check(origin, "gpupp_glue::check_not_negative(gpupp_site, gpupp_array_~w);", [Name])
    ;   []
    ).
