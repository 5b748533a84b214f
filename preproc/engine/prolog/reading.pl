:- module(gpupp_reading,
          [ load_reading/1,             % +Text
            set_reading/1,              % +Facts
            forget_reading/0,
            reading/1,                  % ?Fact
            named_file/1                % ?File
          ]).
:- use_module(library(lists), [member/2]).

/** <module> The reader's facts

Each is a clause of the module gpupp_facts, so it is indexed by its first argument.
*/

:- dynamic
    is_read/0,
    kind/1,                             % The most general term of some fact
    named_file/1.

%!  named_file(?File:atom) is nondet.
%   A place in the facts lies in File.

%!  load_reading(+Text:string) is det.
%   The terms of Text become the facts.
load_reading(Text) :-
    set_reading([]),
    setup_call_cleanup(open_string(Text, In), read_facts(In), close(In)).

read_facts(In) :-
    repeat,
    read_term(In, Fact, [module(gpupp_facts)]),
    (   Fact == end_of_file
    ->  !
    ;   add_fact(Fact),
        fail
    ).

%!  set_reading(+Facts:list) is det.
%   Facts replace those of reading/1. This is how a test stands in for the reader.
set_reading(Facts) :-
    forget_reading,
    assertz(is_read),
    forall(member(Fact, Facts), add_fact(Fact)).

%!  forget_reading is det.
forget_reading :-
    retractall(is_read),
    retractall(named_file(_)),
    forall(retract(kind(Kind)), retractall(gpupp_facts:Kind)).

add_fact(Fact) :-
    assertz(gpupp_facts:Fact),
    functor(Fact, Name, Arity),
    functor(Kind, Name, Arity),
    remember(kind(Kind)),
    forall(( fact_place(Fact, Place), compound(Place), arg(1, Place, File) ),
           remember(named_file(File))).

remember(Fact) :-
    (   call(Fact)
    ->  true
    ;   assertz(Fact)
    ).

fact_place(error(Place, _, _), Place).
fact_place(error(_, _, Notes), Place) :-
    member(note(Place, _), Notes).
fact_place(instance(_, _, _, Codes), Place) :-
    member(code(_, _, Positions, Remarks, _), Codes),
    (   compound(Positions),
        arg(_, Positions, Place)
    ;   member(remark(_, Place), Remarks)
    ).

%!  reading(?Fact:compound) is nondet.
%   Fact is one of the reader's terms.
%
%   @throws an error outside a postponed call.
reading(Fact) :-
    (   is_read
    ->  kind(Fact),
        clause(gpupp_facts:Fact, true)
    ;   throw(format("reading/1 needs the last pass, and a call of request_reading/0 in the pass before", []))
    ).
