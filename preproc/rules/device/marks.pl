:- module(gpupp_device_marks,
          [ counted/4,                  % +Region, +Env, +Code0, -Code
            counted_if_heavy/4,         % +Region, +Env, +Code0, -Code
            counted_expression/4,       % +Region, +Env, +Value0, -Value
            code_weight/2               % +Code, -Weight
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module('../c/tree', [node_text/2]).
:- use_module(environment).

/** <module> Marks and their weights

A Region is arm(Location, Words) or loop(Location, Words). Words are
`Format-Arguments`, where node(Syntax) stands for the text of Syntax.

A weight is a rough count of simple operations. That of a mark leaves out the
marks inside it. Where nothing is counted, an arm is taken to run half of the
time and a loop eight times.
*/

% Below this weight, a counter would cost about as much as it tells.
heavy(16).

%!  counted(+Region, +Env, +Code0, -Code) is det.
%
%   Code is the statements Code0, after their mark if Env is traced.
counted(Region, Env, Code0, Code) :-
    code_weight(Code0, Weight),
    (   is_traced(Env)
    ->  mark(Region, Weight, Mark),
        Code = weighed(0, [Mark, Code0])
    ;   ( Region = loop(_, _) -> Guess is min(8 * (Weight + 1), 1000000) ; Guess is (Weight + 1) // 2 ),
        Code = weighed(Guess, Code0)
    ).

%!  counted_if_heavy(+Region, +Env, +Code0, -Code) is det.
%
%   For what follows an early exit.
counted_if_heavy(Region, Env, Code0, Code) :-
    code_weight(Code0, Weight),
    (   heavy(Least), Weight >= Least
    ->  counted(Region, Env, weighed(Weight, Code0), Code)
    ;   Code = weighed(Weight, Code0)
    ).

%!  counted_expression(+Region, +Env, +Value0, -Value) is det.
%
%   For an operand of `?:`, `&&` or `||`, which has a mark only if it is heavy.
counted_expression(Region, Env, Value0, v(Code, Type, Category)) :-
    Value0 = v(Code0, Type, Category),
    code_weight(Code0, Weight),
    (   heavy(Least), Weight >= Least, Category == rvalue, is_traced(Env)
    ->  mark(Region, Weight, Mark),
        Code = weighed(0, ['({', Mark, ' ', Code0, '; })'])
    ;   Code0 = op(Precedence, Inner)
    ->  Code = op(Precedence, weighed(Weight, Inner))
    ;   Code = weighed(Weight, Code0)
    ).

is_traced(Env) :-
    env_frame(Env, frame(Kind, _, _)),
    memberchk(Kind, [loop, traced]).

mark(Region, Weight0, mark(Weight, IsLoop, At, Text)) :-
    Region =.. [Kind, At, Format-Arguments],
    ( Kind == loop -> IsLoop = true, Weight is Weight0 + 1 ; IsLoop = false, Weight is max(Weight0, 1) ),
    maplist(words, Arguments, Texts),
    format(string(Whole), Format, Texts),
    (   sub_string(Whole, 0, 72, After, Front), After > 3
    ->  string_concat(Front, "...", Text)
    ;   Text = Whole
    ).

words(Argument, Text) :-
    (   Argument = node(Syntax)
    ->  ( Syntax == none -> Text = "" ; node_text(Syntax, Text) )
    ;   Text = Argument
    ).

%!  code_weight(+Code, -Weight:integer) is det.
code_weight(Code, Weight) :-
    add_weight(Code, 0, Sum),
    Weight is min(Sum, 1000000).

add_weight(Code, Sum0, Sum) :-
    (   is_list(Code)
    ->  foldl(add_weight, Code, Sum0, Sum)
    ;   own_weight(Code, Own, Inner)
    ->  Sum1 is Sum0 + Own,
        add_weight(Inner, Sum1, Sum)
    ;   Sum = Sum0
    ).

own_weight(cost(Weight), Weight, []).
own_weight(weighed(Weight, _), Weight, []).
own_weight(op(_, Code), 0, Code).
own_weight(access(_, _, Code), 0, Code).
own_weight(at_pointer(Code), 1, Code).
own_weight(tagged(Code, _), 0, Code).
own_weight(literal(_, Code), 0, Code).
