:- module(gpupp_in_turns,
          [ serial_loop//2,             % +Construct, +Scene
            serial_item//3,             % +Scene, +Construct, +Item
            private_restorers//1,       % +Construct
            seen_test/2                 % +Whole, -Text
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(gpupp), [reading/1, source_tokens/2]).
:- use_module('../loop/choices').
:- use_module('../syntax/header', [header_text/3]).
:- use_module('../syntax/words', [has_word/2]).
:- use_module(addresses).
:- use_module(objects, [identity_text/3]).
:- use_module(opening, [body//1]).
:- use_module(output).
:- use_module(shadows, [own_part//2, privates_as_objects/3]).

/** <module> Where the header cannot run ahead, it takes turns with the body on the calling thread, as in the twin
*/

%!  serial_loop(+Construct:dict, +Scene:dict)// is det.
%
%   All of the loop after its opening.
serial_loop(Construct, Scene) -->
    { Construct.levels = [Level|_],
      arg(4, Level, At),
      header_text(Construct.levels, started, Header)
    },
    private_restorers(Construct),
    line("[[maybe_unused]] gpupp_glue::Count gpupp_turn = -1;", []),
    line(At, "~w { ++gpupp_turn;", [Header]),
    serial_item(Scene, Construct, gpupp_turn),
    line("}", []).

%!  serial_item(+Scene:dict, +Construct:dict, +Item:text)// is det.
%
%   The iteration with the number Item, on the real variables.
serial_item(Scene, Construct, Item) -->
    { privates_as_objects(Scene, Construct, Own),
      source_tokens(Construct.body, Tokens)
    },
    foldl(own_part(Item), Construct.entries),
    (   { has_word(goto, Tokens) }              % The body may stand twice in its function, and a label cannot.
    ->  line("[&] {", []), body(Own), line("}();", [])
    ;   body(Own)
    ).

%!  private_restorers(+Construct:dict)// is det.
%
%   Stands before a loop of serial_item//3, which would change what OpenMP leaves alone.
private_restorers(Construct) -->
    { findall([Name, Name, Name],
              ( member(Name-_, Construct.privatised), \+ memberchk(Name-lastprivate, Construct.privatised) ),
              Restored)
    },
    foldl(line("[[maybe_unused]] const auto gpupp_earlier_~w = gpupp_glue::restorer_of(~w, sizeof ~w);"), Restored).

%!  seen_test(+Whole:dict, -Text:atom) is semidet.
%
%   Text tells whether the header's virtual calls and function pointers go to code that gpupp has seen.
seen_test(Whole, Text) :-
    findall(Test, ( open_choice(Whole, Selector), fixed_choice(Whole, Selector, Choice), choice_test(Whole, Choice, Test) ), Found),
    Found \== [],
    sort(Found, Tests),
    joined(' && ', Tests, Text).

choice_test(Whole, choice(Root, Offset, Seen), "(~w)"-[Text]) :-
    peek_text(Whole, "gpupp_glue::Address", Root, Offset, Selector),
    findall(Test, ( member(Target, Seen), target_test(Target, Whole, Selector, Test) ), Tests),
    joined(' || ', [false|Tests], Text).

target_test(function(Symbol), Whole, Selector, "~w == ~w"-[Selector, Address]) :-
    once(reading(addressed(Symbol, _))),
    address_text(Whole, function(Symbol), 0, Address).
target_test(class(Number), _, Selector, "gpupp_glue::is_seen_class(~w, {~w})"-[Selector, Class]) :-
    once(reading(class(Number, _, Identity))),
    identity_text(Identity, 0, Class).
