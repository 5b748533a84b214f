:- module(gpupp_nil,
          [ nil_safe/2,                 % +Goal, -Safe
            nil_as_atom/2,              % ?Term, -Atom
            atom_as_nil/2               % ?Atom, -Term
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).

/** <module> The empty list as an atom

In the dialect `[]` and `'[]'` are one atom, as in ISO Prolog. SWI-Prolog has
two constants, of which the empty list is no atom. The dialect's terms hold only
the empty list: module_body.cpp spells it so, and here it becomes `'[]'` on the
way into a predicate that takes, makes or orders atoms, and back on the way out.
*/

%!  nil_safe(+Goal:callable, -Safe:compound) is semidet.
%   Goal is one of SWI-Prolog's that tell the two constants apart, and Safe,
%   `Module:Goal1`, does its work without.
nil_safe(Goal, gpupp_nil:Safe) :-
    safe(Goal, Safe).

safe(atom(X),                  ( X == [] -> true ; atom(X) )).
safe(callable(X),              ( X == [] -> true ; callable(X) )).
safe(A @< B,                   order(<, A, B)).
safe(A @> B,                   order(>, A, B)).
safe(A @=< B,                  \+ order(>, A, B)).
safe(A @>= B,                  \+ order(<, A, B)).
safe(compare(Order, A, B),     order(Order, A, B)).
safe(sort(List, Sorted),       sorted(sort, List, Sorted)).
safe(msort(List, Sorted),      sorted(msort, List, Sorted)).
safe(keysort(List, Sorted),    sorted(keysort, List, Sorted)).
safe(setof(X, Goal, Set),      set_of(X, Goal, Set)).
safe(term_to_atom(Term, Atom), term_atom(Term, Atom)).
safe(with_output_to(To, Goal), output_to(To, Goal)).
safe(format(F),                formatted(current_output, F, [])).
safe(format(F, Values),        formatted(current_output, F, Values)).
safe(format(To, F, Values),    formatted(To, F, Values)).
safe(Goal,                     Safe) :-
    functor(Goal, Name, Arity),
    functor(Modes, Name, Arity),
    on_atoms(Modes),
    Goal =.. [_|Arguments],
    Modes =.. [_|ModeList],
    convert(ModeList, Arguments, Inner, Safe, Native),
    Native =.. [Name|Inner].

% An argument is an atom that is given (+), one that may be made (?), a list of such (*), or no atom (-).
on_atoms(atom_length(+, -)).
on_atoms(atom_concat(?, ?, ?)).
on_atoms(atom_chars(?, -)).
on_atoms(atom_codes(?, -)).
on_atoms(sub_atom(+, -, -, -, ?)).
on_atoms(atom_number(?, -)).
on_atoms(atom_string(?, +)).
on_atoms(atomic_list_concat(*, ?)).
on_atoms(atomic_list_concat(*, +, ?)).
on_atoms(upcase_atom(+, ?)).
on_atoms(downcase_atom(+, ?)).

% Safe is Native between the conversions of its arguments.
convert([], [], [], Native, Native).
convert([Mode|Modes], [Outer|Outers], [Inner|Inners], Safe, Native) :-
    conversion(Mode, Outer, Inner, Rest, Safe),
    convert(Modes, Outers, Inners, Rest, Native).

conversion(-, Same,  Same,  Goal, Goal).
conversion(+, Outer, Inner, Goal, (nil_as_atom(Outer, Inner), Goal)).
conversion(?, Outer, Inner, Goal, (given(Outer, Inner), Goal, atom_as_nil(Inner, Outer))).
conversion(*, Outer, Inner, Goal, (all_given(Outer, Inner), Goal, maplist(atom_as_nil, Inner, Outer))).

:- public
    given/2, all_given/2, order/3, sorted/3, set_of/3, term_atom/2, output_to/2, formatted/3.
:- meta_predicate
    set_of(?, ^, -),
    output_to(?, 0),
    map_constants(2, ?, -).

%!  nil_as_atom(?Term, -Atom) is det.
%   Atom is `'[]'` for the empty list, and else Term.
nil_as_atom(Term, Atom) :-
    (   Term == []
    ->  Atom = '[]'
    ;   Atom = Term
    ).

%!  atom_as_nil(?Atom, -Term) is det.
%   Term is the empty list for `'[]'`, and else Atom.
atom_as_nil(Atom, Term) :-
    (   Atom == '[]'
    ->  Term = []
    ;   Term = Atom
    ).

% A result goes to a fresh variable, so that the caller's never holds '[]'.
given(Outer, Inner) :-
    (   var(Outer)
    ->  true
    ;   nil_as_atom(Outer, Inner)
    ).

all_given(Outer, Inner) :-
    (   is_list(Outer)
    ->  maplist(given, Outer, Inner)
    ;   given(Outer, Inner)
    ).

map_constants(Map, Term0, Term) :-
    (   \+ compound(Term0)
    ->  call(Map, Term0, Term)
    ;   Term0 = [Head0|Tail0]
    ->  Term = [Head|Tail],
        map_constants(Map, Head0, Head),
        map_constants(Map, Tail0, Tail)
    ;   compound_name_arguments(Term0, Name0, Arguments0),
        call(Map, Name0, Name),
        maplist(map_constants(Map), Arguments0, Arguments),
        compound_name_arguments(Term, Name, Arguments)
    ).

% SWI-Prolog puts the empty list before all atoms.
order(Order, Left0, Right0) :-
    map_constants(nil_as_atom, Left0-Right0, Left-Right),
    compare(Order, Left, Right).

sorted(Sort, List0, Sorted) :-
    (   is_list(List0)
    ->  maplist(map_constants(nil_as_atom), List0, List)
    ;   List = List0                    % Sort has the error for it.
    ),
    call(Sort, List, Sorted0),
    map_constants(atom_as_nil, Sorted0, Sorted).

set_of(Template, Goal, Set) :-
    bagof(Template, Goal, Bag),
    sorted(sort, Bag, Set).

term_atom(Term, Atom) :-
    (   var(Atom)
    ->  term_to_atom(Term, Written),
        atom_as_nil(Written, Atom)
    ;   nil_as_atom(Atom, Text),
        term_to_atom(Read, Text),
        map_constants(atom_as_nil, Read, Term)
    ).

output_to(To, Goal) :-
    (   subsumes_term(atom(_), To)
    ->  with_output_to(atom(Text), Goal),
        To = atom(Atom),
        atom_as_nil(Text, Atom)
    ;   with_output_to(To, Goal)
    ).

formatted(To, Format0, Values0) :-
    nil_as_atom(Format0, Format),
    (   is_list(Values0),
        once(( member(Value, Values0), Value == [] )),
        value_types(Format, Types)
    ->  format_values(Values0, Types, Values)
    ;   Values = Values0
    ),
    (   To == current_output
    ->  format(Format, Values)
    ;   subsumes_term(atom(_), To)
    ->  output_to(To, format(Format, Values))
    ;   format(To, Format, Values)
    ).

value_types(Format, Types) :-
    Library = prolog_format,            % Named outright, it would be loaded into the saved state.
    use_module(library(Library), []),
    Library:format_types(Format, Types).

% Only ~a wants the atom: ~s takes the empty list for an empty text.
format_values([Value0|Values0], [Type|Types], Values) =>
    (   Type == atom
    ->  nil_as_atom(Value0, Value)
    ;   Value = Value0
    ),
    Values = [Value|Rest],
    format_values(Values0, Types, Rest).
format_values(Values0, _, Values) =>
    Values = Values0.
