:- module(gpupp_kernel,
          [ kernel/5                    % +Scene, +Parts, +Marks, +Depth, -Kernel
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, maplist/2, maplist/3, maplist/5]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [member/2, nth0/3, sum_list/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3]).
:- use_module('../code/code').
:- use_module(functions).
:- use_module(names).
:- use_module(objects).
:- use_module(operations, [value_type/4]).
:- use_module(own_copies).
:- use_module(refill).
:- use_module(strays).
:- use_module(tables).
:- use_module(work_arrays).

/** <module> The OpenCL C of one iteration
*/

% Words that surely fit a device's constant memory beside the runtime's own.
most_constant_words(6144).

%!  kernel(+Scene:dict, +Parts:list(dict), +Marks:list, +Depth, -Kernel:dict) is det.
%
%   Each shared part has its parameter's `number`. Depth limits recursion (spills.pl), and Scene.hot is the loop to refill. Kernel has
%
%     - declarations, body: atoms
%     - keys: what the host is to pass (names.pl); tables: the words of that key, or []
%     - abilities, failures, outputs, private_bytes: for the clauses of the procedure
kernel(Scene0, Parts0, Marks, Depth, Kernel) :-
    maplist(with_base(Scene0), Parts0, Parts),
    printing_scene(Scene0, Parts, Marks, Depth, Scene, Words),
    get_dict(functions, Scene, [Iteration|Others]),
    iteration_text(Scene, Iteration, Opener-Closer, Variables, Statements),
    exclude(is_shared, Parts, Private),
    maplist(own_copy(Scene), Private, Copies, Befores, Afters),
    findall(['  __global char* const ', Base, ' = (__global char*)', Data, ';\n'],
            ( member(Part, Parts), is_shared(Part), get_dict(base, Part, Base), part_variable(Scene, Part, data, Data) ),
            Bases),
    ( Others == [] -> Prototypes-Definitions = []-[] ; other_functions(Scene, Unpacking, Prototypes, Definitions) ),
    object_declarations(Scene, Objects),
    phrase(pieces([Copies, Variables, Bases, Objects, Befores], Needs, Needs1), Opening),
    work_checks(Scene, Parts, Checks),
    phrase(pieces([Checks, Statements, Afters], Needs1, Needs2), Rest),
    phrase(pieces([Prototypes, Definitions], Needs2, []), Functions),
    sort(Needs, Needed),
    findall(Key, ( member(Key, Needed), is_key(Key, Scene) ), Keys),
    findall(failure(Place, Text), member(failure(Place, Text), Needed), Failures),
    ( Others == [] -> Common-Packing = ''-'' ; common(Scene, Parts, Keys, Common, Packing, Unpacking) ),
    preamble(Scene, Needed, Marks, Words, Preamble),
    findall(output(Site), member(output(Site), Needed), Outputs),
    findall(Item-Number, ( member(Items, [Failures, Outputs]), nth0(Number, Items, Item) ), Numbered),
    list_to_assoc(Numbered, Numbers),
    maplist(joined(Numbers), [[Preamble, Common|Functions], [Opener|Opening], [Packing|Rest]], [Declarations, Front, Back]),
    atomic_list_concat([Front, Back, Closer], Body),
    findall(Ability, member(ability(Ability), Needed), Abilities),
    findall(Bytes, member(private(_, Bytes), Needed), Sizes),
    sum_list(Sizes, PrivateBytes),
    ( memberchk(tables, Keys) -> Tables = Words ; Tables = [] ),
    Kernel = _{declarations: Declarations, body: Body, keys: Keys, tables: Tables, abilities: Abilities, failures: Failures,
               outputs: Outputs, private_bytes: PrivateBytes}.

iteration_text(Scene0, Iteration, Braces, Variables, Statements) :-
    (   Scene0.hot == none
    ->  Braces = '{\n'-'}',
        body_text(Scene0, [Iteration], Variables, Statements)
    ;   Braces = ''-'',
        Scene = Scene0.put(recursion, none),
        body_variables(Scene, [Iteration], Declarations),
        refill_text(Scene, Iteration, Lasting, Statements),
        Variables = [Declarations, Lasting, 'GPUPP_ITEM_BEGIN\n']
    ).

with_base(Scene, Part, Part.put(base, Base)) :-
    part_variable(Scene, Part, at, Base).

is_shared(Part) :-
    Part.role == shared,
    \+ get_dict(work, Part, _).

