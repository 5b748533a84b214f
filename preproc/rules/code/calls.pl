:- module(gpupp_calls,
          [ call_groups/2,              % +Scene, -Groups
            sole_recursion/4            % +Scene, ?Call, -Members, -Sites
          ]).
:- use_module(library(apply), [maplist/3, partition/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(ugraphs), [transitive_closure/2, vertices_edges_to_ugraph/3]).
:- use_module(code).

/** <module> Calls among the functions that were not inlined
*/

%!  call_groups(+Scene:dict, -Groups:list) is det.
%
%   Each lists a function that is called from outside its own cycle of calls, and then the others of that cycle.
call_groups(Scene, Groups) :-
    findall(Caller-Callee,
            ( instruction(Scene, Id, _, call(defined(Callee), _)),
              block_of(Scene, Id, Block),
              function_of(Scene, Block, Caller)
            ),
            Edges),
    vertices_edges_to_ugraph([], Edges, Graph),
    transitive_closure(Graph, Closure),
    findall(Callee, ( member(Caller-Callee, Edges), \+ leads(Closure, Callee, Caller) ), Entered),
    sort(Entered, Symbols),
    maplist(group(Scene, Closure), Symbols, Groups).

leads(Closure, From, To) :-
    memberchk(From-Reached, Closure),
    member(To, Reached).

group(Scene, Closure, Symbol, Members) :-
    findall(Other, ( leads(Closure, Symbol, Other), Other \== Symbol, once(leads(Closure, Other, Symbol)) ), Others),
    maplist(function(Scene), [Symbol|Others], Members).

%!  sole_recursion(+Scene:dict, ?Call:integer, -Members:list(compound), -Sites:list(integer)) is nondet.
%
%   Call lies in the iteration, and is the only way into the cycle of Members. Sites are their calls of each other.
sole_recursion(Scene, Call, Members, Sites) :-
    call_groups(Scene, Groups),
    member(Members, Groups),
    findall(Id, ( instruction(Scene, Id, _, call(defined(Callee), _)), memberchk(function(Callee, _, _, _, _), Members) ), Calls),
    partition(lies_in(Scene, Members), Calls, Sites, [Call]),
    Sites \== [],
    block_of(Scene, Call, Block),
    is_in_iteration(Scene, Block).

lies_in(Scene, Members, Id) :-
    block_of(Scene, Id, Block),
    function_of(Scene, Block, Symbol),
    memberchk(function(Symbol, _, _, _, _), Members).
