:- module(gpupp_device_errors,
          [ refuse/3,                   % +Location, +Message, +WayOut
            mistake/2,                  % +Location, +Message
            rethrow/1,                  % +SyntaxError
            attempt/1                   % :Goal
          ]).
:- use_module(library(gpupp), [source_error/3]).

/** <module> The two ways in which a translation ends early

A Message is a string or `Format-Arguments`.
*/

:- meta_predicate attempt(0).

%!  refuse(+Location:integer, +Message, +WayOut) is det.
%
%   Good C++ that a device cannot run: an error of gpupp's own.
refuse(At, Message, WayOut) :-
    source_error(At, Message, [WayOut]).

%!  mistake(+Location:integer, +Message) is det.
%
%   What looks like bad C++. The compiler explains that best, so translation
%   goes on, without device code and with a static_assert that must fail.
mistake(At, Message) :-
    (   Message = Format-Arguments
    ->  format(string(Text), Format, Arguments)
    ;   Text = Message
    ),
    throw(mistake(At, Text)).

%!  rethrow(+SyntaxError) is det.
%
%   Report what the parser put aside, now that the device needs it.
rethrow(syntax(At, Message, Notes)) :-
    source_error(At, Message, Notes).

%!  attempt(:Goal) is semidet.
%
%   Like once/1, but fails where Goal would end the translation.
attempt(Goal) :-
    catch(Goal, Ball, ( \+ ends_translation(Ball), throw(Ball) )),
    !.

ends_translation(source_error(_, _, _)).
ends_translation(mistake(_, _)).
ends_translation(mixed_memories).
