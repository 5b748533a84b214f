:- module(gpupp_loop_streams,
          [ standard_stream/3,          % +Scene, +Operand, -Stream
            is_stream/2,                % +Scene, +Root
            used_stream/2,              % +Scene, ?Kind
            prints_elsewhere/1,         % +Scene
            output_problems//3          % +Scene, +Whole, +Parts
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../code/code').
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../code/printing').
:- use_module('../code/problems').
:- use_module(parts, [overlap/4]).

/** <module> The streams that a loop prints to

A stream stays on the host. The kernel only hands its address back, so it must know the address that it has there.
*/

%!  standard_stream(+Scene:dict, +Operand, -Stream:atom) is semidet.
%
%   Stream is a member of `Stream` in gpupp/launch.h.
standard_stream(Scene, Operand, Stream) :-
    (   Operand = int(_, 1)
    ->  Stream = c_output
    ;   targets(Scene, Operand, [at(Root, 0, _)]),
        ( Root = behind(global(Symbol), 0) -> true ; Root = global(Symbol) ),
        standard_symbol(Symbol, Stream)
    ).

%!  is_stream(+Scene:dict, +Root) is semidet.
is_stream(Scene, Root) :-
    root_type(Scene, Root, Type),
    element_type(Type, Element),
    type_shape(Element, record(Template, _, _, _)),
    wildcard_match('std::basic_*stream', Template).

%!  used_stream(+Scene:dict, ?Kind:oneof([c_file,any_buffer,writable])) is nondet.
%
%   Scene uses a stream from outside that is neither a standard one nor only for input from a file or a string.
used_stream(Scene, Kind) :-
    instruction(Scene, _, _, Operation),
    operand(Operation, Pointer),
    real_targets(Scene, Pointer, Targets),
    member(Target, Targets),
    target_root(Target, Root),
    is_outside(Root),
    \+ ( sub_term(global(Symbol), Root), ( memberchk(Symbol, [stdin, '_ZSt3cin']) ; standard_symbol(Symbol, _) ) ),
    root_type(Scene, Root, Type),
    arg(2, Target, Start),
    ( integer(Start) -> trail(Type, Start, Trail) ; trail(Type, 0, Trail) ),
    % The later ones are its bases and its buffer.
    once(( member(step(Inner, _, _), Trail), type_shape(Inner, record(Template, _, _, _)), stream_kind(Template, Own) )),
    Own \== input,
    Kind = Own.

stream_kind(Template, Kind) :-
    member(Pattern-Kind, [ '_IO_FILE'-c_file, 'std::basic_{istream,ostream,iostream,streambuf}'-any_buffer,
                           'std::basic_i{f,string}stream'-input, 'std::basic_*{stream,buf}'-writable ]),
    wildcard_match(Pattern, Template).

%!  prints_elsewhere(+Scene:dict) is semidet.
%
%   It prints to a stream that is not a standard one.
prints_elsewhere(Scene) :-
    instruction(Scene, _, _, Operation),
    output_call(Operation, call(_, Stream, _)),
    \+ standard_stream(Scene, Stream, _),
    !.

%!  output_problems(+Scene:dict, +Whole:dict, +Parts:list(dict))// is det.
%
%   Whole is the header's scene.
output_problems(Scene, Whole, Parts) -->
    { findall(Id-Kind,
              ( instruction(Scene, Id, _, Operation),
                output_call(Operation, call(_, Stream, _)),
                ( \+ has_host_address(Scene, Parts, Stream) -> Kind = stream ; may_print(Whole), Kind = header )
              ),
              Found)
    },
    once_a_line(Scene, Found, words).

may_print(Whole) :-
    (   prints(Whole)
    ;   instruction(Whole, _, _, Operation),
        ( Operation = call(indirect(_), _) ; operand(Operation, global(Symbol)), standard_symbol(Symbol, _) )
    ),
    !.

has_host_address(Scene, Parts, Stream) :-
    targets(Scene, Stream, Targets),
    (   Targets = [at(Root, _, _)]
    ->  is_outside(Root)
    ;   forall(member(Target, Targets), stays_on_host(Target, Parts))
    ).

stays_on_host(null, _).
stays_on_host(lost(Load), _) :-
    integer(Load).
stays_on_host(Target, Parts) :-
    target_root(Target, Root),
    is_outside(Root),
    ( Target = at(_, Begin, _) -> End is Begin + 1 ; Begin-End = 0-unknown ),
    \+ ( member(Part, Parts), Part.root == Root, overlap(Begin, End, Part.begin, Part.end) ).

words(stream, "a device cannot tell the host which stream this is",
      "print to a stream that a variable outside the loop names, such as 'std::ostream& out' or 'FILE* file'").
words(header, "the loop's header may print too, and it runs to its end before the first iteration", "print only in the body").
