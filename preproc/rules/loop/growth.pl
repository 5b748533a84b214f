:- module(gpupp_growth,
          [ never_better//6             % +Scene, +Operator, +Block, +Scope, +Tested, +Candidate
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2, select/3]).
:- use_module(library(ordsets), [ord_memberchk/2]).
:- use_module('../code/code').
:- use_module('../code/influence', [same_value/3]).
:- use_module('../code/places').

/** <module> Giving up early: a length that only grows

From a test on, the tested value must only move away from the best one, and each
candidate must be at least as far. The proof takes a phi for granted while it
looks at what comes into it.
*/

%!  never_better(+Scene:dict, +Operator:oneof([min,max]), +Block:integer, +Scope:nonneg, +Tested, +Candidate)// is semidet.
%
%   After Block, and until the loop Scope comes round, Candidate is no better than Tested was.
%   The list has assumes(not_negative(Load)) and assumes(no_wrap(Addition)).
never_better(Scene, Operator, Block, Scope, Tested, Candidate) -->
    (   { same_value(Scene, Tested, Candidate),
          loop_of(Scene, Block, Scope)
        }
    ->  []
    ;   { terminator(Scene, Block, End),
          successors(End, Nexts),
          reachable(Scene, Nexts, [Scope], Later),
          Setting = setting(Scene, Operator, Block, Later, Tested)
        },
        (   { is_later(Setting, Tested) }
        ->  defined_worse(Setting, Tested, [Tested], Seen)
        ;   { Seen = [Tested] }
        ),
        worse(Setting, Candidate, Seen, _)
    ->  []
    ).

is_later(setting(Scene, _, _, Later, _), Operand) :-
    integer(Operand),
    block_of(Scene, Operand, Block),
    ord_memberchk(Block, Later).

worse(Setting, Operand, Seen0, Seen) -->
    (   { memberchk(Operand, Seen0) }
    ->  { Seen = Seen0 }
    ;   { is_later(Setting, Operand) },
        defined_worse(Setting, Operand, [Operand|Seen0], Seen)
    ).

defined_worse(Setting, Id, Seen0, Seen) -->
    { Setting = setting(Scene, Operator, Block, Later, _),
      instruction(Scene, Id, _, Operation)
    },
    (   { Operation = phi(Incoming) }
    ->  { findall(Operand, ( member(From-Operand, Incoming), ( From == Block -> true ; ord_memberchk(From, Later) ) ),
                  Operands) },
        all_worse(Operands, Setting, Seen0, Seen)
    ;   { Operation = select(_, A, B) }
    ->  all_worse([A, B], Setting, Seen0, Seen)
    ;   { step(Operation, Operator, Before, Amount) },
        worse(Setting, Before, Seen0, Seen),
        not_negative(Amount, Scene, 6),
        ( { Operation = binary(Name, _, _, wraps), memberchk(Name, [add, sub]) } -> [assumes(no_wrap(Id))] ; [] )
    ).

all_worse([], _, Seen, Seen) --> [].
all_worse([Operand|Operands], Setting, Seen0, Seen) -->
    worse(Setting, Operand, Seen0, Seen1),
    all_worse(Operands, Setting, Seen1, Seen).

step(binary(Name, A, B, Wrap), Operator, Before, Amount) :-
    (   memberchk(Name-Operator, [add-min, fadd-min]),
        select(Before, [A, B], [Added])
    ;   memberchk(Name-Operator, [sub-max, fsub-max]),
        Before-Added = A-B
    ),
    ( Wrap == wraps, memberchk(Name, [add, sub]) -> Amount = unsigned ; Amount = Added ).
step(call(intrinsic(fmuladd), [_-A, _-B, _-Before]), min, Before, product(A, B)).

not_negative(unsigned, _, _) --> [].
not_negative(int(_, Number), _, _) --> { Number >= 0 }.
not_negative(real(Type, Bits), _, _) --> { Type == f32 -> Bits < 1 << 31 ; Bits < 1 << 63 }.
not_negative(product(A, B), Scene, Depth) -->
    (   { same_value(Scene, A, B) }
    ->  []
    ;   not_negative(A, Scene, Depth),
        not_negative(B, Scene, Depth)
    ).
not_negative(Id, Scene, Depth0) -->
    { succ(Depth, Depth0),
      definition(Scene, Id, _, Operation)
    },
    (   { Operation = load(Pointer, _) }
    ->  { real_targets(Scene, Pointer, [_]) },
        [assumes(not_negative(Id))]
    ;   { is_magnitude(Operation) }
    ->  []
    ;   { made_of(Operation, Parts) },
        foldl(part_not_negative(Scene, Depth), Parts)
    ).

part_not_negative(Scene, Depth, Part) --> not_negative(Part, Scene, Depth).

is_magnitude(cast(Kind, _, _)) :-
    memberchk(Kind, [zext, uitofp]).
is_magnitude(call(Callee, _)) :-
    arg(1, Callee, Name),
    memberchk(Name, [abs, labs, llabs, fabs, fabsf, sqrt, sqrtf, hypot, hypotf, exp, expf]).

made_of(cast(Kind, _, A), [A]) :- memberchk(Kind, [sext, sitofp, fpext, fptrunc]).
made_of(binary(Name, A, B, Wrap), Parts) :-
    ( Wrap == nsw -> true ; memberchk(Name, [fadd, fmul]) ),
    memberchk(Name-Parts, [add-[A, B], fadd-[A, B], mul-[product(A, B)], fmul-[product(A, B)]]).
made_of(call(intrinsic(fmuladd), [_-A, _-B, _-C]), [product(A, B), C]).
