:- module(gpupp_glue,
          [ glue//3,                    % +Construct, +Name, +Plans
            serial_glue//2              % +Construct, +Scene
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(library(gpupp)).
:- use_module('../code/layout').
:- use_module('../syntax/words', [quoted/2]).
:- use_module(arrays, [entry_checks//1]).
:- use_module(call).
:- use_module(in_turns, [serial_loop//2]).
:- use_module(opening).
:- use_module(output).

/** <module> The host's side of a gpu loop

One block stands in the loop's place. In a template it holds the glue of each
instantiation, and picks its own when it first runs. include/gpupp/loop.h has all
that is the same for every loop.
*/

%!  glue(+Construct:dict, +Name:atom, +Plans:list(dict))// is det.
%
%   Name is the probe's, and Plans has one for each of its instances.
glue(Construct, Name, Plans) -->
    { forall(reading(macro(Name, Macro, State)), confirm_macro(Construct.at, Macro, State)),
      once(reading(probe(Name, KeyType))),
      maplist(call_lines(Construct), Plans, Calls)
    },
    opening(Construct),
    foldl(entry_checks, Construct.entries),
    layout_check(Plans),
    (   { KeyType == none, Calls = [Lines] }
    ->  foldl(item, Lines)
    ;   { Plans == [] }
    ->  static_assertion(origin, "gpupp_glue::is_never_instantiated<~w>"-[KeyType],
                         "gpupp saw no use of the template around this loop; give it the compiler's -D and -I options")
    ;   instances(KeyType, Plans, Calls)
    ),
    check(origin, "}", []).

%!  serial_glue(+Construct:dict, +Scene:dict)// is det.
%
%   For a loop whose header cannot run ahead. Construct has its levels as they are written.
serial_glue(Construct, Scene) -->
    opening(Construct),
    foldl(entry_checks, Construct.entries),
    serial_loop(Construct, Scene),
    check(origin, "}", []).

item(Item) --> [Item].

call_lines(Construct, Plan, Lines) :-
    once(phrase(loop_call(Construct, Plan), Lines)).

instances(KeyType, Plans, Calls) -->
    { findall(Literal, ( member(Plan, Plans), quoted(Plan.key, Literal) ), Keys),
      joined(', ', Keys, List),
      variant_sha1(Keys-Calls, Digest),
      sub_atom(Digest, 0, 16, _, Hash),
      findall(Lines-Number, nth0(Number, Calls, Lines), Pairs),
      keysort(Pairs, Sorted),
      group_pairs_by_key(Sorted, Cases)
    },
    line("switch (gpupp_glue::instance_of<0x~wULL, ~w>(gpupp_site, {~w})) {", [Hash, KeyType, List]),
    foldl(case, Cases),
    line("}", []).

case(Lines-Numbers) -->
    { findall("case ~w:"-[Number], member(Number, Numbers), Labels),
      joined(' ', Labels, Text)
    },
    line("~w {", [Text]),
    foldl(item, Lines),
    line("} break;", []).

% A flag that only the compiler got, such as -mavx or -fpack-struct, can change a layout.
layout_check(Plans) -->
    { maplist(layout_conditions, Plans, Lists),
      findall(Name, ( member(List, Lists), member(Name-_, List) ), Found),
      sort(Found, Names)
    },
    (   { Plans == [] ; memberchk([], Lists) }
    ->  []
    ;   { findall("(~w)"-[All], ( member(List, Lists), findall(Test, member(_-Test, List), Tests), joined(' && ', Tests, All) ), Each),
          sort(Each, Distinct),
          joined(' || ', Distinct, Condition),
          joined('\', \'', Names, Named)
        },
        line("", []),
        static_assertion(origin, Condition,
                         "the compiler and gpupp disagree on the layout of '~w'; give both the same options"-[Named])
    ).

layout_conditions(Plan, Conditions) :-
    findall(Condition, ( arg(_, Plan.scene.captures, Capture), layout_condition(Plan.scene, Capture, Condition) ), Conditions).

% A loop that depends on an uncertain layout has been refused.
layout_condition(Scene, capture(Name, Type, Declared), Name-Test) :-
    \+ memberchk(derived, Declared),
    \+ ( type_within(Type, Inner), type_shape(Inner, record(closure, _, _, Traits)), memberchk(uncertain_layout, Traits) ),
    \+ ( arg(Number, Scene.captures, capture(Name, _, _)), memberchk(capture(Number), Scene.scoped) ),
    ( Name == this -> Object = '*this' ; Object = Name ),
    (   has_members(Type, Size),
        Test = "sizeof(~w) == ~w"-[Object, Size]
    ;   type_shape(Type, Shape),
        ( Shape = pointer(Element) ; Shape = record('std::vector', [type(Element)|_], _, _) ),
        has_members(Element, Size),
        Test = "gpupp_glue::element_bytes<decltype(~w)> == ~w"-[Object, Size]
    ).

has_members(Type, Size) :-
    element_type(Type, Element),
    type_shape(Element, record(Template, _, _, _)),
    Template \== 'std::vector',
    type_size(Type, Size),
    integer(Size).

% The two read the same files, so they agree on a macro if they do at the start.
confirm_macro(At, Name, State) :-
    ( Name == '__cplusplus' -> Option = '-std=' ; atom_concat('-D', Name, Option) ),
    format(string(Words), "gpupp: a gpu loop depends on ~w, on which the compiler and gpupp disagree; give both the same ~w",
           [Name, Option]),
    quoted(Words, Message),
    (   State = defined(Text)
    ->  (   macro_at(At, Name, macro([_|_], _))
        ->  Comparison = ""
        ;   format(string(Comparison),
                   "#else~n#define GPUPP_SPELT(...) #__VA_ARGS__~n#define GPUPP_EXPANDED(...) GPUPP_SPELT(__VA_ARGS__)~n\c
                    static_assert(__builtin_strcmp(GPUPP_EXPANDED(~w), GPUPP_EXPANDED(~w)) == 0, ~w);~n", [Name, Text, Message])
        ),
        format(string(Lines), "#ifndef ~w~n#error ~w~n~w#endif", [Name, Message, Comparison])
    ;   format(string(Lines), "#ifdef ~w~n#error ~w~n#endif", [Name, Message])
    ),
    write_outside(start, Lines).
