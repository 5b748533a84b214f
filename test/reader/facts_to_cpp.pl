/** <module> Turns facts back into a program, so that their meaning can be tested by running it.

The program prints the name and the result of each probe, which must capture nothing and return a 64-bit
integer. What the reference of the facts does not list has no clause here. Integers are kept unsigned.
*/
:- module(facts_to_cpp, [facts_program/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).

%!  facts_program(+Facts:list, -Text:string) is semidet.
facts_program(Facts, Text) :-
    findall(Name-Code, member(instance(Name, _, [], [Code]), Facts), Probes),
    with_output_to(string(Text),
                   ( format("#include \"run_facts.h\"~n"),
                     forall(nth1(Number, Probes, Name-Code), probe(Number, Name, Code)),
                     format("int main() {}~n") )).

probe(Number, Name, code(Functions, Globals, _, _, _)) :-
    format("namespace probe~w {~n", [Number]),
    forall(member(Function, Functions), ( head(Function), format(";~n") )),
    forall(member(table(Symbol, _, Align, Bytes, []), Globals),
           ( identifier(Symbol, Table),
             atomic_list_concat(Bytes, ',', List),
             format("alignas(~w) i8 ~w[] = {~w};~n", [Align, Table, List]) )),
    forall(member(Function, Functions), function(Function)),
    Functions = [function(Symbol, [], [i64], _, _)|_],
    identifier(Symbol, Entry),
    format("int shown = std::printf(\"~w %lu\\n\", ~w());~n}~n", [Name, Entry]).

identifier(Symbol, Identifier) :-
    variant_sha1(Symbol, Hash),
    atom_concat(s, Hash, Identifier).

type(Types, Type) :-
    (   atom(Types)
    ->  Type = Types
    ;   Types = [Type]
    ->  true
    ;   atomic_list_concat(Types, ',', List),
        format(atom(Type), "std::tuple<~w>", [List])
    ).

head(function(Symbol, Parameters, Results, _, _)) :-
    identifier(Symbol, Name),
    (   Results == []
    ->  Result = void
    ;   type(Results, Result)
    ),
    findall(Text, ( member(Id-Type, Parameters), format(atom(Text), "~w v~w", [Type, Id]) ), Texts),
    atomic_list_concat(Texts, ',', List),
    format("~w ~w(~w)", [Result, Name, List]).

function(Function) :-
    Function = function(_, _, _, Blocks, _),
    head(Function),
    format(" {~nint from = 0;~n"),
    forall(( member(block(_, _, _, _, Instructions, _), Blocks), member(i(Id, Types, Operation, _), Instructions),
             Types \== void ),
           ( type(Types, Type),
             format("~w v~w, next~w;~n", [Type, Id, Id]),
             forall(Operation = alloca(Bytes, Align, _), format("alignas(~w) i8 local~w[~w];~n", [Align, Id, Bytes])) )),
    forall(member(Block, Blocks), block(Block)),
    format("}~n").

block(block(Id, _, _, _, Instructions, Terminator)) :-
    format("b~w:~n", [Id]),
    forall(( member(i(Value, _, phi(Sources), _), Instructions), member(From-Source, Sources) ),
           emit("if (from == ~w) next~w = ~w;~n", [From, Value, @(Source)])),
    forall(member(Instruction, Instructions), must(instruction(Instruction))),
    format("from = ~w;~n", [Id]),
    terminator(Terminator).

must(Goal) :-
    (   call(Goal)
    ->  true
    ;   domain_error(known_fact, Goal)
    ).

emit(Format, Arguments) :-
    maplist(argument, Arguments, Texts),
    format(Format, Texts).

argument(@(Operand), Text) :- !, operand(Operand, Text).
argument(Operands, Text) :- is_list(Operands), !, maplist(operand, Operands, Texts), atomic_list_concat(Texts, ',', Text).
argument(Text, Text).

operand(Id, Text) :- integer(Id), !, atom_concat(v, Id, Text).
operand(_-Operand, Text) :- operand(Operand, Text).
operand(int(Type, N), Text) :- Bits is N mod 2**64, format(atom(Text), "~w(~wUL)", [Type, Bits]).
operand(real(Type, Bits), Text) :- format(atom(Text), "bitcast<~w>(~wUL)", [Type, Bits]).
operand(null, 'ptr()').
operand(undefined(Type), Text) :- atom_concat(Type, '()', Text).
operand(global(Symbol), Text) :- identifier(Symbol, Text).

instruction(i(Id, Type, Operation, _)) :-
    (   Type == void
    ->  true
    ;   format("v~w = ", [Id])
    ),
    operation(Operation, Id, Type),
    format(";~n").

operation(phi(_), Id, _) :- emit("next~w", [Id]).
operation(alloca(_, _, _), Id, _) :- emit("local~w", [Id]).
operation(binary(Name, A, B, _), _, _) :- emit("op_~w(~w)", [Name, [A, B]]).
operation(compare(Name, _, A, B), _, _) :- emit("op_~w(~w)", [Name, [A, B]]).
operation(negate(A), _, _) :- emit("-~w", [@(A)]).
operation(cast(Name, _, A), _, Type) :- emit("~w<~w>(~w)", [Name, Type, @(A)]).
operation(select(If, A, B), _, _) :- emit("~w ? ~w : ~w", [@(If), @(A), @(B)]).
operation(member(Pointer, Bytes), _, _) :- emit("~w + ~w", [@(Pointer), Bytes]).
operation(element(Pointer, Index, Bytes), _, _) :- emit("~w + long(~w) * ~w", [@(Pointer), @(Index), Bytes]).
operation(load(Pointer, _), _, Type) :- emit("load<~w>(~w)", [Type, @(Pointer)]).
operation(store(_, Value, Pointer, _), _, _) :- emit("store(~w)", [[Value, Pointer]]).
operation(result(Call, K), _, _) :- emit("std::get<~w - 1>(v~w)", [K, Call]).
operation(call(defined(Symbol), Arguments), _, _) :- identifier(Symbol, Name), emit("~w(~w)", [Name, Arguments]).
operation(call(Callee, Arguments), _, Type) :-
    (   Callee = intrinsic(Name)
    ;   Callee = external(Name, returns)
    ),
    emit("~w(library::~w(~w))", [Type, Name, Arguments]).
operation(call(external(_, never), _), _, _) :- emit("std::abort()", []).

terminator(jump(To)) :- emit("goto b~w;~n", [To]).
terminator(branch(If, Then, Else, _)) :- emit("if (~w) goto b~w; else goto b~w;~n", [@(If), Then, Else]).
terminator(switch(Type, Operand, Default, Cases, _)) :-
    forall(member(N-To, Cases), emit("if (~w == ~w) goto b~w;~n", [@(Operand), @(int(Type, N)), To])),
    terminator(jump(Default)).
terminator(return([])) :- emit("return;~n", []).
terminator(return([First|Rest])) :- emit("return {~w};~n", [[First|Rest]]).
terminator(unreachable) :- emit("std::abort();~n", []).
