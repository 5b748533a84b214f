:- module(gpupp_loop_interference,
          [ refreshed_values/3,         % +Levels, +Known, -Names
            header_names/2,             % +Levels, -Names
            check_header/4,             % +Header, +Levels, +Parameters, +Refreshed
            header_checks/5             % +Header, +Levels, +Known, +Parameters, -Checks
          ]).
:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(gpupp), [source_error/3]).
:- use_module('../c/macros', [expand_macros/2]).
:- use_module('../c/tree', [children/2, node_text/2]).
:- use_module(counter, [soft_parse/4]).
:- use_module(header).
:- use_module(host_functions).
:- use_module(parameters).
:- use_module(words).

/** <module> The header must not depend on the body

The whole header runs before the first iteration. What it names is checked here,
and what it reaches under another name is checked at run time, by address.
Parameters have their `effects` by now.
*/

% What runs between iterations, with macros expanded.
repeated_tokens([Level|Inner], Tokens) :-
    level_parts(Level, _, Repeated, _),
    foldl(level_tokens, Inner, Rest, []),
    append(Repeated, Rest, Raw),
    expand_macros(Raw, Tokens).

level_tokens(level(_, Header, At), [t(punct, ;, At, At)|Tokens], Tail) :-
    append(Header, Tail, Tokens).

%!  header_names(+Levels:list, -Names:list(atom)) is det.
%
%   The names that the header assigns, its first part included.
header_names([level(_, Header, _)|Inner], Names) :-
    foldl(level_tokens, Inner, Rest, []),
    append(Header, Rest, Raw),
    expand_macros(Raw, Tokens),
    findall(Name, mention(Tokens, Name, _, change), Names).

% Use is `length` for `v.size()` and `sizeof v`, `change` for `x = `, `x++` and the like, or else `read`.
mention(Tokens, Name, At, Use) :-
    Padding = t(punct, '', 0, 0),
    append([Padding, Padding|Tokens], [Padding, Padding], Padded),
    append(_, [t(_, Second, _, _), t(_, Before, _, _), t(name, Name, At, _), t(_, After, _, _), t(_, Next, _, _)|_],
           Padded),
    \+ memberchk(Before, ['.', ::]),
    \+ ( Before == (->), Second \== this ),
    (   (   After == '.', memberchk(Next, [size, empty])
        ;   Before == sizeof
        ;   Before == '(', memberchk(Second, [sizeof, size, ssize])
        ;   Before == (*), Second == sizeof
        )
    ->  Found = length
    ;   (   memberchk(After, [=, +=, -=, *=, /=, '%=', &=, '|=', ^=, <<=, >>=, ++, --]), Before \== (*)
        ;   memberchk(After, [++, --])
        ;   memberchk(Before, [++, --]), \+ memberchk(After, ['[', ->])
        )
    ->  Found = change
    ;   Found = read
    ),
    Use = Found.

%!  refreshed_values(+Levels:list, +Known:list, -Names:list(atom)) is det.
%
%   The variables that the innermost header sets anew for each iteration, so
%   that the body may change them.
refreshed_values(Levels, Known, Names) :-
    findall(Name, refreshed(Levels, Known, Name), Names).

refreshed(Levels, Known, Name) :-
    append(_, [Level], Levels),
    level_parts(Level, Init, Repeated, Kind),
    (   level_variables(Level, Known, Variables),
        member(variable(Name, Type, _, _, _), Variables),
        Type \= reference(_),
        \+ has_word(Name, Init)
    ;   Kind \== range,
        split_at(;, Repeated, [Test|_]),
        \+ ( member(Word, ['||', or, ?]), has_word(Word, Test) ),
        append(_, [t(name, Name, At, _), t(punct, =, _, _)|_], Test),
        repeated_tokens(Levels, Tokens),
        findall(Each, mention(Tokens, Name, Each, _), [At])
    ).

%!  check_header(+Header, +Levels:list, +Parameters:list(dict), +Refreshed:list(atom)) is det.
check_header(Header, Levels, Parameters, Refreshed) :-
    (   Header = elements(_, _, _)
    ->  true
    ;   repeated_tokens(Levels, Tokens),
        forall(( member(Use, [change, read]),
                 mention(Tokens, Name, At, Use),
                 \+ memberchk(Name, Refreshed),
                 parameter_named(Name, Parameters, Parameter)
               ),
               check_mention(Parameter, Use, At)),
        forall(( called_mention(Tokens, Parameters, Function, Written, InFunction),
                 Written.changed_at \== none,
                 \+ memberchk(Written.name, Refreshed)
               ),
               report_call(Tokens, Function, Written, InFunction))
    ).

called_mention(Tokens, Parameters, Function, Parameter, At) :-
    called_code(Tokens, Function, Code),
    mention(Code, Name, At, Use),
    Use \== length,
    parameter_named(Name, Parameters, Parameter).

