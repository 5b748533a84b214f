:- module(gpupp_device,
          [ common_unit/2,              % +Blocks, -Unit
            unit_names/2,               % +Unit, -Known
            unit_declarations/3,        % +Unit, +View, -Declarations
            loop_body/5,                % +Unit, +View, +Span, +Known, -Body
            body_statement/2,           % +Body, -Statement
            translate_loop/5            % +Unit, +Parameters, +Body, +Options, -Device
          ]).
:- use_module(library(apply), [exclude/3, foldl/4]).
:- use_module(library(lists), [append/2, append/3, member/2, nth0/3, sum_list/2]).
:- use_module('../c/parser').
:- use_module('../c/preprocess').
:- use_module('../c/printer').
:- use_module('../c/tree', [location/2]).
:- use_module(checks).
:- use_module(emit).
:- use_module(environment).
:- use_module(errors).
:- use_module(hiding).
:- use_module(loop_parameters).
:- use_module(macro_reach, [reached_names/3]).
:- use_module(records).
:- use_module(statements).
:- use_module(surroundings, [dormant_macro/3]).
:- use_module(tagged).
:- use_module(types).
:- use_module(unit).

/** <module> A gpu loop's body and the common blocks as OpenCL C

The body is translated from the top, and takes from the common blocks only what
it reaches. The translation gives each expression its C++ type, and spells out
whatever OpenCL C would do differently. emit.pl turns the result into text, and
checks.pl has the host compiler confirm what had to be assumed.
*/

% OpenCL promises this much __constant memory.
constant_bytes(65536).

%!  loop_body(+Unit, +View:oneof([host,device]), +Span:list, +Known:list, -Body) is det.
%!  body_statement(+Body, -Statement) is det.
%
%   Body is the statement in Span, preprocessed with `__GPU__` (device) or
%   without (host) and parsed. Known adds type names to those of Unit.
loop_body(Unit, View, Span, Known, body(Statement, Assumptions, Begin)) :-
    Span = [Begin, _],
    state_after(Unit, View, State),
    preprocess(Span, State, _, Tokens, Assumptions),
    unit_names(Unit, Common),
    append(Known, Common, Names),
    (   Tokens == []
    ->  Statement = empty(Begin)
    ;   parse_statement(Tokens, Names, Statement)
    ).

body_statement(body(Statement, _, _), Statement).

%!  translate_loop(+Unit, +Parameters:list, +Body, +Options:list, -Device:dict) is det.
%
%   Translate the device's view of a loop body. Parameters are in the order of
%   the procedure's, each parameter(Name, Shape, Type, Location). Shape is
%
%     - value
%     - array: Type is that of `Name[0]`, so it may be an array itself
%     - container(Size): the same, and `Name.size()` is parameter Size
%     - element(Array, Index): no parameter of the procedure, and listed last;
%       Name stands for `Array[Index]`, as in a range-for header, and is a
%       copy unless Type is a reference
%
%   Options:
%
%     - types(Names), constants(Names): the template parameters in scope
%
%   Device has these keys:
%
%     - declarations, body: strings of OpenCL C with `#line`. In the body,
%       `continue` ends the iteration.
%     - parameters: device_parameter(Name, DeviceName, Effects) for each, where
%       Effects is an ordered subset of [atomic, read, write]. Those of a value
%       count what is done through pointers and references too.
%     - marks: mark(Weight, IsLoop, Location, Text), in the order of their numbers
%     - types: type(DeviceName, HostType), to bind
%     - constants: constant(DeviceName, HostExpression), to bind
%     - structs: struct(DeviceName, HostType) for each struct that a parameter
%       or a bound type may be
%     - checks: a string of C++ to put before the bindings, whole lines that
%       may be directives. It needs <gpupp/device_checks.h>.
%
%   For a body that is not C++, the checks fail and there is no device code.
translate_loop(Unit, Parameters, Body, Options, Device) :-
    catch(with_pointers(translated(Unit, Parameters, Body, Options, Device)),
          mistake(At, Message),
          untranslated(Parameters, At, Message, Device)),
    !.

