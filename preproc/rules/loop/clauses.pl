:- module(gpupp_clauses,
          [ clause_of/3,                % +Scene, +Part, -Clause
            clause_role//5              % +Scene, +Clause, +Part, +Found, -Role
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/coverage').
:- use_module('../code/places').
:- use_module('../code/problems').
:- use_module(parts).
:- use_module(work_arrays, [is_work_array/1]).

/** <module> What OpenMP's `private`, `firstprivate` and `threadprivate` add to the roles of variables.pl

Each iteration has a copy, also where gpupp cannot prove that it assigns it before it
reads it. `private` is the user's word for that. The other two start with a value, so the
device _tracks_ what the iteration has assigned, and any other read is an error.

A part gets the keys `tracked`, the bytes that one flag stands for, and `is_restored`.
*/

largest_copy(65536).

%!  clause_of(+Scene:dict, +Part:dict, -Clause:atom) is semidet.
%
%   The body writes Part, of which each OpenMP thread would have its own.
clause_of(Scene, Part, Clause) :-
    is_written(Part),
    root_clause(Scene, Part.root, Clause).

root_clause(Scene, Root, Clause) :-
    (   Root = behind(Holder, Offset)
    ->  root_slot(Scene, Holder, Offset, leads(_, up_to(_))),
        root_clause(Scene, Holder, Clause)
    ;   Root = global(Symbol),
        memberchk(remark(threadprivate(Symbol), _), Scene.remarks)
    ->  Clause = threadprivate
    ;   (   Root = capture(Number)
        ->  arg(Number, Scene.captures, capture(Name, _, _))
        ;   Root = global(Symbol),
            memberchk(remark(named(Symbol), _), Scene.remarks),
            global(Scene, Symbol, variable(_, Name, _, _))
        ),
        memberchk(Name-Clause, Scene.privatised),
        \+ memberchk(Name-lastprivate, Scene.privatised)
    ).

%!  clause_role(+Scene:dict, +Clause:atom, +Part:dict, +Found, -Role:dict)// is det.
%
%   Found is Part with the role that it has without the clause, or `none`.
clause_role(Scene, Clause, Part, Found, Role) -->
    { coverage(Scene, Part.root, Part.uses, Coverage),
      findall(Use, ( member(Use, Part.uses), \+ arg(2, Use, write), \+ is_written_before(Coverage, Use) ), Doubtful),
      part_name(Scene, Part, Name),
      once(( member(use(Write, Kind, _, _, _), Part.uses), Kind \== read )),
      ( Clause == threadprivate -> Marks = _{role: scratch(unused)} ; Marks = _{role: scratch(unused), is_restored: true} ),
      largest_copy(Most)
    },
    (   { Found \== none, is_work_array(Found), \+ ( get_dict(preset, Found, _), has_small_size(Part) ) }
    ->  { Clause == threadprivate -> Role = Found ; Role = Found.put(is_restored, true) }
    ;   { Doubtful == [], Found \== none, ( Found.role = scratch(_) ; Found.role == latest ) }
    ->  { Clause == threadprivate -> Role = Found ; Role = Found.put(Marks) }
    ;   { member(use(Read, _, _, _, _), Doubtful),
          (   \+ may_follow_write(Scene, Part, Read)
          ;   Clause \== private, member(use(_, _, Pointer, _, _), Part.uses), \+ real_targets(Scene, Pointer, [_])
          )
        }
    ->  { Role = Part.put(role, scratch(unused)),
          located(Scene, Write, At, _)
        },
        problem(Scene, Read, "the ~w '~w' may carry a value from one iteration to the next"-[Clause, Name],
                [ note(At, "it is assigned here"),
                  "assign '~w' in each iteration before it is read, or make it a reduction"-[Name] ])
    ;   { \+ has_small_size(Part) }
    ->  { Role = Part.put(_{role: scratch(unused), end: 0}) },
        problem(Scene, Write, "each iteration needs a copy of the ~w '~w', whose size is not a constant of at most ~D bytes"-
                              [Clause, Name, Most],
                ["declare it inside the loop, with a constant size or as a 'std::vector'; or let each iteration assign the same \c
                  elements before it reads them"])
    ;   { Doubtful == [] ; Clause == private }
    ->  { Role = Part.put(Marks) }
    ;   { foldl(finer_grain(Scene), Part.uses, 8, Grain),
          Role = Part.put(Marks).put(tracked, Grain)
        }
    ).

has_small_size(Part) :-
    largest_copy(Most),
    integer(Part.end),
    Part.end - Part.begin =< Most.

may_follow_write(Scene, Part, Read) :-
    block_of(Scene, Read, Block),
    member(use(Write, write, _, _, _), Part.uses),
    block_of(Scene, Write, From),
    (   \+ ( is_in_iteration(Scene, From), is_in_iteration(Scene, Block) )
    ;   From =:= Block, Write < Read
    ;   terminator(Scene, From, End),
        successors(End, Nexts),
        reachable(Scene, Nexts, [], Later),
        memberchk(Block, Later)
    ),
    !.

finer_grain(Scene, use(Id, _, _, Length, _), Grain0, Grain) :-
    instruction(Scene, Id, _, Operation),
    (   ( Operation = load(_, Align) ; Operation = store(_, _, _, Align) )
    ->  Length = int(_, Bytes),
        Grain is gcd(Grain0, gcd(Bytes, Align))
    ;   Grain = 1
    ).
