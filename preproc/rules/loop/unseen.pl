:- module(gpupp_unseen,
          [ unseen_call/3,              % +Scene, ?Id, -Reach
            unseen_name/3,              % +Scene, +Id, -Text
            library_function/3,         % +Scene, +Id, ?Name
            math_state/2,               % +Scene, -Name
            given_target/4              % +Scene, +Id, ?Kind, -Target
          ]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(gpupp), [reading/1]).
:- use_module('../code/code').
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../code/printing', [is_output/1]).
:- use_module('../device/library', [is_pure_function/1]).
:- use_module(choices).

/** <module> What code without a visible definition may touch

Its _reach_ is `given` if it touches only what its arguments lead to, as the standard libraries do;
`reads_all` if it writes nothing but may read anything; else `all`. The reader's effects(Name, Reach, Unwritten) also
numbers the arguments that it does not write through. With stream_buffer(own), a stream may run the user's code.
*/

%!  unseen_call(+Scene:dict, ?Id:integer, -Reach:oneof([given,reads_all,all])) is nondet.
unseen_call(Scene, Id, Reach) :-
    instruction(Scene, Id, _, Operation),
    once(reach(Operation, Scene, Id, Found)),
    Reach = Found.
unseen_call(Scene, Selector, all) :-
    open_choice(Scene, Selector),
    \+ fixed_choice(Scene, Selector, _).

reach(call(external(Name, Returns), _), Scene, Id, Reach) :-
    \+ wildcard_match('gpupp::detail::observe*', Name),
    \+ is_pure_function(external(Name, Returns)),
    (   wildcard_match('std::{*stream*,getline,operator>>,ws}', Name)
    ->  stream_reach(Reach)
    ;   wildcard_match('gpupp.unseen_*', Name)
    ->  pointer_reach(Scene, Id, Reach)
    ;   wildcard_match('{{,v}{,d,w}printf,put{s,char*,wchar*},perror,system,popen}', Name)
    ->  Reach = all
    ;   member(Reach, [all, reads_all]), reading(effects(Name, Reach, _))
    ;   Reach = given
    ).
reach(call(indirect(_), _), Scene, Id, Reach) :-
    pointer_reach(Scene, Id, Reach).
reach(unsupported(What), Scene, Id, Reach) :-
    (   memberchk(What, [catch, 'inline assembly', 'a call that does not match the function\'s definition']),
        \+ library_function(Scene, Id, _)
    ->  Reach = all
    ;   Reach = given
    ).

% These call a stream's buffer, its locale or the C library.
pointer_reach(Scene, Id, Reach) :-
    (   library_function(Scene, Id, Name),
        memberchk(Name, [widen, narrow, sbumpc, sgetc, sgetn, snextc, sputbackc, sputc, sputn, sungetc, '__to_xstring'])
    ->  stream_reach(Reach)
    ;   Reach = all
    ).

stream_reach(Reach) :-
    ( reading(stream_buffer(own)) -> Reach = all ; Reach = given ).

%!  library_function(+Scene:dict, +Id:integer, ?Name:atom) is semidet.
%
%   The instruction stands in this function of a system header.
library_function(Scene, Id, Name) :-
    position_of(Scene, Id, Position),
    Position > 0,
    arg(Position, Scene.positions, at(_, _, _, Name, _, system)).

%!  math_state(+Scene:dict, -Name:atom) is nondet.
%
%   The user's own code looks at what arithmetic leaves behind in the C library.
math_state(Scene, Name) :-
    instruction(Scene, Id, _, Operation),
    (   Operation = call(external(Function, _), _)
    ->  ( Function == '__errno_location' -> Name = errno ; wildcard_match('fe{test,get,hold}{except*,env}', Function), Name = Function )
    ;   operand(Operation, global(signgam)),
        Name = signgam
    ),
    \+ library_function(Scene, Id, _).

%!  unseen_name(+Scene:dict, +Id:integer, -Text:string) is det.
unseen_name(Scene, Id, Text) :-
    (   instruction(Scene, Id, _, call(external(Name, _), _))
    ->  format(string(Text), "'~w'", [Name])
    ;   Text = "a function"
    ).

%!  given_target(+Scene:dict, +Id:integer, ?Kind:oneof([read,write]), -Target) is nondet.
%
%   The unseen call is given Target, or a pointer, a string or a vector that leads there.
given_target(Scene, Id, Kind, Target) :-
    instruction(Scene, Id, _, call(Callee, Arguments)),
    nth1(Number, Arguments, _-Argument),
    ( Kind = read ; may_write(Callee, Number), Kind = write ),
    real_targets(Scene, Argument, Targets),
    member(Given, Targets),
    ( Target = Given ; held_target(Scene, Kind, Given, Target) ).

may_write(Callee, Number) :-
    (   is_output(Callee)
    ->  Number =:= 1, Callee \= external('gpupp.literal', _)
    ;   Callee = external(Name, _), reading(effects(Name, _, _))
    ->  once(( reading(effects(Name, _, Unwritten)), \+ memberchk(Number, Unwritten) ))
    ;   true
    ).

held_target(Scene, Kind, Given, Target) :-
    target_root(Given, Root),
    (   \+ is_outside(Root)
    ->  Kind == read,
        stored_target(Scene, Root, Target)
    ;   \+ ( Root = global(Symbol), \+ global(Scene, Symbol, variable(_, _, _, _)) ),
        (   Given = at(_, Offset, _)
        ->  slot_target(Scene, Root, Offset, Target)
        ;   root_type(Scene, Root, Type),
            holds_pointers(Type),
            Target = lost(held_by(Root))
        )
    ).
