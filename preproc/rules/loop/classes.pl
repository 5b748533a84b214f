:- module(gpupp_loop_classes,
          [ check_operands/3,           % +Tree, +Context, +Fold
            takes_fractions/3           % +Tree, +Context, +Fold
          ]).
:- use_module(library(lists), [append/3, max_member/2, member/2]).
:- use_module(library(gpupp), [source_error/3]).
:- use_module(common).
:- use_module(effects).

/** <module> Conversions that make a reduction depend on its order

The types of a few leaves are enough to notice them. Where a type is not known
here, the update is taken to be in order.
*/

%!  check_operands(+Tree, +Context:dict, +Fold) is det.
%
%   Tree and Context are those of reductions.pl.
check_operands(Tree, Context, fold(Name, Operator, Class, Partners)) :-
    (   Class = integer(Bits, Sign),
        node_in(Tree, folded(Name, Operands, _, _, At)),
        member(Operand, Operands),
        expression_class(Operand, Tree-Context, Given),
        mismatch(Given, Bits-Sign, Operator, Partners, Name, Message, Note)
    ->  source_error(At, Message, [Note])
    ;   true
    ).

%!  takes_fractions(+Tree, +Context:dict, +Fold) is semidet.
%
%   Only the compiler knows Fold's type, and an integer would be a mismatch.
takes_fractions(Tree, Context, fold(Name, Operator, other(_), Partners)) :-
    mismatch(floating(_), _, Operator, Partners, Name, _, _),
    node_in(Tree, folded(Name, Operands, _, _, _)),
    member(Operand, Operands),
    expression_class(Operand, Tree-Context, floating(_)),
    !.

% An integer drops the fraction after each step.
mismatch(floating(_), _, Operator, Partners, Name,
         "the integer reduction '~w' is updated with a floating-point value"-[Name],
         "convert the value to an integer first, or make '~w' a double"-[Name]) :-
    ( memberchk(Operator, [+, *]) ; Partners \== [] ).
% The comparison is then unsigned, and the reduction's own is not.
mismatch(integer(Wide, unsigned), Bits-signed, Operator, _, Name,
         "the signed reduction '~w' is compared with an unsigned value"-[Name],
         "convert the value to the type of '~w' first"-[Name]) :-
    memberchk(Operator, [min, max]),
    Wide >= max(Bits, 32).

% The class of an expression, as far as its leaves are known.
expression_class(literal(_), _, floating(double)).
expression_class(read(place(Root, Path), _), Known, Class) :-
    place_class(Root, Path, Known, Class).
expression_class(write(Place, _, At), Known, Class) :-
    expression_class(read(Place, At), Known, Class).
expression_class(counter(_, Root), Known, Class) :-
    place_class(Root, [], Known, Class).
expression_class(inlined(_, Class, _), _, Class).
expression_class(choice(_, Then, Else), Known, Class) :-
    expression_class(op(+, [Then, Else]), Known, Class).
expression_class(op(Operator, Operands), Known, Class) :-
    (   memberchk(Operator, [+, -, *, /, '%', cast(auto), library(abs), library(fabs), library(min), library(max),
                             library(fmin), library(fmax), library(fabsf), library(fminf), library(fmaxf),
                             library(clamp), library(copysign), library(accumulate)])
    ->  findall(Each, ( member(Operand, Operands), expression_class(Operand, Known, Each) ), Classes),
        common_class(Classes, Class)
    ;   result_class(Operator, Class)
    ).

% In the standard order of terms, wider and then unsigned integers come last.
common_class(Classes, Class) :-
    (   memberchk(floating(Type), Classes)
    ->  Class = floating(Type)
    ;   findall(integer(Bits, Sign), member(integer(Bits, Sign), Classes), Integers),
        max_member(Class, Integers)
    ).

result_class(cast(Class), Class).
result_class(helper(_, Class), Class).
result_class(size(_), integer(64, unsigned)).
result_class(library(Function), floating(double)) :-
    member(Base, [sqrt, cbrt, exp, exp2, expm1, log, log2, log10, log1p, pow, sin, cos, tan, asin, acos, atan, atan2,
                  sinh, cosh, tanh, asinh, acosh, atanh, erf, erfc, tgamma, lgamma, hypot, fmod, remainder, fdim,
                  fma, ldexp, scalbn, frexp, modf, random_uniform]),
    ( Function == Base ; atom_concat(Base, f, Function) ).

place_class(Root, Path, Tree-Context, Class) :-
    (   append(_, [field(Field)|Steps], Path),
        \+ memberchk(field(_), Steps)
    ->  declarations_of(Field, Context.common, [member(variable(_, Type, _, _, _))]),
        element_class(Type, Context.common, Class)
    ;   Root = parameter(Name)
    ->  memberchk(Name-Class, Context.classes)
    ;   Root = constant(Name)
    ->  declarations_of(Name, Context.common, [variable(_, Type, _, _, _)]),
        element_class(Type, Context.common, Class)
    ;   Root = local(_, auto)
    ->  node_in(Tree, declare(Root, Value)),
        expression_class(Value, Tree-Context, Class)
    ;   Root = local(_, Class)
    ).

element_class(Type, Common, Class) :-
    unqualified(Type, Plain),
    (   Plain = array(Element, _)
    ->  element_class(Element, Common, Class)
    ;   type_class(Plain, Common, Class)
    ).