report_call(Tokens, Function, Parameter, InFunction) :-
    tokens_at(Tokens, At),
    source_error(At, "the loop's header reads '~w', which the body writes"-[Parameter.name],
                 [ note(InFunction, "it calls '~w', which uses it here"-[Function]),
                   "the header runs before the iterations do; write a 'for' loop with a bound that is known"
                 ]).

check_mention(Parameter, Use, At) :-
    _{name: Name, changed_at: ChangedAt} :< Parameter,
    (   is_array(Parameter),
        Use == change
    ->  source_error(At, "the loop's header changes the array '~w' itself"-[Name],
                     ["count with an index, or declare '_local T *~w' and leave it alone"-[Name]])
    ;   ChangedAt == none
    ->  true
    ;   Use == change
    ->  source_error(ChangedAt, "the body assigns '~w', which the loop's header reads"-[Name],
                     ["let the header alone move it, and work on a local copy"])
    ;   source_error(At, "the loop's header reads '~w', which the body writes"-[Name],
                     [ note(ChangedAt, "it is written here"),
                       "the header runs before the iterations do; write a 'for' loop with a bound that is known"
                     ])
    ).

%!  header_checks(+Header, +Levels:list, +Known:list, +Parameters:list(dict), -Checks:list) is det.
%
%   Checks are object(Text) and storage(Text), which must not lie in a written
%   array, and unchanged(Array) for an array that the header might fill.
header_checks(Header, Levels, Known, Parameters, Checks) :-
    findall(Check, header_check(Header, Levels, Known, Parameters, Check), Unsorted),
    sort(Unsorted, Checks).

header_check(Header, _, _, _, object(Text)) :-
    ( Header = counted(Counters) ; Header = either(Counter), Counters = [Counter] ),
    Counters = [First|_],
    member(Input, First.inputs),
    object_in(Input, Object),
    node_text(Object, Text).
header_check(captured, Levels, Known, _, Check) :-
    findall(Name,
            ( member(Level, Levels),
              level_variables(Level, Known, Variables),
              member(variable(Name, _, _, _, _), Variables)
            ),
            Declared),
    Levels = [Outermost|_],
    level_parts(Outermost, _, Repeated, Kind),
    (   Kind == range
    ->  phrase(( up_to([:], _), word(:), rest(Range) ), Repeated),
        soft_parse(expression, Range, Known, id(Name, _)),
        Use = storage
    ;   split_at(;, Repeated, Parts),
        member(Part, Parts),
        soft_parse(expression, Part, Known, Tree),
        variable_in(Tree, Name, Use)
    ),
    atom(Name),
    \+ memberchk(Name, [this|Declared]),
    \+ ( Use == object, is_named_again(Name, Levels) ),     % The header may be the first to set it.
    Check =.. [Use, Name].
header_check(captured, Levels, _, Parameters, unchanged(Name)) :-
    \+ ( Levels = [Level], level_parts(Level, _, _, range) ),
    repeated_tokens(Levels, Tokens),
    include(is_array, Parameters, Arrays),
    (   mention(Tokens, Name, _, read),
        parameter_named(Name, Arrays, Array)
    ;   called_mention(Tokens, Arrays, _, Array, _),
        Name = Array.name
    ),
    Array.effects \== [].

is_named_again(Name, Levels) :-
    repeated_tokens(Levels, Tokens),
    findall(At, mention(Tokens, Name, At, _), [_, _|_]).

% The objects that a fixed expression is sure to read.
object_in(Tree, Object) :-
    (   is_object(Tree)
    ->  (   Object = Tree
        ;   Tree = index(_, Index, _),
            object_in(Index, Object)
        )
    ;   evaluated_part(Tree, Part),
        object_in(Part, Object)
    ).

is_object(id(_, _)).
is_object(member(_, _, _)).
is_object(index(_, _, _)).
is_object(unary(*, _, _)).

evaluated_part(unary(Operator, Part, _), Part) :- Operator \== (&).
evaluated_part(cast(_, _, Part, _), Part).
evaluated_part(conditional(Part, _, _, _), Part).
evaluated_part(binary(_, Part, _, _), Part).
evaluated_part(binary(Operator, _, Part, _), Part) :- \+ memberchk(Operator, [&&, '||']).

% Any other header can only be trusted for its variables: those that it
% compares, and those that it reads through.
variable_in(binary(Relation, Left, Right, _), Name, object) :-
    memberchk(Relation, [<, <=, >, >=, ==, '!=']),
    member(id(Name, _), [Left, Right]).
variable_in(index(id(Name, _), _, _), Name, storage).
variable_in(unary(*, id(Name, _), _), Name, storage).
variable_in(Tree, Name, Use) :-
    \+ memberchk(Tree, [lambda(_, _, _), sizeof(_, _)]),
    children(Tree, Children),
    member(Child, Children),
    variable_in(Child, Name, Use).
