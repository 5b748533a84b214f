:- module(gpupp_device_macro_reach,
          [ note_macro_uses/4,          % +Unit, +Tokens, +Declarations, +Uses
            reached_names/3,            % +Unit, +Syntax, -Names
            macro_uses/3                % +Unit, +Names, -Uses
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../c/tree', [location/2]).

/** <module> Which macros of the common blocks can matter to a loop

Checking all of them at every loop would make the output grow with the product
of the two. Declarations are followed by name alone, which finds a few too many.
*/

:- dynamic
    mentions/3,                         % Name, Unit, Names in a declaration of Name
    expands/3.                          % Name, Unit, used/3 in or next to such a declaration

%!  note_macro_uses(+Unit, +Tokens:list, +Declarations:list, +Uses:list) is det.
%
%   Tokens of one block gave Declarations, and took the used/3 terms in Uses.
note_macro_uses(Unit, Tokens, Declarations, Uses) :-
    findall(At-1-declares(Name),
            ( leaf(Declarations, Leaf),
              location(Leaf, At),
              names_in(Leaf, Mentioned),
              key(Leaf, Name),
              assertz(mentions(Name, Unit, Mentioned))
            ),
            Events, Others),
    findall(Event,
            ( member(Use, Uses), Use = used(_, _, At), Event = At-0-Use
            ; member(t(punct, ;, At, _), Tokens), Event = At-2-end
            ),
            Others),
    msort(Events, Sorted),
    foldl(attribute(Unit), Sorted, []-[], _).

leaf(Declarations, Leaf) :-
    member(Declaration, Declarations),
    (   Declaration = namespace(_, Inner, _)
    ->  leaf(Inner, Leaf)
    ;   Leaf = Declaration
    ).

key(template(_, Declaration, _), Name) :- !, key(Declaration, Name).
key(enum(_, _, _, Enumerators, _), Name) :- member(enumerator(Name, _, _), Enumerators).
key(Declaration, Name) :-
    arg(1, Declaration, Written),
    (   ( Written = scoped(Name, constructor) ; Written = scoped(_, Last), atom(Last), Name = Last )
    ->  true
    ;   ( atom(Written) ; Written = anonymous(_) )
    ->  Name = Written
    ;   Name = (operator)               % It is called without being named.
    ).

% A use belongs to the declarations before it, and to those up to the next `;`.
attribute(Unit, At-_-Event, Pending0-Latest0, Pending-Latest) :-
    (   Event == end
    ->  Pending = [], Latest = Latest0
    ;   Event = declares(Name)
    ->  forall(member(Use, Pending0), assertz(expands(Name, Unit, Use))),
        ( Latest0 = [At-_|_] -> Latest = [At-Name|Latest0] ; Latest = [At-Name] ),
        Pending = Pending0
    ;   forall(member(_-Name, Latest0), assertz(expands(Name, Unit, Event))),
        Pending = [Event|Pending0], Latest = Latest0
    ).

names_in(Syntax, Names) :-
    phrase(words(Syntax), Repeated),
    sort(Repeated, Names).

words(Term) -->
    (   { atom(Term) ; Term = anonymous(_) }
    ->  [Term]
    ;   { compound(Term) }
    ->  { compound_name_arguments(Term, _, Parts) },
        foldl(words, Parts)
    ;   []
    ).

%!  reached_names(+Unit, +Syntax, -Names:list) is det.
%
%   Names are those in Syntax, and in the declarations that they lead to.
reached_names(Unit, Syntax, Names) :-
    names_in(Syntax, Own),
    empty_assoc(Seen),
    reach([operator, begin, end|Own], Unit, Seen, Names).

reach([], _, _, []).
reach([Name|Names], Unit, Seen0, Reached) :-
    (   get_assoc(Name, Seen0, _)
    ->  reach(Names, Unit, Seen0, Reached)
    ;   put_assoc(Name, Seen0, true, Seen),
        Reached = [Name|Rest],
        findall(Next, ( mentions(Name, Unit, Mentioned), member(Next, Mentioned) ), Queue, Names),
        reach(Queue, Unit, Seen, Rest)
    ).

%!  macro_uses(+Unit, +Names:list, -Uses:list) is det.
%
%   Uses are those in the declarations of Names.
macro_uses(Unit, Names, Uses) :-
    findall(Use, ( member(Name, Names), expands(Name, Unit, Use) ), Uses).
