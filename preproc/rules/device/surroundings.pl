:- module(gpupp_device_surroundings,
          [ surroundings/2,             % +Location, -Levels
            declared_in_input/2,        % +Name, -Location
            declares_function/4,        % +Location, +Name, -Where, -Arity
            is_declared_inside/1,       % +Name
            is_hidden/2,                % +Location, +Name
            numeric_rival/4,            % +Location, +Name, +Arity, -Where
            looks_constant/1,           % +Name
            dormant_macro/3,            % +Location, +Name, -Where
            comes_before/2,             % +Location1, +Location2
            precedes/2,                 % +Location1, +Location2
            surely_visible/2            % +Declaration, +Use
          ]).
:- use_module(library(lists), [append/3, member/2, min_member/2]).
:- use_module(library(gpupp)).
:- use_module(scopes, [remembered/4]).
:- use_module(skim).

/** <module> What the plain C++ around a block or a loop says about names

The answers rest on skim.pl, so they go by how the text looks.
*/

%!  surroundings(+Location:integer, -Levels:list) is det.
%
%   Levels are in force at Location, in source order: namespace(Name) and
%   class(Name) for those around it, block(Begin) for a common block of the same
%   function, and using/2, using_namespace/2 and namespace_alias/3 as in the
%   syntax tree.
surroundings(At, Levels) :-
    (   file_of(At, Span)
    ->  skim(Span),
        Span = [File, _],
        findall(Begin-Level, level(File, At, Begin, Level), Found),
        keysort(Found, Sorted),
        findall(Level, member(_-Level, Sorted), Own),
        findall(Using, using_elsewhere(File, At, Using), Levels, Own)
    ;   Levels = []
    ).

level(File, At, Begin, Level) :-
    reaches(File, Begin, End, What),
    Begin < At,
    At < End,
    (   What = namespace(Names)
    ->  member(Name, Names),
        Level = namespace(Name)
    ;   What = using(Using)
    ->  Level = Using
    ;   What \= lambda(_),
        Level = What
    ).

% A `using` outside all braces outlasts its file.
using_elsewhere(Own, At, Using) :-
    skim_files_with(using),
    input_spans(Files),
    member([File, End], Files),
    File \== Own,
    reaches(File, Begin, End, using(Using)),
    comes_before(Begin, At).

%!  declared_in_input(+Name:atom, -Location:integer) is semidet.
declared_in_input(Name, At) :-
    skim_files_with(Name),
    looks_declared(Name, _, At, _),
    !.

%!  declares_function(+Location:integer, +Name:atom, -Where:integer, -Arity) is nondet.
%
%   The input declares a function Name before Location, outside any
%   class. Arity counts the parameters of a definition, and is `none` otherwise.
declares_function(At, Name, Where, Arity) :-
    declares_before(At, Name, Where, function(Arity)).

%!  numeric_rival(+Location:integer, +Name:atom, +Arity:integer, -Where:integer) is nondet.
%
%   The same, for a definition whose parameters are all numbers.
numeric_rival(At, Name, Arity, Where) :-
    declares_before(At, Name, Where, numeric(Arity)).

%!  looks_constant(+Name:atom) is semidet.
%
%   The input initialises a `const` or `constexpr` Name.
looks_constant(Name) :-
    skim_files_with(Name),
    looks_declared(Name, _, _, constant),
    !.

%!  dormant_macro(+Location:integer, +Name, -Where:integer) is semidet.
%
%   The input has a `#define` of Name that, for gpupp, does not hold at Location.
dormant_macro(At, Name, Where) :-
    skim_files_with(define),
    once(looks_defined(Name, _, Where)),
    \+ macro_at(At, Name, _).

%!  is_hidden(+Location:integer, +Name) is semidet.
%
%   At Location, Name is a lambda or a member function of the host's code.
is_hidden(At, Name) :-
    atom(Name),
    (   What = lambda(Name)
    ;   looks_declared(Name, _, _, member_of(Class)),
        What = class(Class)
    ),
    reaches(_, Begin, End, What),
    Begin < At,
    At < End,
    !.

declares_before(At, Name, Where, What) :-
    atom(Name),
    skim_files_with(Name),
    looks_declared(Name, File, Where, What),
    comes_before(Where, At),
    \+ ( reaches(File, Begin, End, namespace(_)), Begin < Where, Where < End, \+ between(Begin, End, At) ).

%!  is_declared_inside(+Name:atom) is semidet.
%
%   A file with a block or a loop has a member function or a lambda Name.
is_declared_inside(Name) :-
    looks_declared(Name, _, _, inside),
    !.

%!  precedes(+Location1:integer, +Location2:integer) is semidet.
%
%   Both are in one file, in this order.
precedes(First, Second) :-
    First < Second,
    source_position(First, File, _, _),
    source_position(Second, File, _, _).

%!  surely_visible(+Declaration:integer, +Use:integer) is semidet.
%
%   The compiler meets Declaration first, provided that files include headers
%   before their own code.
surely_visible(Declaration, Use) :-
    (   precedes(Declaration, Use)
    ->  true
    ;   input_spans([Main|_]),
        \+ file_of(Declaration, Main),
        ( file_of(Use, Main) -> true ; Declaration < Use )
    ).

file_of(At, Span) :-
    input_spans(Spans),
    member(Span, Spans),
    Span = [Begin, End],
    between(Begin, End, At),
    !.

skim_files_with(Word) :-
    remembered(skimmed_for(Word), 0, skim_files_with(Word), done).

skim_files_with(Word, done) :-
    input_spans(Spans),
    forall(( member(Span, Spans), \+ is_skimmed(Span), source_text(Span, Text), once(sub_string(Text, _, _, _, Word)) ),
           skim(Span)).

%!  comes_before(+Location1:integer, +Location2:integer) is semidet.
%
%   The compiler meets them in this order, in whatever files they are.
comes_before(First, Second) :-
    (   file_of(First, File), file_of(Second, File)
    ->  First < Second
    ;   route(First, FirstRoute),
        route(Second, SecondRoute),
        FirstRoute @< SecondRoute
    ).

% The #include lines that first lead to At, and At itself.
route(At, Route) :-
    file_of(At, [File, _]),
    remembered(includes(File), At, includes(File), Includes),
    append(Includes, [At], Route).

includes(File, Includes) :-
    input_spans(Spans),
    once(append(Earlier, [[File, _]|_], Spans)),
    source_position(File, Path, _, _),
    file_base_name(Path, Base),
    skim_files_with(Base),
    findall(Route,
            ( member([Includer, _], Earlier), looks_declared(Base, Includer, At, included), route(At, Route) ),
            Routes),
    ( min_member(First, Routes) -> Includes = First ; Includes = [] ).
