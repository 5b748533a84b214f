:- module(gpupp_records,
          [ record_statement/3          % +Scene, +Operation, -Text
          ]).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module('../code/printing').
:- use_module('../loop/streams', [standard_stream/3]).
:- use_module(library, [constant_bytes/3]).
:- use_module(operations, [value_text/3]).
:- use_module(pointers).

/** <module> A call that prints, as a record of runtime/kernels/output.cl

The host makes the call after the kernel. What it must know beside the record's words is an _output site_:
literal(Bytes), `byte`, or call(Name, Stream, Types, Words). A text holds output(Site) in place of its number.
*/

%!  record_statement(+Scene:dict, +Operation, -Text) is semidet.
record_statement(Scene, Operation, Text) :-
    output_call(Operation, Output),
    site(Output, Scene, Site, Words),
    length(Words, Count),
    Record = ['gpupp_record(', output(Site), ', ', Count, ');', need(library(output))],
    findall([' words[', Number, '] = ', Word, ';'], nth0(Number, Words, Word), Stores),
    ( Words == [] -> Text = Record ; Text = ['{ __global ulong* const words = ', Record, Stores, ' }'] ).

site(literal(Pointer, Length), Scene, literal(Bytes), []) :-
    length(Bytes, Length),
    ( Length =:= 0 -> true ; constant_bytes(Scene, Pointer, All), append(Bytes, _, All) ).
site(byte(Byte), Scene, byte, [Word]) :-
    word(Scene, Byte, Word).
site(call(Name, Operand, Arguments), Scene, call(Name, Stream, Types, Count), Words) :-
    pairs_keys(Arguments, Types),
    exclude(==(ptr-null), Arguments, Numbers),
    maplist(word(Scene), Numbers, Own),
    (   standard_stream(Scene, Operand, Stream)
    ->  Words = Own
    ;   ( host_address(Scene, Operand, Address) -> true ; pointer_in(Scene, Operand, tagged, Address) ),
        Stream-Words = given-[Address|Own]
    ),
    length(Words, Count).

word(Scene, Type-Operand, Word) :-
    value_text(Scene, Operand, Value),
    ( member(Type-Cast, [f32-as_uint, f64-as_ulong]) -> Word = [Cast, '(', Value, ')'] ; Word = Value ).
