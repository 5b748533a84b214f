:- module(gpupp_shadows,
          [ runs_in_order/2,            % +Scene, +Parts
            is_set_in_place/2,          % +Scene, +Root
            array_pointers//2,          % +Scene, +Parts
            can_hide/4,                 % +Scene, +Parts, +Root, +Offset
            part_within/3,              % +Parts, +Holder, -Part
            privates_as_objects/3,      % +Scene, +Construct0, -Construct
            own_part//2,                % +Item, +Entry
            host_item//4                % +Scene, +Construct, +Cells, +Parts
          ]).
:- use_module(library(apply), [exclude/3, foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../code/layout').
:- use_module('../loop/parts', [is_written/1, overlap/4]).
:- use_module(addresses).
:- use_module(opening).
:- use_module(output).
:- use_module(variables).

/** <module> One iteration on a host thread

The host runs the body as it is written. What each iteration has for itself is a
_shadow_, a local variable that hides the real one. Where a name cannot be hidden,
one thread runs the iterations in order, on the real variables.
*/

% Bytes that are worth copying for each iteration.
largest_filled(1024).

%!  runs_in_order(+Scene:dict, +Parts:list(dict)) is semidet.
runs_in_order(Scene, Parts) :-
    (   member(value(Root, Offset, _)-index(_), Scene.symbols),
        \+ can_hide(Scene, Parts, Root, Offset)
    ;   ( member(value(Root, _, _), Scene.input_keys) ; member(Part, Parts), get_dict(root, Part, Root) ),
        is_set_in_place(Scene, Root)
    ;   memberchk(remark(per_thread, _), Scene.remarks)
    ;   member(Finding, [acts, shows(others)]),
        memberchk(Finding, Scene.doomed)
    ;   member(Part, Parts),
        get_dict(work, Part, _)
    ;   member(Part, Parts),
        Part.role \== shared,
        is_written(Part),
        ( needs_order(Scene, Part) ; \+ can_hide(Scene, Parts, Part.root, Part.begin) )
    ),
    !.

%!  is_set_in_place(+Scene:dict, +Root) is semidet.
%
%   The header changes this global and no shadow can hide it, so each iteration's value goes into the real one.
is_set_in_place(Scene, Root) :-
    Root = global(_),
    memberchk(Root, Scene.changed),
    \+ holder(Scene, Root, 0, _).

%!  can_hide(+Scene:dict, +Parts:list(dict), +Root, +Offset:integer) is semidet.
%!  part_within(+Parts:list(dict), +Holder:compound, -Part:dict) is nondet.
can_hide(Scene, Parts, Root, Offset) :-
    holder(Scene, Root, Offset, Holder),
    \+ ( part_within(Parts, Holder, Part), Part.role == shared, is_written(Part) ),
    Holder = holder(_, _, _, Type),
    type_size(Type, Size),
    largest_filled(Most),
    ( Size =< Most -> true ; \+ is_filled(Scene, Parts, Holder) ).

part_within(Parts, holder(_, Root, Begin, Type), Part) :-
    type_size(Type, Size),
    End is Begin + Size,
    member(Part, Parts),
    Part.root == Root,
    overlap(Begin, End, Part.begin, Part.end).

% The body reads something of it that no iteration assigns.
is_filled(Scene, Parts, Holder) :-
    Holder = holder(_, Root, Begin, Type),
    \+ memberchk(Root, Scene.scoped),
    type_shape(Type, Shape),
    memberchk(Shape, [record(_, _, _, _), array(_, _)]),
    (   member(Key, Scene.input_keys),
        arg(1, Key, Root),
        arg(2, Key, Offset),
        type_size(Type, Size),
        Offset >= Begin,
        Offset < Begin + Size
    ;   part_within(Parts, Holder, Part),
        \+ is_written(Part)
    ;   holds_pointers(Type)
    ),
    !.

%!  array_pointers(+Scene:dict, +Parts:list(dict))// is det.
%
%   g++ cannot capture an array of varying size in the procedure's lambdas, so the body gets a pointer.
array_pointers(Scene, Parts) -->
    { varying_arrays(Scene, Parts, Names) },
    foldl(array_pointer, Names).

varying_arrays(Scene, Parts, Names) :-
    findall(Name,
            ( member(Part, Parts),
              _{role: shared, root: capture(Number)} :< Part,
              arg(Number, Scene.captures, capture(Name, Type, _)),
              type_shape(Type, array(_, unknown))
            ),
            Names).

array_pointer(Name) --> line("auto* const gpupp_start_of_~w = +~w;", [Name, Name]).

array_shadow(Name) --> check(origin, "auto* const ~w = gpupp_start_of_~w;", [Name, Name]).

%!  host_item(+Scene:dict, +Construct:dict, +Cells:list, +Parts:list(dict))// is det.
%
%   Cells has cell(Root, Offset, Glue) for what differs between iterations, with Glue as in variables.pl.
host_item(Scene, Construct, Cells, Parts) -->
    { findall(Name, member(remark(counter(Name), _), Scene.remarks), Counters),
      findall(Cell, idle_counter(Scene, Counters, Cells, Cell), Idle),
      findall(Holder-(Within-Glue),
              ( ( member(cell(Root, Offset, Glue), Cells) ; member(cell(Root, Offset, Glue), Idle) ),
                holder(Scene, Root, Offset, Holder),
                arg(3, Holder, Begin),
                Within is Offset - Begin
              ),
              Pairs),
      keysort(Pairs, Sorted),
      group_pairs_by_key(Sorted, Shadows),
      varying_arrays(Scene, Parts, Varying),
      privates_as_objects(Scene, Construct, Own)
    },
    foldl(real_value(Scene), Cells),
    foldl(own_part(gpupp_item), Construct.entries),
    foldl(copy(Scene, Parts), Shadows),
    check(origin, "{", []),
    foldl(shadow(Scene), Shadows),
    foldl(array_shadow, Varying),
    body(Own),
    foldl(results, Shadows),
    check(origin, "}", []).

%!  privates_as_objects(+Scene:dict, +Construct0:dict, -Construct:dict) is det.
%
%   Construct is for body//1, without the private variables that need no object of their own.
privates_as_objects(Scene, Construct, Construct.put(privatised, Privatised)) :-
    findall(Name, member(remark(counter(Name), _), Scene.remarks), Counters),
    exclude(needs_no_object(Scene, Counters), Construct.privatised, Privatised).

% g++ takes neither a capture nor a reference for the counter of an OpenMP loop. So that has a shadow
% even if the iteration leaves it alone.
idle_counter(Scene, Counters, Cells, cell(Root, 0, [put("gpupp_glue::OwnCopy<decltype(~w)>(~w)"-[Name, Address])])) :-
    arg(Number, Scene.captures, capture(Name, _, _)),
    memberchk(Name, Counters),
    Root = capture(Number),
    \+ memberchk(cell(Root, _, _), Cells),
    address_text(Scene, Root, 0, Address).

needs_no_object(Scene, Counters, Name-_) :-
    (   memberchk(Name, Counters)
    ;   arg(_, Scene.captures, capture(Name, Type, _)),
        type_shape(Type, array(_, unknown))
    ).

real_value(Scene, cell(Root, Offset, Glue)) -->
    (   { \+ holder(Scene, Root, Offset, _), memberchk(put(Value), Glue) }
    ->  { address_text(Scene, Root, Offset, Address) },
        line("gpupp_glue::poke(~w, ~w);", [Address, Value])
    ;   []
    ).

%!  own_part(+Item:text, +Entry:dict)// is det.
own_part(Item, Entry) -->
    (   { Entry.kind == local }
    ->  line("auto* const gpupp_own_~w = ~w + ~w * gpupp_array_~w.stated;", [Entry.number, Entry.variable, Item, Entry.number])
    ;   []
    ).

copy(Scene, _, Holder-[_-[moved(Distance)]]) -->
    !,
    { Holder = holder(Name, Root, Begin, _),
      outside_name(Scene, Holder, Outer),
      address_text(Scene, Root, Begin, Address)
    },
    line("const gpupp_glue::Elsewhere<decltype(~w)> gpupp_own_~w{gpupp_glue::moved(~w, ~w)};", [Outer, Name, Address, Distance]).
copy(Scene, Parts, Holder-Cells) -->
    { Holder = holder(Name, Root, Begin, _),
      outside_name(Scene, Holder, Outer),
      (   is_filled(Scene, Parts, Holder)
      ->  address_text(Scene, Root, Begin, Address),
          Start = "(~w)"-[Address]
      ;   Start = ''
      ),
      findall(Statement, ( member(Within-Glue, Cells), member(Item, Glue), filling(Item, Name, Within, Statement) ), Statements),
      joined('', Statements, Text)
    },
    line("gpupp_glue::OwnCopy<decltype(~w)> gpupp_own_~w~w;~w", [Outer, Name, Start, Text]).

filling(put(Value), Name, Within, " gpupp_glue::put_at<~w>(gpupp_own_~w, ~w);"-[Within, Name, Value]).
filling(kept(_, Kept), Name, Within,
        " if (gpupp_item == gpupp_k0_last) gpupp_glue::put_at<~w>(gpupp_own_~w, *~w);"-[Within, Name, Kept]).

shadow(Scene, Holder-_) -->
    { arg(1, Holder, Name),
      outside_name(Scene, Holder, Outer)
    },
    (   { memberchk(remark(counter(Name), _), Scene.remarks) }
    ->  check(origin, "[[maybe_unused]] auto ~w = gpupp_glue::object_in(gpupp_own_~w);", [Name, Name])
    ;   { memberchk(remark(declared_type(Name, Kind), _), Scene.remarks) }
    ->  check(origin, "using gpupp_type_of_~w = decltype(~w);", [Name, Outer]),
        exact_shadow(Kind, Name)
    ;   check(origin, "[[maybe_unused]] gpupp_glue::Shadow<decltype(~w)> ~w = gpupp_glue::object_in(gpupp_own_~w);", [Outer, Name, Name])
    ).

% The body asks for the declared type. A structured binding refers to an object, and yet has that object's type.
exact_shadow(object, Name) -->
    check(origin, "[[maybe_unused]] auto& [~w] = *static_cast<gpupp_type_of_~w (*)[1]>(static_cast<void*>(gpupp_own_~w.bytes));",
          [Name, Name, Name]).
exact_shadow(reference, Name) -->
    check(origin, "[[maybe_unused]] gpupp_type_of_~w ~w = static_cast<gpupp_type_of_~w>(\c
                   *static_cast<std::add_pointer_t<gpupp_type_of_~w>>(static_cast<void*>(gpupp_own_~w.bytes)));",
          [Name, Name, Name, Name, Name]).

results(holder(Name, _, _, _)-Cells) -->
    { findall(Statement, ( member(Within-Glue, Cells), member(Item, Glue), result(Item, Name, Within, Statement) ), Statements) },
    foldl(statement, Statements).

statement(Statement) --> check(origin, "~w", [Statement]).

result(take(Type, Variable), Name, Within, "~w = gpupp_glue::taken_at<~w, ~w>(~w);"-[Variable, Type, Within, Name]).
result(kept(Type, Kept), Name, Within,
       "if (gpupp_item == gpupp_k0_last) *~w = gpupp_glue::taken_at<~w, ~w>(~w);"-[Kept, Type, Within, Name]).
result(finish(Statement), _, _, Statement).
