:- module(device,
          [ common_unit/2,              % +Blocks, -Unit
            loop_body/5,                % +Unit, +View, +Span, +Known, -Body
            body_statement/2,           % +Body, -Statement
            unit_names/2,               % +Unit, -Known
            translate_loop/5            % +Unit, +Parameters, +Body, +Options, -Device
          ]).

/** <module> A gpu loop's body and the common blocks as OpenCL C
*/

%!  common_unit(+Blocks:list, -Unit) is det.
%
%   Unit holds the declarations of Blocks, as plan_blocks/1 gives them. They
%   are parsed once for all loops; a loop sees those that come before it.

%!  unit_names(+Unit, -Known:list) is det.
%
%   Known has the type and template names of Unit, for the parser.

%!  loop_body(+Unit, +View:oneof([host,device]), +Span, +Known:list, -Body) is det.
%!  body_statement(+Body, -Statement) is det.
%
%   Body is the statement in Span, preprocessed with `__GPU__` (device) or
%   without (host) and parsed. Known adds type names to those of Unit.

%!  translate_loop(+Unit, +Parameters:list, +Body, +Options:list, -Device:dict) is det.
%
%   Translate the device's view of a loop body. Parameters are in the order of
%   the procedure's, each parameter(Name, Shape, Type, Location). Shape is
%
%     - value
%     - array: Type is that of `Name[0]`, so it may be an array itself
%     - container(Size): the same, and `Name.size()` is parameter Size
%     - element(Array, Index): no parameter of the procedure, and listed last;
%       Name stands for `Array[Index]`, as in a range-for header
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
%     - checks: a string of C++ for the loop's place, whole lines that may be
%       directives. It needs <gpupp/device_checks.h>.
