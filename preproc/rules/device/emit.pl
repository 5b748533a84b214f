:- module(gpupp_device_emit,
          [ emit_body/4                 % +Code, +Types, -Pieces, -Facts
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, partition/4]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module('../c/literals', [quoted/2]).
:- use_module(constants, [table_definition/4]).
:- use_module(environment, [device_name/2]).
:- use_module(functions, [function_definition/3]).
:- use_module(records).
:- use_module(scopes).
:- use_module(types).
:- use_module(values).

/** <module> Code to the pieces of one kernel's text

Walking the loop's body pulls in all that it reaches, each thing once and before
its first use. Code is atomic text, a list of Code, or

  - at(Location): what follows is on the user's line
  - op(Precedence, Code), weighed(Weight, Code), cost(Weight), changes(Spaces):
    for the translation
  - type(Type), declaration(Type, Name), literal(Type, Braces), string(Bytes)
  - at_pointer(Code): the object that Code points to
  - tagged(Code, Pointer): Code is Pointer with a tag
  - access(Kind, Space, Lvalue): a read, write, update or atomic operation
  - function(Id, Scope, Signature), table(Id), host_constant(Text)
  - temporary(Name, Type): a variable of the function; Name is bound here
  - mark(Weight, IsLoop, Location, Text)
  - folded(Code): a constant in which `double` never reaches the device
  - needs(Feature), library(Name), macro(Name, Location), mention(Parameter),
    is_number(Type), is_one_of(Type, Structs) and is_common_struct(Type),
    which write nothing and become facts

The other facts are definition(Pieces), effect(Parameter, Kind), mark/4,
type(Name, HostType), constant(Name, HostText), struct(Name, Id) and
constant_table(Type).
*/

%!  emit_body(+Code, +Types:list, -Pieces:list, -Facts:list) is det.
%
%   Facts are in the order in which they were met, each once. They define
%   Types too.
emit_body(Code, Types, Pieces, Facts) :-
    empty_assoc(Seen),
    phrase(( foldl(base_name, Types, _), block(Code, Pieces) ),
           [state(Seen, 0, 0, [])], [state(_, _, _, Reversed)]),
    reverse(Reversed, Facts).

% The state is state(Seen, Names, Marks, Facts).
seen(Key, Value), [State] -->
    [State],
    { State = state(Seen, _, _, _), get_assoc(Key, Seen, Value) }.

see(Key, Value), [state(Seen, Names, Marks, Facts)] -->
    [state(Seen0, Names, Marks, Facts)],
    { put_assoc(Key, Seen0, Value, Seen) }.

add(Fact), [state(Seen, Names, Marks, [Fact|Facts])] -->
    [state(Seen, Names, Marks, Facts)].

fact(Fact) --> seen(Fact, _), !.
fact(Fact) --> see(Fact, true), add(Fact).

numbered(Prefix, Name), [state(Seen, Names, Marks, Facts)] -->
    [state(Seen, Names0, Marks, Facts)],
    { Names is Names0 + 1, atom_concat(Prefix, Names, Name) }.

next_mark(Number), [state(Seen, Names, Marks, Facts)] -->
    [state(Seen, Names, Number, Facts)],
    { Marks is Number + 1 }.

% Name stands for Key; call(Define, Name) runs the first time.
named(Key, _, _, Name) --> seen(Key, Name), !.
named(Key, Prefix, Define, Name) -->
    numbered(Prefix, Name),
    see(Key, Name),
    call(Define, Name).

% No name of OpenCL and no local name ends in `g` and digits.
global_prefix(Name, Prefix) :-
    (   atom(Name)
    ->  device_name(Name, Base)
    ;   functor(Name, Word, _),
        atom_concat(Word, '_', Base)
    ),
    atom_concat(Base, g, Prefix).

% Code is a block; its temporaries are declared in one around it.
block(Code, Pieces) -->
    emit(Code, Mixed, []),
    { partition(is_temporary, Mixed, Temporaries, Plain),
      (   Temporaries == []
      ->  Pieces = Plain
      ;   foldl(temporary_pieces, Temporaries, Declarations, Rest),
          append(Plain, [' }'], Rest),
          Pieces = [' {'|Declarations]
      )
    }.

is_temporary(declare(_)).

temporary_pieces(declare(Declaration), [' '|Pieces], Tail) :-
    append(Declaration, [;|Tail], Pieces).

emit(Code, Pieces, Tail) -->
    (   { compound(Code) }
    ->  node(Code, Pieces, Tail)
    ;   { Code == [] -> Pieces = Tail ; Pieces = [Code|Tail] }
    ).

node([Code|Codes], Pieces, Tail) --> emit(Code, Pieces, Rest), emit(Codes, Rest, Tail).
node(at(At), [at(At)|Tail], Tail) --> [].
node(op(_, Code), Pieces, Tail) --> emit(Code, Pieces, Tail).
node(weighed(_, Code), Pieces, Tail) --> emit(Code, Pieces, Tail).
node(tagged(Code, _), Pieces, Tail) --> emit(Code, Pieces, Tail).
node(cost(_), Tail, Tail) --> [].
node(changes(_), Tail, Tail) --> [].
node(at_pointer(Code), Pieces, Tail) --> emit(['(*', Code, ')'], Pieces, Tail).
node(literal(Type, Braces), Pieces, Tail) --> emit(['((', type(Type), ')', Braces, ')'], Pieces, Tail).
node(string(Bytes), [Literal|Tail], Tail) --> { quoted(Bytes, Literal) }.
node(type(Type), Pieces, Tail) --> declarator(Type, private, [], Pieces, Tail).
node(declaration(Type, Name), Pieces, Tail) --> declarator(Type, private, Name, Pieces, Tail).
node(folded(Code), Pieces, Tail) -->
    { without_double(Code, Plain) },
    emit(Plain, Pieces, Tail).
node(mention(Number), Tail, Tail) --> fact(mention(Number)).
node(needs(Feature), Tail, Tail) --> fact(needs(Feature)).
node(library(Name), Tail, Tail) --> fact(library(Name)).
node(macro(Name, At), Tail, Tail) --> ( seen(macro(Name), _) -> [] ; see(macro(Name), true), add(macro(Name, At)) ).
node(is_number(Type), Tail, Tail) --> fact(is_number(Type)).
node(is_one_of(Type, Structs), Tail, Tail) --> fact(is_one_of(Type, Structs)).
node(is_common_struct(Type), Tail, Tail) --> fact(is_common_struct(Type)).
node(access(Kind, Space, Lvalue), Pieces, Tail) -->
    { space_roots(Space, Roots) },
    foldl(effect(Kind), Roots),
    (   { space_kind(Space, global) }
    ->  { Roots = [Number] -> true ; Number = -1 },
        emit([gpupp_, Kind, '(', Number, ', ', Lvalue, ')'], Pieces, Tail)
    ;   emit(Lvalue, Pieces, Tail)
    ).
node(temporary(Name, Type), Pieces, Tail) -->
    (   { var(Name) }
    ->  numbered(gpupp_temporary, Name),
        declarator(Type, private, Name, Declaration, []),
        { Pieces = [declare(Declaration), Name|Tail] }
    ;   { Pieces = [Name|Tail] }
    ).
node(mark(Weight, IsLoop, At, Text), [' gpupp_mark(gpupp_mark_', Number, ');'|Tail], Tail) -->
    (   seen(mark(At, Text), Number)
    ->  []
    ;   next_mark(Number),
        see(mark(At, Text), Number),
        add(mark(Weight, IsLoop, At, Text))
    ).
node(host_constant(Text), [Name|Tail], Tail) -->
    named(constant(Text), gpupp_constant, bind_constant(Text), Name).
node(table(Id), [Name|Tail], Tail) -->
    (   seen(table(Id), Name)
    ->  []
    ;   { table_definition(Id, Written, Type, Code), global_prefix(Written, Prefix) },
        named(table(Id), Prefix, define_table(Type, Code), Name)
    ).
node(function(Id, Scope, Signature), [Name|Tail], Tail) -->
    { maplist(settled, Signature, Settled),
      syntax(Id, generic(_, _, function(Written, _, _, _, _, _))),
      global_prefix(Written, Prefix)
    },
    named(function(Id, Scope, Settled), Prefix, define_function(Id, Scope, Settled), Name).

effect(update, Number) --> !, effect(read, Number), effect(write, Number).
effect(Kind, Number) --> fact(effect(Number, Kind)).

without_double(Code0, Code) :-
    (   Code0 == needs(double)
    ->  Code = []
    ;   is_list(Code0)
    ->  maplist(without_double, Code0, Code)
    ;   Code0 = op(_, Inner)
    ->  without_double(Inner, Code)
    ;   Code = Code0
    ).

bind_constant(Text, Name) --> add(constant(Name, Text)).

bind_type(Type, Name) -->
    { host_type(Type, Text) },
    add(type(Name, Text)).

% A ground type with what is known of its spaces now.
settled(pointer(Type0, Space0), pointer(Type, Space)) :-
    !,
    settled(Type0, Type),
    settled_space(Space0, Space).
settled(array(Type0, Size), array(Type, Size)) :-
    !,
    settled(Type0, Type).
settled(record(Id, Spaces0), record(Id, Spaces)) :-
    !,
    maplist(settled_space, Spaces0, Spaces).
settled(Type, Type).

settled_space(Space, space(Kind, Roots)) :-
    space_kind(Space, Kind),
    space_roots(Space, Roots).

define_function(Id, Scope, Signature, Name) -->
    { function_definition(Id, Scope, definition(Signature, Names, Body, _, _)),
      Signature = [Result|Types],
      maplist(parameter, Types, Names, Parameters),
      syntax(Id, generic(_, _, function(_, _, _, _, _, At))),
      ( in_library(Scope) -> Origin = line('// std') ; Origin = at(At) )
    },
    emit([static, ' ', declaration(Result, [Name, '(gpupp_context* gpupp_', Parameters, ')'])], Head, Pieces),
    block(Body, Pieces),
    add(definition([Origin|Head])).

parameter(Type, Name, [', ', declaration(Type, Name)]).

define_table(Type, Code, Name) -->
    declarator(Type, constant, Name, Pieces, Rest),
    emit([' = ', Code, ;], Rest, []),
    add(constant_table(Type)),
    add(definition([line('// A constant table')|Pieces])).

define_record(Id, Spaces, Name) -->
    { record_fields(Id, 0, Spaces, Fields),
      ( Fields == [] -> Members = ' char gpupp_unused;' ; maplist(member_code, Fields, Members) ),
      ( is_union(Id) -> Key = union ; Key = struct ),
      record_alignment(Id, Bytes),
      ( Bytes =:= 1 -> Attribute = [] ; Attribute = [' __attribute__((aligned(', Bytes, ')))'] ),
      syntax(Id, record(_, _, _, At)),
      ( in_library(Id) -> Origin = line('// std') ; Origin = at(At) )
    },
    emit(['typedef ', Key, Attribute, ' {', Members, ' } ', Name, ;], Pieces, []),
    add(definition([Origin|Pieces])),
    ( { Spaces == [] } -> add(struct(Name, Id)) ; [] ).

member_code(field(Name, Type, _), [' ', declaration(Stored, Member), ;]) :-
    stored_type(Type, Stored),
    device_name(Name, Member).

% Declare Inner as an object of Type in the memory Kind.
declarator(pointer(Type, Space), Own, Inner, Pieces, Tail) -->
    !,
    { space_kind(Space, Kind),
      qualifier(Own, Qualifier),
      ( Type = array(_, _) -> Outer = ['(*', Qualifier, Inner, ')'] ; Outer = [*, Qualifier, Inner] )
    },
    declarator(Type, Kind, Outer, Pieces, Tail).
declarator(array(Type, Size), Kind, Inner, Pieces, Tail) -->
    !,
    { Size = computed(Count, _) -> true ; Size == none -> Count = [] ; Count = Size },
    declarator(Type, Kind, [Inner, '[', Count, ']'], Pieces, Tail).
declarator(Type, Kind, Inner, Pieces, Tail) -->
    base_name(Type, Name),
    { qualifier(Kind, Qualifier),
      ( Inner == [] -> Gap = [] ; Gap = ' ' )
    },
    emit([Qualifier, Name, Gap, Inner], Pieces, Tail).

qualifier(private, []).
qualifier(global, '__global ').
qualifier(constant, '__constant ').

base_name(Type, Name) -->
    { Type == char ; Type = host(_) },          % Whether char has a sign is up to the host.
    !,
    named(type(Type), gpupp_host_type, bind_type(Type), Name).
base_name(enum(_, Underlying), Name) --> !, base_name(Underlying, Name).
base_name(record(Id, Spaces), Name) -->
    !,
    { maplist(space_kind, Spaces, Kinds),
      findall(space(Kind, []), member(Kind, Kinds), Settled),
      syntax(Id, record(Written, _, _, _)),
      global_prefix(Written, Prefix)
    },
    named(record(Id, Kinds), Prefix, define_record(Id, Settled), Name).
base_name(void, void) --> !.
base_name(null, 'void*') --> !.
base_name(callable(_), char) --> !.
base_name(Type, Name) --> { scalar(Type, _, _, Name) }.
