:- module(gpupp_iterations,
          [ header_kind/3,              % +Levels, +Scenes, -Header
            header_symbols/3,           % +Header, +Scene, -Symbols
            header_problems//4,         % +Header, +Whole, +Scene, +Parts
            moved_locals//2,            % +Entries, +Whole
            is_range/1,                 % +Header
            is_repeatable/3,            % +Header, +Whole, -Names
            unseen_read/3,              % +Whole, -Id, -Type
            unplaced_read/3,            % +Whole, -Id, -Type
            roaming_use/3,              % +Whole, -Id, ?Kind
            header_reads/2              % +Whole, -Reads
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [last/2, member/2, nth0/3, subtract/3]).
:- use_module('../code/code').
:- use_module('../code/layout').
:- use_module('../code/packing', [read_body_scene/5]).
:- use_module('../code/places').
:- use_module('../code/problems').
:- use_module('../syntax/header').
:- use_module(parts).
:- use_module(sharing, [is_library_pointer/2, may_have_second_name/2]).
:- use_module(unseen, [library_function/3, unseen_call/3]).

/** <module> How a header gives its iterations

A header is one of

  - counted(Counters): those of syntax/header.pl, each with its `cell`, the input that it is
  - walking(Counter, Root, Bytes): the pointer or iterator Root moves so far in each iteration.
    Bytes is a number, or elements(Size) if only the host knows how many of them: the input `stride`.
  - recorded(Scoped, Renewed, Changed, Sight): it runs on the host, which records the inputs.
    It declares the roots Scoped, gives Renewed a fresh value each time, and may change
    Changed. Sight is `blind` if it calls what gpupp cannot see, or writes where the host cannot tell, else `clear`.

The header runs before the first iteration, so it must not depend on any.
*/

%!  header_kind(+Levels:list, +Scenes:list(pair), -Header:compound) is det.
%
%   Scenes has Part-Scene for the parts of host/probe.pl.
header_kind(Levels, Scenes, Header) :-
    (   maplist(level_counter, Levels, Shapes),
        is_rectangular(Shapes),
        foldl(counter(Scenes), Shapes, Counters, 0, _),
        \+ has_hidden_use(Scenes, Counters),
        (   maplist(is_integer_counter, Counters)
        ->  Header = counted(Counters)
        ;   Counters = [Counter],
            memberchk(step(0)-Step, Scenes),
            walk(Step, Counter, Root, Bytes),
            Header = walking(Counter, Root, Bytes)
        )
    ->  true
    ;   memberchk(header-Whole, Scenes),
        recorded_header(Levels, Whole, Header)
    ).

counter(Scenes, Shape, Shape.put(cell, value(Root, Offset, Type)), Level, Next) :-
    Next is Level + 1,
    memberchk(step(Level)-Step, Scenes),
    writes(Step, [use(Store, write, _, _, at(Root, Offset, _))]),
    instruction(Step, Store, _, store(Type, _, _, _)),
    forall(member(test(Level)-Test, Scenes), writes(Test, [])),
    (   memberchk(init(Level)-Init, Scenes)
    ->  writes(Init, Writes),
        forall(member(Write, Writes), Write = use(_, _, _, _, at(Root, Offset, _)))
    ;   true
    ),
    is_named(Step, Root, Offset, Type, Shape.name),
    root_type(Step, Root, Holder),
    leaf_at(Holder, Offset, leaf(_, _, Leaf)),
    type_spelling(Leaf, Spelling),
    split_string(Spelling, " ", "", Words),
    ( Type == ptr -> true ; subtract(Words, ["signed", "unsigned", "char", "short", "int", "long"], []) ).

% A bound, a step or an inner start rests on a counter, which a function that it calls has read.
has_hidden_use(Scenes, Counters) :-
    nth0(Level, Counters, Counter),
    get_dict(cell, Counter, value(Root, Offset, Type)),
    member(Part-Scene, Scenes),
    \+ ( Type == ptr, memberchk(Part, [test(Level), fixed(Level)]) ),  % The host runs a pointer's header as it is written.
    (   memberchk(Part, [test(Level), step(Level)])
    ->  Allowed = 1
    ;   ( Part = test(_) ; Part = step(_) ; Part = fixed(_) ; Part = init(Inner), Inner > 0 )
    ->  Allowed = 0
    ),
    outside_uses(Scene, Uses),
    aggregate_all(count,
                  ( member(use(Load, read, _, _, at(Root, Offset, _)), Uses),
                    users(Scene, Load, Users),
                    member(User, Users),
                    definition(Scene, User, _, Operation),
                    operand(Operation, Load)
                  ),
                  Count),
    Count > Allowed.

% An iterator goes by its own name, and not by that of the pointer in it.
is_named(Step, Root, Offset, Type, Name) :-
    (   place_name(Step, Root, Offset, Name)
    ->  true
    ;   Type == ptr,
        Root = capture(Number),
        arg(Number, Step.captures, capture(Name, _, _))
    ).

writes(Scene, Writes) :-
    \+ blind_call(Scene, _),
    outside_uses(Scene, Uses),
    findall(Use, ( member(Use, Uses), \+ arg(2, Use, read) ), Writes).

blind_call(Scene, Id) :-
    (   unseen_call(Scene, Id, _)
    ;   instruction(Scene, Id, Type, Operation),
        memory_use(Operation, Type, write, Pointer-_),
        targets(Scene, Pointer, Targets),
        memberchk(lost(_), Targets)
    ).

is_integer_counter(Counter) :-
    Counter.cell \= value(_, _, ptr).

walk(Step, Counter, Root, Bytes) :-
    Counter.cell = value(Root, 0, ptr),
    Root = capture(_),
    root_type(Step, Root, Type),
    type_size(Type, 8),
    instruction(Step, _, _, store(ptr, Next, Root, _)),
    definition(Step, Next, _, Operation),
    (   Operation = element(Old, int(_, Count), Size)
    ->  Bytes is Count * Size
    ;   Operation = element(Old, _, Size)
    ->  Size > 0,
        Bytes = elements(Size)
    ;   Operation = member(Old, Bytes)
    ),
    definition(Step, Old, _, load(Root, _)).

% The header's own probe declares its variables anew, and so does not use them.
recorded_header(Levels, Whole, recorded(Scoped, Renewed, Changed, Sight)) :-
    findall(capture(Number),
            ( arg(Number, Whole.captures, capture(Name, _, _)),
              once(may_declare(Levels, Name)),
              \+ ( instruction(Whole, _, _, Operation), operand(Operation, capture(Number)) )
            ),
            Scoped),
    outside_uses(Whole, Uses),
    findall(Root, ( member(use(_, Kind, _, _, Target), Uses), Kind \== read, target_root(Target, Root) ), Written),
    last(Levels, Innermost),
    findall(Root,
            (   Levels = [_],
                member(Root, Written),
                \+ ( member(use(_, read, _, _, Target), Uses), target_root(Target, Root) ),
                root_type(Whole, Root, Type),
                scalar_at(Type, 0, scalar(_, Size)),
                type_size(Type, Size)
            ;   Root = capture(Number),
                member(Root, Scoped),
                arg(Number, Whole.captures, capture(Name, _, _)),
                once(may_declare([Innermost], Name))
            ),
            Fresh),
    sort(Fresh, Renewed),
    findall(Root, member(Root, Written), All, Scoped),
    sort(All, Changed),
    (   ( blind_call(Whole, _) ; roaming_use(Whole, _, Access), Access \== read )
    ->  Sight = blind
    ;   Sight = clear
    ).

%!  roaming_use(+Whole:dict, -Id:integer, ?Kind:atom) is nondet.
%
%   The access goes through a raw pointer, and not to the same place each time.
roaming_use(Whole, Id, Kind) :-
    outside_uses(Whole, Uses),
    member(use(Id, Kind, _, Length, Target), Uses),
    target_root(Target, behind(Holder, Offset)),
    root_slot(Whole, Holder, Offset, leads(_, unknown)),
    (   Target = at(_, _, _), Length = int(_, _)
    ->  memberchk(use(_, write, _, _, at(Holder, Offset, _)), Uses)
    ;   true
    ).
% Where a pointer variable is assigned, `null` also stands for what it held before.
roaming_use(Whole, Id, Kind) :-
    Whole.assigned \== [],
    instruction(Whole, Id, Type, Operation),
    memory_use(Operation, Type, Kind, Pointer-_),
    targets(Whole, Pointer, Targets),
    memberchk(null, Targets).

%!  header_symbols(+Header:compound, +Scene:dict, -Symbols:list(pair)) is det.
%
%   See with_symbols/3.
header_symbols(counted(Counters), _, Symbols) :-
    foldl(counter_symbol, Counters, Symbols, 0, _).
header_symbols(walking(_, Root, Bytes), _, [slot(Root, 0)-walks(Bytes)]).
header_symbols(recorded(_, _, Changed, Sight), Scene, Symbols) :-
    findall(Key-varies,
            ( member(Key, Scene.input_keys),
              Key = value(Root, _, _),
              ( Sight == blind -> true ; memberchk(Root, Changed) )
            ),
            Symbols).

counter_symbol(Counter, Counter.cell-index(Level), Level, Next) :-
    Next is Level + 1.

%!  header_reads(+Whole:dict, -Reads:list) is det.
%
%   Reads has read(Root, Begin, End) for what the header reads, and write(Root, Begin, End) for what it writes.
%   End may be `unknown`.
header_reads(Whole, Reads) :-
    outside_uses(Whole, Uses),
    findall(Access,
            ( member(Use, Uses),
              \+ ( Use = use(Id, read, _, _, Target), instruction(Whole, Id, ptr, _), target_root(Target, behind(_, _)) ),
              (   Use = use(_, _, _, int(_, Bytes), at(Root, Begin, _)), Root = behind(_, _)
              ->  End is Begin + Bytes
              ;   use_extent(Whole, Use, Root, Begin, End)
              ),
              ( arg(2, Use, read) -> Access = read(Root, Begin, End) ; Access = write(Root, Begin, End) )
            ),
            Found),
    findall(read(Root, Begin, unknown), ( given_to_blind_call(Whole, at(Root, Begin, _)), Root = behind(_, _) ), Given, Found),
    sort(Given, Reads).

given_to_blind_call(Whole, Target) :-
    blind_call(Whole, Id),
    instruction(Whole, Id, _, call(_, Arguments)),
    member(_-Argument, Arguments),
    real_targets(Whole, Argument, Targets),
    member(Target, Targets).

%!  unseen_read(+Whole:dict, -Id:integer, -Type:atom) is nondet.
%
%   The header reads a number of Type, which may be `any`, at a place that the host cannot tell.
unseen_read(Whole, Id, Type) :-
    instruction(Whole, Id, Loaded, Operation),
    (   Operation = call(indirect(_), _)
    ->  unseen_call(Whole, Id, all),
        Type = any
    ;   Loaded \== ptr,
        memory_use(Operation, Loaded, read, Pointer-_),
        targets(Whole, Pointer, Targets),
        once(( member(lost(Load), Targets), integer(Load), \+ is_library_pointer(Whole, Load) )),
        \+ is_colour(Whole, Id),
        ( Operation = load(_, _) -> Type = Loaded ; Type = any )
    ).

%!  unplaced_read(+Whole:dict, -Id:integer, -Type:atom) is nondet.
%
%   As unseen_read/3, or the host knows only in which array the place lies, and not how far that reaches.
unplaced_read(Whole, Id, Type) :-
    (   unseen_read(Whole, Id, Type)
    ;   roaming_use(Whole, Id, read),
        ( instruction(Whole, Id, Loaded, load(_, _)) -> Loaded \== ptr, Type = Loaded ; Type = any )
    ).

% Walking a map or a set reads that (library/trees.c), and no body can change it.
is_colour(Whole, Id) :-
    library_function(Whole, Id, is_header).

%!  header_problems(+Header:compound, +Whole:dict, +Scene:dict, +Parts:list(dict))// is det.
header_problems(Header, Whole, Scene, Parts) -->
    { outside_uses(Whole, Uses),
      ( Header = recorded(_, Renewed, _, _) -> true ; Renewed = [] )
    },
    foldl(part_problem(Header, Whole, Uses, Renewed, Scene), Parts),
    foldl(moved_pointer(Header, Scene, Parts), Scene.input_keys),
    unseen_meeting(Header, Whole, Scene, Parts),
    changes_of_range(Header, Whole, Uses, Scene).

%!  is_range(+Header:compound) is semidet.
is_range(counted([Counter])) :-
    Counter.name == gpupp_position.

%!  is_repeatable(+Header:compound, +Whole:dict, -Names:list(atom)) is semidet.
%
%   It changes only what it declares and the local variables Names, so it can run again on copies of those.
is_repeatable(recorded(Scoped, _, Changed, clear), Whole, Names) :-
    subtract(Changed, Scoped, Others),
    maplist(plain_local(Whole), Others, Names).

plain_local(Whole, capture(Number), Name) :-
    arg(Number, Whole.captures, capture(Name, Type, Traits)),
    \+ memberchk(reference, Traits),
    type_shape(Type, Shape),
    memberchk(Shape, [int(_), real, pointer(_)]).

% The glue compares a counted header's bounds afterwards, and all that a repeatable one gives.
unseen_meeting(Header, Whole, Scene, Parts) -->
    (   { ( Header = recorded(_, _, _, _), \+ is_repeatable(Header, Whole, _) ; is_range(Header) ),
          once(unplaced_read(Whole, _, _)),
          compound_name_arguments(Whole.captures, _, Captures),
          read_body_scene(Whole.facts, Captures, [], [], Packed),
          unplaced_read(Whole, Read, Type),
          member(Part, Parts),
          may_have_second_name(Scene, Part.root),
          ( roaming_use(Whole, Read, read) -> true ; may_read_part(Packed, Read, Scene, Part) ),
          member(use(Write, Kind, _, _, _), Part.uses),
          Kind \== read,
          \+ ( instruction(Scene, Write, _, store(Stored, _, _, _)), \+ memberchk(Type, [any, Stored]) ),
          part_name(Scene, Part, Name),
          located(Whole, Read, At, _)
        }
    ->  problem(Scene, Write, "the body writes '~w', which the loop's header may read"-[Name],
                [ note(At, "gpupp cannot tell what this reads"),
                  "the iterations are found before the first one runs; work out a bound before the loop, or collect \c
                   them in a 'std::vector'" ])
    ;   []
    ).

% Packing tells the types of the objects on the header's way.
may_read_part(Packed, Read, Scene, Part) :-
    instruction(Packed, Read, Loaded, Operation),
    (   once(memory_use(Operation, Loaded, read, Pointer-_))
    ->  root_type(Scene, Part.root, Whole),
        element_type(Whole, Element),
        real_targets(Packed, Pointer, Targets),
        once(( member(Target, Targets),
               (   Target = part_of(node(Type, _, _), _)
               ->  ( type_within(Element, Type) ; Whole \= many(_), type_within(Type, Element) )
               ;   Target = lost(_)
               )
             ))
    ;   true
    ).

% The body follows pointers in what the range computes, such as a view of the line that it has just read.
gives_views(Scene) :-
    member(behind(capture(Number), 0)-[part_of(node(Type, _, _), _)], Scene.entries),
    arg(Number, Scene.captures, capture(gpupp_sequence, _, _)),
    \+ type_shape(Type, record('gpupp::detail::ElementPlace', _, _, _)).

% Nothing records what walking a range changes.
changes_of_range(Header, Whole, Uses, Scene) -->
    (   { is_range(Header),
          (   member(use(Id, Kind, _, _, Target), Uses),
              target_root(Target, global(Symbol)),
              member(Key, Scene.input_keys),
              arg(1, Key, global(Symbol))
          ;   instruction(Whole, Id, Type, Operation),
              memory_use(Operation, Type, Kind, Pointer-_),
              targets(Whole, Pointer, Targets),
              memberchk(lost(_), Targets)
          ;   gives_views(Scene),
              blind_call(Whole, Id),
              arg(Number, Whole.captures, capture(gpupp_range, _, _)),
              may_reach(Whole, Id, capture(Number))
          ),
          Kind \== read
        }
    ->  problem(Whole, Id, "finding the range's elements writes what the body may use",
                ["that is done before the first iteration; collect all that the body needs in a 'std::vector', and loop over that"])
    ;   []
    ).

%!  moved_locals(+Entries:list(dict), +Whole:dict)// is det.
%
%   The parts of a `_local` array are counted from one place, so the header may not move it.
moved_locals(Entries, Whole) -->
    { outside_uses(Whole, Uses) },
    foldl(moved_local(Whole, Uses), Entries).

moved_local(Whole, Uses, Entry) -->
    (   { _{kind: local, name: Name} :< Entry,
          member(use(Write, Kind, _, _, at(Root, Offset, _)), Uses),
          Kind \== read,
          Root \= behind(_, _),
          place_name(Whole, Root, Offset, Name)
        }
    ->  problem(Whole, Write, "the loop's header moves '~w', which '_local' moves for each iteration"-[Name],
                ["count with an index, and leave '~w' at the first iteration's part"-[Name]])
    ;   []
    ).

part_problem(Header, Whole, Uses, Renewed, Scene, Part) -->
    { _{root: Root, begin: Begin, end: End, uses: Own} :< Part,
      part_name(Scene, Part, Name)
    },
    (   { member(use(Write, Kind, _, _, _), Own), Kind \== read }
    ->  (   { memberchk(Root, Renewed),
              \+ ( Root = capture(Number), arg(Number, Scene.captures, capture(_, _, Traits)), memberchk(reference, Traits) )
            }
        ->  []
        ;   { is_counter(Header, Root, Begin, End) ; memberchk(Root, Renewed) ; memberchk(Root, Scene.scoped) }
        ->  problem(Scene, Write, "the body assigns '~w', a variable of the loop's header"-[Name],
                    ["work on a copy of it, or index the array that it stands for"])
        ;   { header_use(Whole, Uses, Root, Begin, End, Use, _) }
        ->  { located(Whole, Use, At, _) },
            problem(Scene, Write, "the body writes '~w', which the loop's header uses"-[Name],
                    [ note(At, "it is used here"),
                      "the iterations are counted before the first one runs; let the header use a copy" ])
        ;   { blind_call(Whole, Call), may_reach(Whole, Call, Root) }
        ->  { located(Whole, Call, At, _) },
            problem(Scene, Write, "the body writes '~w', which a function in the loop's header may read"-[Name],
                    [ note(At, "gpupp cannot see what this does"),
                      "call it before the loop, and let the header use its result" ])
        ;   []
        )
    ;   { Part.role == shared,
          header_use(Whole, Uses, Root, Begin, End, Use, Kind),
          Kind \== read
        }
    ->  problem(Whole, Use, "the loop's header changes '~w', which the body uses"-[Name],
                ["the header runs before the first iteration; fill '~w' before the loop"-[Name]])
    ;   []
    ).

is_counter(Header, Root, Begin, End) :-
    ( Header = counted(Counters) ; Header = walking(Only, _, _), Counters = [Only] ),
    member(Counter, Counters),
    get_dict(cell, Counter, value(Root, Offset, _)),
    After is Offset + 1,
    overlap(Begin, End, Offset, After).

header_use(Whole, Uses, Root, Begin, End, Id, Kind) :-
    member(Use, Uses),
    use_extent(Whole, Use, Root, First, Last),
    overlap(Begin, End, First, Last),
    Use = use(Id, Kind, _, _, _).

may_reach(Whole, Call, Root) :-
    (   Root = global(_), \+ unseen_call(Whole, Call, _)
    ->  true
    ;   instruction(Whole, Call, _, Operation),
        operand(Operation, Operand),
        targets(Whole, Operand, Targets),
        member(Target, Targets),
        target_root(Target, Root)
    ->  true
    ;   Root = behind(Holder, _),
        may_reach(Whole, Call, Holder)
    ).

moved_pointer(Header, Scene, Parts, Key) -->
    (   { Header = recorded(_, _, Changed, _),
          Key = slot(Root, Offset),
          memberchk(Root, Changed),
          (   member(Part, Parts), get_dict(root, Part, behind(Root, Offset)), get_dict(uses, Part, [use(Id, _, _, _, _)|_])
          ;   arg(Id, Scene.inputs, Input), Input == Key
          ),
          place_name(Scene, Root, Offset, Name)
        }
    ->  problem(Scene, Id, "the body uses '~w', which the loop's header points elsewhere for each iteration"-[Name],
                ["count with an index, and subscript an array with it"])
    ;   []
    ).
