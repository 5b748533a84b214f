:- module(gpupp_printing,
          [ output_call/2,              % +Operation, -Output
            is_output/1,                % +Callee
            standard_symbol/2,          % ?Symbol, ?Stream
            prints/1                    % +Code
          ]).
:- use_module(code).

/** <module> The reader's markers for calls that print (docs/reader.md)
*/

%!  output_call(+Operation, -Output:compound) is semidet.
%
%   Output is byte(Argument) or literal(Pointer, Length), which make a text, or call(Name, Stream, Arguments),
%   where `null` stands for each text that was made since the last call.
output_call(call(external(Marker, _), Arguments), Output) :-
    (   Marker == 'gpupp.byte'
    ->  Arguments = [Byte],
        Output = byte(Byte)
    ;   Marker == 'gpupp.literal'
    ->  Arguments = [_-Pointer, _-int(_, Length)],
        Output = literal(Pointer, Length)
    ;   atom_concat('gpupp.output.', Name, Marker),
        Arguments = [_-Stream|Rest],
        Output = call(Name, Stream, Rest)
    ).

%!  is_output(+Callee) is semidet.
is_output(external(Marker, _)) :-
    ( memberchk(Marker, ['gpupp.byte', 'gpupp.literal']) -> true ; sub_atom(Marker, 0, _, _, 'gpupp.output.') ).

%!  standard_symbol(?Symbol:atom, ?Stream:atom) is nondet.
%
%   Stream is a member of `Stream` in gpupp/launch.h.
standard_symbol(stdout, c_output).
standard_symbol(stderr, c_errors).
standard_symbol('_ZSt4cout', cpp_output).
standard_symbol('_ZSt4cerr', cpp_errors).
standard_symbol('_ZSt4clog', cpp_log).

%!  prints(+Code:dict) is semidet.
prints(Code) :-
    instruction(Code, _, _, call(Callee, _)),
    is_output(Callee),
    !.