printing_scene(Scene0, Parts, Marks, Depth, Scene, Words) :-
    map_list_to_pairs(get_dict(root), Parts, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    list_to_assoc(Grouped, RootParts),
    live_values(Scene0, Live),
    table_layout(Scene0, Live, Offsets, Words),
    length(Words, Count),
    most_constant_words(Most),
    ( Count > Most -> Space = '__global ' ; Space = '__constant ' ),
    new_table(Scene0, blocks, BlockMarks),
    foldl(enter_mark(BlockMarks), Marks, 0, _),
    new_table(Scene0, values, Notes),
    foldl(part_notes(Scene0), Parts, NotePairs, ObjectNotes),
    phrase(object_notes(Scene0), ObjectNotes),
    sort(NotePairs, SortedNotes),
    group_pairs_by_key(SortedNotes, GroupedNotes),
    maplist(enter_notes(Notes), GroupedNotes),
    escapes(Scene0.put(root_parts, RootParts), Parts, Escapes),
    Scene = Scene0.put(_{escapes: Escapes, root_parts: RootParts, live: Live, table_offsets: Offsets, table_space: Space,
                         block_marks: BlockMarks, notes: Notes, depth: Depth, labels: [], prefix: b}).

enter_mark(Table, mark(Block, _, _, _, _), Number, Next) :-
    arg(Block, Table, Number),
    Next is Number + 1.

enter_notes(Table, Id-Notes) :-
    arg(Id, Table, Notes).

% Flattens a text, and takes out what it needs. A variable is a text that is known later.
pieces(Text, Needs0, Needs) -->
    (   { var(Text) }
    ->  [Text],
        { Needs = Needs0 }
    ;   { Text = [First|Rest] }
    ->  pieces(First, Needs0, Needs1),
        pieces(Rest, Needs1, Needs)
    ;   { Text == [] }
    ->  { Needs = Needs0 }
    ;   { Text = need(What) }
    ->  { Needs0 = [What|Needs] }
    ;   { Text = failure(_, _) ; Text = output(_) }
    ->  [Text],
        { Needs0 = [Text|Needs] }
    ;   [Text],
        { Needs = Needs0 }
    ).

joined(Numbers, Pieces, Text) :-
    maplist(with_number(Numbers), Pieces, Atomics),
    atomic_list_concat(Atomics, Text).

with_number(Numbers, Piece, Atomic) :-
    ( atomic(Piece) -> Atomic = Piece ; get_assoc(Piece, Numbers, Atomic) ).

flat(Text, Atom) :-
    phrase(pieces(Text, _, _), Pieces),
    atomic_list_concat(Pieces, Atom).

is_key(tables, Scene) :-
    !,
    Scene.table_space == '__global '.
is_key(Key, _) :-
    memberchk(Key, [value(_, _, _), host(_), distance(_, _, _), position, last, stride]).

preamble(Scene, Needed, Marks, Words, Text) :-
    findall(['#include <gpupp/', Name, '.cl>\n'], ( Name = values ; member(library(Name), Needed) ), Includes),
    findall(['gpupp_mark_', Number, ', '], nth0(Number, Marks, _), Enumerators),
    (   memberchk(tables, Needed),
        \+ is_key(tables, Scene)
    ->  key_name(Scene, tables, Tables),
        words_text(Words, List),
        Constants = ['__constant gpupp_i64 ', Tables, '[] = {\n', List, '0};\n']
    ;   Constants = []
    ),
    ( aggregate_all(max(Size), member(spill(Size), Needed), Most) -> Spills = ['#define GPUPP_SPILL_WORDS ', Most, '\n'] ; Spills = [] ),
    map_definitions(Scene, Maps),
    flat([Spills, Maps, Includes, 'enum { ', Enumerators, 'gpupp_mark_count };\n', Constants], Text).

% What functions that were not inlined get from the iteration.
common(Scene, Parts, Keys, Common, Packing, Unpacking) :-
    findall(Type-Name,
            (   member(Key, Keys),
                key_name(Scene, Key, Name),
                key_type(Key, Scene, Type)
            ;   member(Part, Parts),
                get_dict(base, Part, Name),
                ( is_shared(Part) -> Type = '__global char*' ; Type = 'char*' )
            ;   object_variable(Scene, Type, Name)
            ),
            Fields),
    findall([' ', Type, ' ', Name, ';'], member(Type-Name, Fields), Members),
    findall([', (', Type, ')', Name], member(Type-Name, Fields), Values),
    findall(['  ', Type, ' const ', Name, ' = gpupp_common->', Name, ';\n'], member(Type-Name, Fields), Copies),
    flat(['typedef struct { char first;', Members, ' } gpupp_shared;\n'], Common),
    flat(['  const gpupp_shared gpupp_all = {0', Values, '}, *const gpupp_common = &gpupp_all;\n'], Packing),
    flat(Copies, Unpacking).

key_type(Key, Scene, Text) :-
    (   Key = value(_, _, Type), Type \== ptr
    ->  value_type(Scene, null, Type, Text)
    ;   Key == tables
    ->  Text = '__global char*'
    ;   ( Key = host(_) ; Key = value(_, _, _) )
    ->  Text = ulong
    ;   Text = long
    ).
