:- module(gpupp_heap,
          [ heap_statement/4,           % +Scene, +Id, +Operation, -Text
            heap_declaration/2,         % +Scene, -Text
            uses_heap/1                 % +Scene
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/places').
:- use_module('../code/problems', [user_line/3]).
:- use_module(pointers).

/** <module> Allocation that ends with the iteration, in runtime/kernels/heap.cl

The scene has the heap's size as `heap_bytes`.
*/

%!  uses_heap(+Scene:dict) is semidet.
uses_heap(Scene) :-
    instruction(Scene, _, _, Operation),
    heap_call(Operation, _),
    !.

%!  heap_declaration(+Scene:dict, -Text) is det.
heap_declaration(Scene, [ '  gpupp_i64 gpupp_heap[', Words, '] __attribute__((aligned(16))); gpupp_start_heap(gpupp_heap, ', Words,
                          ');\n', need(library(heap)), need(library(tagged)), need(private(heap, Bytes)) ]) :-
    Words is Scene.heap_bytes // 8 + 3,
    Bytes is 8 * Words.

%!  heap_statement(+Scene:dict, +Id:integer, +Operation, -Text) is semidet.
heap_statement(Scene, Id, Operation, Text) :-
    heap_call(Operation, Action),
    user_line(Scene, Id, Place),
    (   Action = release(Pointer)
    ->  release(Scene, Place, Pointer, Text)
    ;   Action =.. [Name|Operands],
        findall([', ', Argument], ( member(Operand, Operands), argument(Scene, Operand, Argument) ), Arguments),
        format(string(Words), "the iteration has allocated more than ~w bytes; give gpupp a larger -DGPUPP_HEAP_BYTES",
               [Scene.heap_bytes]),
        failure(Place, Words, Failure),
        pointer_space(Scene, Id, Space),
        converted(Scene, private, Space, '(char*)(gpupp_heap + first)', Block),
        ( Action = allocate_copy(Old, _) -> release(Scene, Place, Old, Release) ; Release = [] ),
        Text = [ '{ const long first = gpupp_', Name, '(gpupp_heap', Arguments, '); if (first == 0) ', Failure, ' ', Release,
                 ' v', Id, ' = ', Block, '; }' ]
    ).

release(Scene, Place, Pointer, ['if (!gpupp_release(gpupp_heap, ', Number, ')) ', Failure]) :-
    argument(Scene, Pointer, Number),
    failure(Place, "this frees memory that the iteration has not allocated; free it after the loop", Failure).

argument(Scene, Operand, Text) :-
    (   Operand = int(_, Number)
    ->  Text = [Number, 'UL']
    ;   definition(Scene, Operand, i64, _)
    ->  Text = [v, Operand]
    ;   pointer_in(Scene, Operand, tagged, Text)
    ).

failure(Place, Words, ['{ gpupp_fail(', failure(Place, Words), '); goto gpupp_leave; }']).