translated(Unit, Parameters, body(Statement, BodyAssumptions, At), Options, Device) :-
    loop_scope(Unit, At, Scope),
    new_environment(Scope, frame(loop, none, []), Env0),
    bind_parameters(Parameters, Options, Env0, Env, Types, Elements),
    (   Elements == []
    ->  Whole = Statement
    ;   location(Statement, Start),
        Whole = block([declare(Elements, Start), Statement], Start)
    ),
    statement(Whole, Env, Code),
    shared_types(Types, Unit, At, Shared),
    emit_body(Code, Shared, Pieces, Emitted),
    exclude(is_device_struct(Unit), Emitted, Kept),
    outer_names(Unit, Statement, Env, Outer),
    reached_names(Unit, Parameters-Statement, Names),
    findall(no_macro(Name, Where),
            ( member(Name, Names), dormant_macro(At, Name, Where), \+ memberchk(macro(Name, _), Kept) ),
            Dormant),
    append([Kept, Outer, Dormant], Facts),
    fits_constant_memory(Facts, At),
    print_pieces(Pieces, BodyText),
    findall(mark(W, Loop, Where, Text), member(mark(W, Loop, Where, Text), Facts), Marks),
    phrase(declarations(Facts, Marks), DeclarationPieces),
    print_pieces(DeclarationPieces, Declarations),
    unit_assumptions(Unit, Names, UnitAssumptions),
    append(BodyAssumptions, UnitAssumptions, Assumptions),
    host_checks(Assumptions, Facts, At, Checks),
    findall(Described, ( nth0(N, Parameters, Parameter), described(Parameter, N, Facts, Described) ), Effects),
    findall(type(Name, Host), member(type(Name, Host), Facts), Bound),
    findall(constant(Name, Host), member(constant(Name, Host), Facts), Constants),
    findall(struct(Name, Host), ( member(struct(Name, Id), Facts), host_type(record(Id, []), Host) ), Structs),
    Device = device{ declarations: Declarations, body: BodyText, parameters: Effects, marks: Marks,
                     types: Bound, constants: Constants, structs: Structs, checks: Checks
                   }.

is_device_struct(Unit, struct(_, Id)) :-
    \+ ( host_type(record(Id, []), Host), is_on_host(Unit, Host) ).

untranslated(Parameters, At, Message, Device) :-
    failing_check(At, Message, Checks),
    findall(Described,
            ( member(Parameter, Parameters), described(Parameter, 0, [effect(0, read)], Described) ),
            Effects),
    Device = device{ declarations: "", body: "{}\n", parameters: Effects, marks: [],
                     types: [], constants: [], structs: [], checks: Checks
                   }.

described(parameter(Name, _, _, _), Number, Facts, device_parameter(Name, DeviceName, Effects)) :-
    device_name(Name, DeviceName),
    findall(Effect, member(effect(Number, Effect), Facts), Found),
    (   Found == [], memberchk(mention(Number), Facts)
    ->  Effects = [read]                % It may be compared, or tested for null, so it needs its address.
    ;   sort(Found, Effects)
    ).

% The structs that the frame may need: those of the parameters, and for a type
% that only the host knows, all that it could be.
shared_types(Types, Unit, At, Shared) :-
    findall(Record, ( member(Type, Types), innermost(Type, Record), Record = record(_, _) ), Named),
    (   member(Type, Types), host_part(Type, _)
    ->  findall(Record, plain_record(Unit, At, Record), Possible)
    ;   Possible = []
    ),
    append(Named, Possible, Shared).

innermost(array(Element, _), Type) :- !, innermost(Element, Type).
innermost(Type, Type).

declarations(Facts, Marks) -->
    { findall(line(Line),
              ( member(library(Name), Facts), format(atom(Line), '#include <gpupp/~w.cl>', [Name]) ),
              Includes),
      findall(Pieces, member(definition(Pieces), Facts), Definitions),
      append(Definitions, Defined)
    },
    foldl(piece, Includes),
    ( { memberchk(needs(double), Facts) } -> [line('typedef double gpupp_needs_double;')] ; [] ),
    mark_enum(Marks),
    foldl(piece, Defined).

piece(Piece) --> [Piece].

mark_enum([]) --> !.
mark_enum(Marks) -->
    { findall(Name, ( nth0(Number, Marks, _), atom_concat(gpupp_mark_, Number, Name) ), Names),
      atomic_list_concat(Names, ', ', List),
      format(atom(Line), 'enum { ~w, gpupp_mark_count };', [List])
    },
    [line(Line)].

fits_constant_memory(Facts, At) :-
    findall(Bytes, ( member(constant_table(Type), Facts), least_bytes(Type, Bytes) ), Sizes),
    sum_list(Sizes, Total),
    constant_bytes(Most),
    (   Total > Most
    ->  refuse(At, "the constant tables of this loop take ~d bytes, and a device has room for ~d"-[Total, Most],
               "pass the large ones to the loop as _global const arrays")
    ;   true
    ).

least_bytes(array(Type, Size), Bytes) :-
    integer(Size),
    !,
    least_bytes(Type, Each),
    Bytes is Size * Each.
least_bytes(record(Id, _), Bytes) :-
    \+ is_union(Id),
    !,
    record_fields(Id, 0, _, Fields),
    findall(Each, ( member(field(_, Type, _), Fields), least_bytes(Type, Each) ), Sizes),
    sum_list(Sizes, Bytes).
least_bytes(Type, Bytes) :-
    ( scalar(Type, _, Size, _) -> Bytes = Size ; Bytes = 1 ).
