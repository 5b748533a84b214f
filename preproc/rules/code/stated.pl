:- module(gpupp_stated,
          [ stated_member/4,            % +Entries, +Type, +Offset, -Entry
            member_entry_type/2,        % +Entry, -Pointer
            row_types/3,                % +Pointer, +Sizes, -Pairs
            size_members/4,             % +Entry, +Type, +Offset, -Members
            entry_for/3                 % +Name, +Pointee, -Text
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(gpupp), [reading/1]).
:- use_module('../syntax/words', [has_word/2]).
:- use_module(layout).

/** <module> Sizes that the list states for pointers that it cannot name one by one

Those are the rows of `a[n][m]`, and each member of `.values[count]`.
*/

%!  stated_member(+Entries:list(dict), +Type, +Offset:integer, -Entry:dict) is semidet.
%
%   Entry gives the size behind the raw pointer at Offset in a Type.
stated_member(Entries, Type, Offset, Entry) :-
    member(Entry, Entries),
    Entry.kind == member,
    member_name(Type, Offset, Entry.member),
    slot_at(Type, Offset, leads(_, unknown)),
    !.

%!  member_entry_type(+Entry:dict, -Pointer:integer) is nondet.
%
%   Some class has the member of Entry, with the type Pointer.
member_entry_type(Entry, Pointer) :-
    _{kind: member, member: Name} :< Entry,
    reading(type(_, _, _, record(_, _, Fields, _))),
    memberchk(field(Name, _, Pointer), Fields),
    type_shape(Pointer, pointer(_)).

%!  row_types(+Pointer:integer, +Sizes:list, -Pairs:list(pair)) is det.
%
%   Pairs has Size-Element for as many of Sizes as there are levels of pointers in the type Pointer.
row_types(Pointer, Sizes, Pairs) :-
    (   Sizes = [Size|Later],
        type_shape(Pointer, pointer(Element))
    ->  Pairs = [Size-Element|Rest],
        row_types(Element, Later, Rest)
    ;   Pairs = []
    ).

%!  size_members(+Entry:dict, +Type, +Offset:integer, -Members:list(compound)) is det.
%
%   Members has member(Name, Offset, Scalar) for each integer beside the pointer at Offset that a size of Entry names.
size_members(Entry, Type, Offset, Members) :-
    trail(Type, Offset, Trail),
    once(( append(_, [step(Holder, Begin, _)|Inner], Trail), append(Bases, [_], Inner),
           forall(member(Step, Bases), Step = step(_, _, base)) )),
    findall(member(Name, At, Scalar),
            ( own_field(Holder, Name, Within, Field),
              once(( member(Size, [Entry.size|Entry.rows]), has_word(Name, Size) )),
              scalar_at(Field, 0, Scalar),
              type_shape(Field, int(_)),
              At is Begin + Within
            ),
            Found),
    sort(1, @<, Found, Members).

% Those of a class come before those of its bases, which they hide.
own_field(Type, Name, Offset, Field) :-
    type_shape(Type, record(_, _, Fields, _)),
    (   member(field(Name, Offset, Field), Fields),
        Name \== base
    ;   member(field(base, Start, Base), Fields),
        own_field(Base, Name, Within, Field),
        Offset is Start + Within
    ).

%!  entry_for(+Name:atom, +Pointee:integer, -Text:atom) is det.
%
%   Text is an entry to advise for the pointer Name. A pointer to a class is taken to lead to one object.
entry_for(Name, Pointee, Text) :-
    atom_concat(Name, '[n]', Longer),
    (   type_shape(Pointee, pointer(Element)),
        \+ type_shape(Element, record(_, _, _, _))
    ->  entry_for(Longer, Element, Text)
    ;   Text = Longer
    ).
