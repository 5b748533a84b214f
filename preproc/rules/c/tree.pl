:- module(gpupp_c_tree,
          [ location/2,                 % +Node, -Location
            children/2,                 % +Node, -Children
            descendant/2,               % +Node, ?Descendant
            node_text/2,                % +Node, -Text
            builtin_words/2             % +Builtin, -Words
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(expressions, [precedence/2]).

/** <module> Walking the syntax tree, and spelling it as C++ again
*/

%!  location(+Node, -Location:integer) is det.
location(Node, Location) :-
    functor(Node, _, Arity),
    arg(Arity, Node, Location).

%!  children(+Node, -Children:list) is det.
%
%   Children are the nearest expressions, statements and declarations inside
%   Node, in source order. The sizes in its types are among them.
children(Node, Children) :-
    Node =.. [_|Parts],
    foldl(nodes, Parts, Children, []).

nodes(Term, Nodes, Tail) :-
    (   \+ compound(Term)
    ->  Nodes = Tail
    ;   is_node(Term)
    ->  Nodes = [Term|Tail]
    ;   Term =.. [_|Parts],
        foldl(nodes, Parts, Nodes, Tail)
    ).

is_node(Term) :-
    location(Term, Location),
    integer(Location),
    Term \= named(_, _),
    Term \= anonymous(_),
    Term \= position(_),
    Term \= t(_, _, _, _).

%!  descendant(+Node, ?Descendant) is nondet.
%
%   Descendant is Node or a node anywhere inside it, in source order.
descendant(Node, Descendant) :-
    waiting([Node], Descendant).

% With an agenda, the cost of an answer does not grow with its depth.
waiting([Node|Later], Descendant) :-
    (   Descendant = Node
    ;   Node =.. [_|Parts],
        foldl(nodes, Parts, Agenda, Later),
        waiting(Agenda, Descendant)
    ).

%!  node_text(+Node, -Text:string) is det.
%
%   Text is C++ for an expression, for type(Type) or for name(Name).
node_text(Node, Text) :-
    once(phrase(spell(Node, 0), Pieces)),
    atomic_list_concat(Pieces, Atom),
    atom_string(Atom, Text).

spell(Node, Floor) -->
    (   { binding(Node, Precedence), Precedence < Floor }
    ->  ['('], spell(Node), [')']
    ;   spell(Node)
    ).

binding(binary(Operator, _, _, _), Precedence) :-
    (   precedence(Operator, Precedence)
    ->  true
    ;   Precedence = 1
    ).
binding(assign(_, _, _, _), 2).
binding(conditional(_, _, _, _), 3).
binding(unary(_, _, _), 14).
binding(cast(c, _, _, _), 14).

spell(literal(string, Texts, _)) --> !, foldl(piece, Texts).
spell(literal(_, Text, _)) --> [Text].
spell(id(Name, _)) --> name(Name).
spell(name(Name)) --> name(Name).
spell(type(Type)) --> type(Type, []).
spell(unary(Operator, Operand, _)) -->
    [Operator],
    { Operand = unary(_, _, _) -> Floor = 15 ; Floor = 14 },
    spell(Operand, Floor).
spell(postfix(Operator, Operand, _)) --> spell(Operand, 15), [Operator].
spell(binary(Operator, Left, Right, At)) -->
    { binding(binary(Operator, Left, Right, At), Precedence), Above is Precedence + 1 },
    spell(Left, Precedence), [' ', Operator, ' '], spell(Right, Above).
spell(assign(Operator, Target, Value, _)) --> spell(Target, 4), [' ', Operator, ' '], spell(Value, 2).
spell(conditional(Test, Then, Else, _)) -->
    spell(Test, 4), [' ? '], spell(Then, 2), [' : '], spell(Else, 2).
spell(call(Callee, Arguments, _)) --> spell(Callee, 15), ['('], list(Arguments, 2), [')'].
spell(index(Array, Index, _)) --> spell(Array, 15), ['['], spell(Index, 0), [']'].
spell(member(unary(*, Pointer, _), Name, _)) --> !, spell(Pointer, 15), [->], name(Name).
spell(member(Object, Name, _)) --> spell(Object, 15), ['.'], name(Name).
spell(cast(c, Type, Operand, _)) --> !, ['('], type(Type, []), [')'], spell(Operand, 14).
spell(cast(Style, Type, Operand, _)) --> [Style, <], type(Type, []), ['>('], spell(Operand, 0), [')'].
spell(construct(Type, Initialiser, _)) --> type(Type, []), spell(Initialiser).
spell(parens(Arguments, _)) --> ['('], list(Arguments, 2), [')'].
spell(braces(Items, _)) --> ['{'], list(Items, 2), ['}'].
spell(designated(Name, Value, _)) --> ['.', Name, ' = '], spell(Value, 2).
spell(sizeof(Operand, _)) --> ['sizeof('], spell(Operand, 0), [')'].
spell(alignof(Operand, _)) --> ['alignof('], spell(Operand, 0), [')'].
spell(throw(_, _)) --> ['throw ...'].
spell(lambda(_, _, _)) --> ['[...]'].

piece(Text) --> [Text].

list([], _) --> [].
list([Node|Nodes], Floor) -->
    spell(Node, Floor),
    (   { Nodes == [] }
    ->  []
    ;   [', '], list(Nodes, Floor)
    ).

name(scoped(Scope, Name)) --> !, name(Scope), [::], name(Name).
name(instance(Name, Arguments)) --> !, name(Name), [<], list(Arguments, 12), [>].
name(operator(Operator)) --> !, [operator, Operator].
name(conversion(Type)) --> !, ['operator '], type(Type, []).
name(anonymous(_)) --> !, ['(unnamed)'].
name(Name) --> { format(atom(Text), '~w', [Name]) }, [Text].

% Around is the abstract declarator so far.
type(builtin(Builtin), Around) -->
    { builtin_words(Builtin, Words) },
    [Words], foldl(piece, Around).
type(named(Name, _), Around) --> name(Name), foldl(piece, Around).
type(decltype(Expression), Around) --> ['decltype('], spell(Expression, 0), [')'], foldl(piece, Around).
type(const(Type), Around) --> type(Type, [' const'|Around]).
type(volatile(Type), Around) --> type(Type, [' volatile'|Around]).
type(global(Type), Around) --> type(Type, Around).
type(pointer(Type), Around) --> type(Type, [*|Around]).
type(reference(Type), Around) --> type(Type, [&|Around]).
type(array(Type, Size), Around) -->
    { phrase(( grouped(Around), ['['], ( { Size == none } -> [] ; spell(Size, 0) ), [']'] ), Wider) },
    type(Type, Wider).
type(function(Result, _), Around) -->
    { phrase(( grouped(Around), ['(...)'] ), Wider) },
    type(Result, Wider).

grouped(Around) -->
    (   { Around = [First|_], memberchk(First, [*, &]) }
    ->  ['('], foldl(piece, Around), [')']
    ;   foldl(piece, Around)
    ).

%!  builtin_words(+Builtin:atom, -Words:atom) is det.
builtin_words(Builtin, Words) :-
    (   long_name(Builtin, Long)
    ->  Words = Long
    ;   Words = Builtin
    ).

long_name(schar, 'signed char').
long_name(uchar, 'unsigned char').
long_name(ushort, 'unsigned short').
long_name(uint, 'unsigned').
long_name(ulong, 'unsigned long').
long_name(llong, 'long long').
long_name(ullong, 'unsigned long long').
long_name(ldouble, 'long double').
