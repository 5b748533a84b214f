:- module(gpupp_header_reach,
          [ meeting_call/2,             % +Analysis, -Function
            shared_state/2,             % +Analysis, -What
            changing_call/3,            % +Analysis, +Array, -Function
            is_exposed/2,               % +Analysis, +Array
            handed_place/2,             % +Whole, -Place
            open_call/3                 % +Whole, ?Reach, -Function
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/places').
:- use_module('../code/printing', [prints/1]).
:- use_module(choices, [open_choice/2]).
:- use_module(iterations, [is_range/1, roaming_use/3]).
:- use_module(parts, [is_written/1]).
:- use_module(sharing).
:- use_module(streams, [prints_elsewhere/1, used_stream/2]).
:- use_module(unseen).

/** <module> What a header may do to the body's data where the rules cannot follow it

A change of an array can be watched for (host/watches.pl). A read cannot, nor can anything while a range is walked.
An Analysis has `header`, `whole`, `scene` and `parts`, as a plan has. A Function is a name for a message.
*/

%!  open_call(+Whole:dict, ?Reach:oneof([reads_all,all]), -Function:string) is nondet.
%
%   The header calls a function that may get at more than it is given.
open_call(Whole, Reach, Function) :-
    unseen_call(Whole, Id, Reach),
    Reach \== given,
    unseen_name(Whole, Id, Function).
open_call(Whole, all, "a stream's buffer") :-
    once(unseen_call(Whole, _, _)),
    once(used_stream(Whole, any_buffer)).

%!  meeting_call(+Analysis:dict, -Function:string) is semidet.
%
%   The header and the iterations must take turns, as they may meet in this call.
meeting_call(Analysis, Function) :-
    _{scene: Scene, whole: Whole, header: Header, parts: Parts} :< Analysis,
    (   open_call(Whole, Reach, Function),
        (   member(Part, Parts), is_written(Part), is_within_reach(Analysis, Part.root)
        ;   Scene.objects \== none, Scene.objects.written \== []
        ;   prints(Scene)
        ;   Reach == all, Scene.entries \== []
        ;   \+ is_range(Header), Header \= recorded(_, _, _, _)
        ;   Reach == all, is_range(Header), used_root(Analysis, Root), is_within_reach(Analysis, Root)
        )
    ;   is_range(Header),                       % That is done before the glue could look at the choice.
        open_choice(Whole, Selector),
        unseen_name(Whole, Selector, Function)
    ;   is_range(Header),
        unseen_call(Whole, Id, _),
        touched_place(Whole, Id, write, Written),
        touched_place(Scene, _, _, Used),
        \+ ( Used = place(Own, _, _, _, _), is_generated(Scene, Own) ),
        may_share(Written, Used),
        unseen_name(Whole, Id, Function)
    ),
    !.

%!  shared_state(+Analysis:dict, -What:string) is semidet.
%
%   The header looks, through the standard libraries, at something that the body may change.
shared_state(Analysis, What) :-
    _{scene: Scene, whole: Whole} :< Analysis,
    (   prints(Scene),
        (   used_stream(Whole, Kind), ( Kind == c_file -> prints_elsewhere(Scene) ; true )
        ;   prints_elsewhere(Scene), unseen_call(Whole, Id, _), touched_place(Whole, Id, write, anywhere(_))
        ),
        What = "a stream that may be the one the body prints to"
    ;   unseen_call(Whole, Id, given),
        reads_text(Whole, Id, Text),
        touched_place(Scene, _, write, Written),
        may_share(Text, Written),
        What = "a text that the body may write"
    ;   math_state(Whole, Name),
        format(string(What), "'~w', which the body's arithmetic may change", [Name])
    ),
    !.

% The standard libraries' own code takes arrays of characters alone. A FILE may be one of `fmemopen`, and
% `null` also stands for what an assigned pointer held before.
reads_text(Whole, Id, Text) :-
    (   touched_place(Whole, Id, read, Place),
        ( Place = anywhere(Numbers) ; Place = place(_, _, _, Numbers, _) ),
        ( Numbers == any -> true ; memberchk(int(1), Numbers) ),
        ( Place = place(Root, Begin, End, _, Owner) -> Text = place(Root, Begin, End, [int(1)], Owner) ; Text = anywhere([int(1)]) )
    ;   instruction(Whole, Id, _, call(Callee, Arguments)),
        once(( used_stream(Whole, c_file)
             ; Callee = external(getenv, _)
             ; Whole.assigned \== [], member(_-Moved, Arguments), integer(Moved), targets(Whole, Moved, [null|_])
             )),
        Text = anywhere([int(1)])
    ).

used_root(Analysis, Root) :-
    _{scene: Scene, parts: Parts} :< Analysis,
    ( member(Part, Parts), get_dict(root, Part, Root) ; member(Key, Scene.input_keys), arg(1, Key, Root) ),
    \+ is_generated(Scene, Root).

% The glue's own variables, and the range's elements as it has collected them.
is_generated(Scene, Root) :-
    (   Root = behind(Holder, _)
    ->  is_generated(Scene, Holder)
    ;   Root = capture(Number),
        arg(Number, Scene.captures, capture(Name, _, _)),
        sub_atom(Name, 0, _, _, gpupp_)
    ).

is_within_reach(Analysis, Root) :-
    Whole = Analysis.whole,
    (   may_be_known_elsewhere(Analysis.scene, Root)
    ;   ( instruction(Whole, _, _, store(_, Pointer, _, _))
        ; unseen_call(Whole, Id, _), instruction(Whole, Id, _, Call), operand(Call, Pointer)
        ),
        targets(Whole, Pointer, Targets),
        member(Target, Targets),
        target_root(Target, Passed),
        ( Root == Passed ; Root = behind(Passed, _) )
    ),
    !.

%!  changing_call(+Analysis:dict, +Array:dict, -Function:string) is semidet.
changing_call(Analysis, Array, Function) :-
    once(open_call(Analysis.whole, all, Function)),
    is_within_reach(Analysis, Array.root).

%!  is_exposed(+Analysis:dict, +Array:dict) is semidet.
%
%   The header may change Array, and no address that the host knows would show it.
is_exposed(Analysis, Array) :-
    _{scene: Scene, whole: Whole} :< Analysis,
    (   changing_call(Analysis, Array, _)
    ;   touched_place(Whole, _, write, Written),
        Written = anywhere(_),
        array_place(Scene, Array, Place),
        may_share(Written, Place)
    ;   is_borrowed(Scene, Array.root),         % A raw pointer that lies before it may be into the same allocation.
        handed_place(Whole, place(Root, Begin, unknown, Numbers, unknown(Type))),
        Numbers \== any,
        array_place(Scene, Array, Place),
        may_share(place(Root, Begin, unknown, Numbers, unknown(Type)), Place)
    ),
    !.

array_place(Scene, Array, Place) :-
    member(use(Id, _, _, _, _), Array.uses),
    touched_place(Scene, Id, _, Place).

%!  handed_place(+Whole:dict, -Place:compound) is nondet.
%
%   The header may write this place (sharing.pl), through a raw pointer or in a function that it gives it to.
handed_place(Whole, Place) :-
    (   ( unseen_call(Whole, Id, _) ; roaming_use(Whole, Id, write) ),
        touched_place(Whole, Id, write, Place),
        Place = place(_, _, _, _, _)
    ;   once(roaming_use(Whole, _, write)),
        member(Moved, Whole.assigned),
        Place = place(behind(Moved, 0), 0, unknown, any, unknown(any))
    ).
