:- module(gpupp_problems,
          [ user_place/3,               % +Code, +Position, -Place
            place_location/2,           % +Place, -Location
            located/4,                  % +Code, +Site, -Location, -Chain
            user_line/3,                % +Code, +Id, -Line
            once_a_line//3,             % +Code, +Found, :Words
            problem//4                  % +Code, +Site, +Message, +Advice
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(gpupp), [source_location/4]).
:- use_module(code).

/** <module> Errors in the user's words, with the calls that lead there

A _site_ is an instruction's number, or at(Block, Position). The phases give a list
of problem(Location, Message, Notes), so that one run reports them all. A
Location of 0 stands for the loop itself.
*/

%!  problem(+Code:dict, +Site, +Message, +Advice:list)// is det.
%
%   The problem stands at the last line of the user's on the way to Site.
problem(Code, Site, Message, Advice) -->
    { located(Code, Site, Location, Chain),
      append(Chain, Advice, Notes)
    },
    [problem(Location, Message, Notes)].

%!  once_a_line(+Code:dict, +Found:list(pair), :Words)// is det.
%
%   Found has Id-Kind, and call(Words, Kind, Message, Advice) words it. Only the first of one kind on a line of the user's counts.
:- meta_predicate once_a_line(+, +, 3, ?, ?).
once_a_line(Code, Found, Words) -->
    { findall(Line-Kind-(Id-Kind), ( member(Id-Kind, Found), user_line(Code, Id, Line) ), Pairs),
      sort(1, @<, Pairs, Distinct),
      sort(2, @<, Distinct, Ordered)
    },
    foldl(worded(Code, Words), Ordered).

worded(Code, Words, _-(Id-Kind)) -->
    { call(Words, Kind, Message, Advice) },
    problem(Code, Id, Message, [Advice]).

%!  user_line(+Code:dict, +Id:integer, -Line) is det.
%
%   Line is File-Number, the last of the user's on a way to the instruction, or `none`.
user_line(Code, Id, Line) :-
    block_of(Code, Id, Block),
    position_of(Code, Id, Position),
    frames(Code, Block, Position, [], Frames),
    ( memberchk(at(File, Number, _, _, _, user), Frames) -> Line = File-Number ; Line = none ).

%!  located(+Code:dict, +Site, -Location:integer, -Chain:list) is det.
%
%   Chain has notes for the library's function that holds Site, and for each call from the loop to Location.
located(Code, Site, Location, Chain) :-
    (   Site = at(Block, Position)
    ->  true
    ;   block_of(Code, Site, Block),
        position_of(Code, Site, Position)
    ),
    frames(Code, Block, Position, [], Frames),
    (   append(Library, [at(File, Line, Column, Function, _, user)|Callers], Frames)
    ->  place_location(at(File, Line, Column), Location),
        library_note(Library, Chain, Calls),
        calls(Callers, Function, Calls)
    ;   Location-Chain = 0-[]
    ).

% From the innermost function outwards, through inlined calls and the first of the others.
frames(Code, Block, Position, Seen, Frames) :-
    (   Position > 0
    ->  arg(Position, Code.positions, Frame),
        arg(5, Frame, Caller),
        ( arg(2, Frame, 0) -> Frames = Rest ; Frames = [Frame|Rest] ),
        frames(Code, Block, Caller, Seen, Rest)
    ;   function_of(Code, Block, Symbol),
        instruction(Code, Call, _, call(defined(Symbol), _)),
        block_of(Code, Call, From),
        function_of(Code, From, Outer),
        \+ memberchk(Outer, [Symbol|Seen])
    ->  position_of(Code, Call, At),
        frames(Code, From, At, [Symbol|Seen], Frames)
    ;   Frames = []
    ).

library_note(Library, Notes, Rest) :-
    (   Library = [at(File, Line, Column, Inner, _, _)|_],
        append(_, [at(_, _, _, Outer, _, _)], Library)
    ->  place_location(at(File, Line, Column), Location),
        (   Inner == Outer
        ->  Notes = [note(Location, "in the library's '~w'"-[Inner])|Rest]
        ;   Notes = [note(Location, "in the library's '~w', which '~w' leads to"-[Inner, Outer])|Rest]
        )
    ;   Notes = Rest
    ).

calls([], _, []).
calls([at(File, Line, Column, Caller, _, Origin)|Frames], Callee, Notes) :-
    (   Origin == user
    ->  place_location(at(File, Line, Column), Location),
        Notes = [note(Location, "'~w' is called here"-[Callee])|Rest]
    ;   Notes = Rest
    ),
    calls(Frames, Caller, Rest).

%!  user_place(+Code:dict, +Position:nonneg, -Place:compound) is semidet.
%
%   Place is at(File, Line, Column) in the user's code, at Position or at a call around it.
user_place(Code, Position, Place) :-
    Position > 0,
    get_dict(positions, Code, Positions),
    arg(Position, Positions, at(File, Line, Column, _, Caller, Origin)),
    (   Origin == user,
        Line > 0
    ->  Place = at(File, Line, Column)
    ;   user_place(Code, Caller, Place)
    ).

%!  place_location(+Place, -Location:integer) is det.
place_location(nowhere, 0).
place_location(at(File, Line, Column0), Location) :-
    Column is max(Column0, 1),
    source_location(File, Line, Column, Location).
