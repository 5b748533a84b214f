:- module(gpupp_stated,
          [ stated_member/4,            % +Entries, +Type, +Offset, -Entry
            names_pointers/1,           % +Entry
            row_pointer/2,              % +Type, -Element
            row_types/3,                % +Pointer, +Sizes, -Pairs
            size_members/3,             % +Entry, +Holder, -Members
            member_entry/3,             % +Type, +Offset, -Text
            entry_for/3                 % +Name, +Pointee, -Text
          ]).
:- use_module(library(lists), [append/3, member/2, same_length/2]).
:- use_module(library(gpupp), [reading/1]).
:- use_module('../syntax/words', [has_word/2]).
:- use_module(layout).

/** <module> Sizes that the list states for pointers that it cannot name one by one

Those are the rows of `a[n][m]`, and each member of `.values[count]`.
*/

%!  stated_member(+Entries:list(dict), +Type, +Offset:integer, -Entry:dict) is semidet.
%
%   Entry gives the size behind the pointer at Offset in a Type. It has lost the sizes of a member that is an array.
stated_member(Entries, Type, Offset, Shortened) :-
    member(Entry, Entries),
    Entry.kind == member,
    member_at(Type, Offset, member(Entry.member, Counts, _, _)),
    slot_at(Type, Offset, leads(_, unknown)),
    same_length(Counts, Own),
    append(Own, [Size|Rows], [Entry.size|Entry.rows]),
    !,
    Shortened = Entry.put(_{size: Size, rows: Rows}).

%!  names_pointers(+Entry:dict) is semidet.
%
%   Some class has a member of that name that holds a pointer.
names_pointers(Entry) :-
    reading(type(_, _, _, record(_, _, Fields, _))),
    memberchk(field(Entry.member, _, Field), Fields),
    holds_pointers(Field),
    !.

%!  row_pointer(+Type:integer, -Element:integer) is semidet.
%
%   Type is a raw pointer, or an owner of an array that starts with one.
row_pointer(Type, Element) :-
    type_shape(Type, Shape),
    (   Shape = record(Template, [type(Owned)|_], _, _)
    ->  type_size(Type, Size),
        memberchk(Template-Size, ['std::unique_ptr'-8, 'std::shared_ptr'-16]),
        type_shape(Owned, array(Element, _))
    ;   Shape = pointer(Element)
    ).

%!  row_types(+Pointer:integer, +Sizes:list, -Pairs:list(pair)) is det.
%
%   Pairs has Size-Element for as many of Sizes as there are levels of pointers in the type Pointer.
row_types(Pointer, Sizes, Pairs) :-
    (   Sizes = [Size|Later],
        row_pointer(Pointer, Element)
    ->  Pairs = [Size-Element|Rest],
        row_types(Element, Later, Rest)
    ;   Pairs = []
    ).

%!  size_members(+Entry:dict, +Holder:integer, -Members:list(compound)) is det.
%
%   Members has member(Name, Offset, Scalar) for each integer of the class Holder that a size of Entry names.
size_members(Entry, Holder, Members) :-
    findall(member(Name, At, Scalar),
            ( own_field(Holder, Name, At, Field),
              once(( member(Size, [Entry.size|Entry.rows]), has_word(Name, Size) )),
              scalar_at(Field, 0, Scalar),
              type_shape(Field, int(_))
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

%!  member_entry(+Type, +Offset:integer, -Text:atom) is semidet.
%
%   How the list names the member at Offset.
member_entry(Type, Offset, Text) :-
    member_at(Type, Offset, member(Name, Counts, _, _)),
    findall(Extent, ( member(Count, Counts), format(atom(Extent), "[~w]", [Count]) ), Extents),
    atomic_list_concat(['.', Name|Extents], Text).

%!  entry_for(+Name:atom, +Pointee:integer, -Text:atom) is det.
%
%   Text is an entry to advise for the pointer Name. A pointer to a class is taken to lead to one object.
entry_for(Name, Pointee, Text) :-
    atom_concat(Name, '[n]', Longer),
    (   row_pointer(Pointee, Element),
        \+ ( type_shape(Pointee, pointer(_)), type_shape(Element, record(_, _, _, _)) )
    ->  entry_for(Longer, Element, Text)
    ;   Text = Longer
    ).
