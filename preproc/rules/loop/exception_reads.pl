:- module(gpupp_exception_reads,
          [ doomed_findings/3           % +Facts, +Analysis, -Findings
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../code/code').
:- use_module('../code/influence', [influence/4]).
:- use_module('../code/layout', [scalar_at/3, type_size/2]).
:- use_module('../code/places').
:- use_module('../code/printing', [is_output/1]).
:- use_module(endings, [ending_block/3]).
:- use_module(header_reach, [open_call/3]).
:- use_module(sharing).
:- use_module(unseen).

/** <module> What the way to an exception touches

That code runs only on the host, perhaps after later iterations, and no check covers it. So each of its reads
must be shown to be of something that nothing writes, or that is the iteration's own. What cannot be shown
is a _finding_, which costs speed and never the result:

| finding | the code may ... | so |
|---|---|---|
| acts | print or write outside | host threads keep the order |
| shows(own) | read what only this iteration writes | a device's call is undone before the host throws |
| shows(others) | read what other iterations write | both, and the host runs all iterations up to this one |
| input(Key) | read a number that the header assigns | that is recorded |
| shows_header | read anything else that the header changes | the loop is serial |

The scene has lost this code, so a _full_ scene is made, with the same numbers for values and blocks.
*/

%!  doomed_findings(+Facts:compound, +Analysis:dict, -Findings:list) is det.
%
%   Facts are the body's. Analysis has `header`, `whole`, `scene` and `parts`, as a plan has.
doomed_findings(Facts, Analysis, Findings) :-
    Scene = Analysis.scene,
    (   \+ ending_block(Scene, exception, _)
    ->  Findings = []
    ;   compound_name_arguments(Scene.captures, _, Captures),
        without_doom(Facts, Undoomed),
        read_scene(Undoomed, Captures, Full),
        findall(Place, ( instruction(Scene, Id, _, _), \+ unseen_call(Full, Id, _), touched_place(Full, Id, write, Place) ), ByBody),
        findall(Place, touched_place(Analysis.whole, _, write, Place), ByHeader),
        maplist(sort, [ByBody, ByHeader], [Written, Changed]),
        Context = Analysis.put(_{full: Full, written: Written, changed: Changed}),
        findall(Finding,
                (   throwing_operations(Scene, Block, Operations),
                    member(Id-Operation, Operations),
                    finding(Context, Block, Id, Operation, Finding)
                ;   uses_partial_result(Context),
                    Finding = shows(others)
                ;   memberchk(remark(handler, _), Scene.remarks),
                    handler_finding(Context, Finding)
                ),
                Found),
        sort(Found, Findings)
    ).

% A block is named after its nearest end, and may have others.
throwing_operations(Scene, Block, Operations) :-
    ending_block(Scene, Kind, Block),
    doomed_operations(Scene, Block, Operations),
    once(( Kind == exception ; member(_-call(external(Name, never), _), Operations), sub_atom(Name, _, _, _, throw) )).

% The facts have nothing of a handler that throws again.
handler_finding(_, shows(others)).
handler_finding(Context, shows_header) :-
    once(( Context.header = recorded(_, _, _, _) ; stale_finding(Context, anywhere(any), shows_header) )).

% A block with a post-dominator counts as leading to a return.
without_doom(code(Functions0, Globals, Positions, Remarks, Count), code(Functions, Globals, Positions, Remarks, Count)) :-
    maplist(live_function, Functions0, Functions).

live_function(function(Symbol, Parameters, Results, Blocks0, Loops), function(Symbol, Parameters, Results, Blocks, Loops)) :-
    maplist(live_block, Blocks0, Blocks).

live_block(block(Id, Above, _, Loop, Instructions, End), block(Id, Above, Id, Loop, Instructions, End)).

finding(Context, _, Id, Operation, acts) :-
    once(( touched_place(Context.full, Id, write, _)
         ; unseen_call(Context.full, Id, all)
         ; Operation = call(Callee, Arguments), has_hidden_state(Callee, Arguments)
         )).
finding(Context, _, Id, Operation, Finding) :-
    (   unseen_call(Context.full, Id, Reach), Reach \== given
    ;   Operation = load(Pointer, _), memberchk(Pointer, Context.full.assigned), \+ memberchk(Pointer, Context.scene.assigned)
    ),
    stale_finding(Context, anywhere(any), Finding).
finding(Context, Block, Id, Operation, Finding) :-
    touched_place(Context.full, Id, read, Place),
    once(stale_finding(Context, Place, _)),
    (   input_key(Context, Id, Place, Key)
    ->  Key = value(_, _, _),
        \+ memberchk(Key, Context.scene.input_keys),
        \+ memberchk(Key-index(_), Context.scene.symbols),
        Finding = input(Key)
    ;   same_access(Context, Block, Id, Operation, Live),
        is_own(Context, Block, Live)
    ->  is_written_place(Context, Place),
        Finding = shows(own)
    ;   stale_finding(Context, Place, Finding)
    ).

has_hidden_state(Callee, Arguments) :-
    (   is_output(Callee)
    ->  Arguments = [_-int(_, 1)|_], Callee \= external('gpupp.byte', _)
    ;   Callee = external(Name, _),
        wildcard_match('{*printf,puts,putchar,perror,rand,random,?rand48,strtok,*getc*,*scanf,read,write}', Name),
        \+ wildcard_match('*s{,n}printf', Name)
    ).

stale_finding(Context, Place, shows(others)) :-
    is_written_place(Context, Place).
stale_finding(Context, Place, shows_header) :-
    once(( member(Changed, Context.changed), may_share(Place, Changed)
         ; open_call(Context.whole, all, _), may_share(Place, anywhere(any))
         )).

% A number that each iteration gets for itself, as the header has left it. The call checks that it has no other name.
input_key(Context, Id, Place, Key) :-
    _{full: Full, scene: Scene} :< Context,
    instruction(Full, Id, Type, load(Pointer, _)),
    real_targets(Full, Pointer, [at(Root, Offset, _)]),
    \+ ( member(Written, Context.written), arg(1, Written, Root), may_share(Written, Place) ),
    (   Type == ptr
    ->  memberchk(slot(Root, Offset), Scene.input_keys),
        Key = slot(Root, Offset)
    ;   Key = value(Root, Offset, Type),
        (   ( memberchk(Key, Scene.input_keys) ; memberchk(Key-index(_), Scene.symbols) )
        ->  true
        ;   Context.header = recorded(_, _, _, _),
            Root = capture(_),
            \+ is_borrowed(Full, Root),
            memberchk(Type, [i8, i16, i32, i64, f32, f64]),
            root_type(Full, Root, Own),
            scalar_at(Own, 0, scalar(_, Size)),
            type_size(Own, Size)
        )
    ).

% Live is an access of the kernel's to at least the bytes that Id reads.
same_access(Context, Block, Id, Operation, Live) :-
    _{full: Full, scene: Scene} :< Context,
    is_in_iteration(Scene, Block),
    block_of(Full, Id, Own),
    is_in_iteration(Full, Own),
    instruction(Full, Id, Type, _),
    memory_use(Operation, Type, read, Pointer-int(_, Bytes)),
    formula(Context, Pointer, Formula),
    instruction(Scene, Live, LiveType, LiveOperation),
    memory_use(LiveOperation, LiveType, Kind, LivePointer-int(_, LiveBytes)),
    Kind \== atomic,
    LiveBytes >= Bytes,
    formula(Context, LivePointer, Formula).

% No other iteration writes what this one has accessed, nor what lies in its row. Updates are exempt from that.
is_own(Context, Block, Live) :-
    _{scene: Scene, parts: Parts} :< Context,
    findall(Part, ( member(Part, Parts), get_dict(uses, Part, Uses), memberchk(use(Live, _, _, _, _), Uses) ), Owners),
    \+ ( member(Part, Owners), is_updated(Part) ),
    \+ ( Owners == [], Scene.objects \== none, member(Word, ['_tally', '_atomics']), memberchk(Word, Scene.objects.words) ),
    block_of(Scene, Live, Earlier),
    is_in_iteration(Scene, Earlier),
    (   dominates(Scene, Earlier, Block)
    ->  true
    ;   Owners = [Array],
        _{role: shared, own: rows(_, _), meets: never} :< Array,
        Context.header = counted([_]),
        memberchk(use(Live, _, Pointer, _, _), Array.uses),
        formula(Context, Pointer, Formula),
        \+ sub_term(opaque(_), Formula),
        % The check of overlapping arrays sees only accesses that happen.
        \+ ( touched_place(Context.full, Live, _, Place),
             member(Written, Context.written),
             \+ arg(1, Written, Array.root),
             may_share(Place, Written)
           )
    ).

is_updated(Part) :-
    (   Part.role == shared
    ->  ( Part.updates \== [] ; get_dict(bits, Part, true) ; memberchk(use(_, atomic, _, _, _), Part.uses) )
    ;   \+ memberchk(Part.role, [copy, latest, scratch(_)])
    ),
    !.

% Two values with one formula are equal within an iteration.
formula(Context, Operand, Formula) :-
    formula(Context, 8, Operand, Formula).

formula(Context, Depth, Operand, Formula) :-
    (   \+ integer(Operand)
    ->  Formula = Operand
    ;   succ(Less, Depth),
        definition(Context.full, Operand, Type, Operation),
        formula_parts(Operation, Name, Operands),
        ( Name == load -> is_steady(Context, Operand) ; true )
    ->  maplist(formula(Context, Less), Operands, Parts),
        ( Name = binary(Operator), memberchk(Operator, [add, mul]) -> msort(Parts, Ordered) ; Ordered = Parts ),
        Formula = made(Name, Type, Ordered)
    ;   Formula = opaque(Operand)
    ).

formula_parts(load(Pointer, _), load, [Pointer]).
formula_parts(member(Pointer, Offset), member(Offset), [Pointer]).
formula_parts(element(Pointer, Index, Size), element(Size), [Pointer, Index]).
formula_parts(cast(Kind, _, Value), cast(Kind), [Value]).
formula_parts(binary(Operator, Left, Right, _), binary(Operator), [Left, Right]).

is_steady(Context, Load) :-
    Full = Context.full,
    instruction(Full, Load, _, load(Pointer, _)),
    real_targets(Full, Pointer, [_]),
    touched_place(Full, Load, read, Place),
    ( input_key(Context, Load, Place, _) -> true ; \+ is_written_place(Context, Place) ),
    !.

is_written_place(Context, Place) :-
    member(Written, Context.written),
    may_share(Place, Written),
    !.

% An iteration on its own has only its share of a reduction or a tally.
uses_partial_result(Context) :-
    _{scene: Scene, full: Full} :< Context,
    member(Part, Context.parts),
    is_updated(Part),
    \+ get_dict(bits, Part, true),
    findall(Load, member(use(Load, read, _, _, _), Part.uses), Loads),
    ( Part.role = extreme(_) -> Partial = Loads ; influence(Scene, Loads, [], Partial) ),
    member(Value, Partial),
    integer(Value),
    users(Full, Value, Users),
    member(User, Users),
    ( User = end(Block) -> \+ ( terminator(Scene, Block, End), End \= fail(_, _) ) ; \+ instruction(Scene, User, _, _) ),
    !.
