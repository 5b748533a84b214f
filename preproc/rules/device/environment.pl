:- module(gpupp_device_environment,
          [ new_environment/3,          % +Scope, +Frame, -Env
            scope_environment/2,        % +Scope, -Env
            elsewhere/3,                % +Scope, +Env0, -Env
            env_scope/2,                % +Env, -Scope
            env_frame/2,                % +Env, -Frame
            local/3,                    % +Env, +Name, -Entity
            bind/4,                     % +Name, +Entity, +Env0, -Env
            open_scope/2,               % +Env0, -Env
            device_name/2               % +Name, -DeviceName
          ]).
:- use_module(library(apply), [foldl/4, partition/4]).
:- use_module(library(assoc), [assoc_to_list/2, empty_assoc/1, get_assoc/3, list_to_assoc/2, put_assoc/4]).
:- use_module(library(lists), [member/2]).
:- use_module(scopes).

/** <module> Where a piece of code stands

An environment has the local names, the scope around them, and a Frame, which
is frame(Kind, Result, Callers). Kind is `loop`, `traced` for a `$` function,
`plain` or `library`. Result is the function's result type, unbound while it is
still to be deduced, in returns(Declared, Type). Callers are the functions whose
translation waits for this one.
*/

%!  new_environment(+Scope, +Frame, -Env) is det.
new_environment(Scope, Frame, env(Scope, Locals, Frame)) :-
    empty_assoc(Locals).

%!  scope_environment(+Scope, -Env) is det.
%
%   For declarations outside any function.
scope_environment(Scope, Env) :-
    new_environment(Scope, frame(plain, none, []), Env).

%!  elsewhere(+Scope, +Env0, -Env) is det.
%
%   For code that is written in Scope and runs in Env0, as a default argument is.
elsewhere(Scope, env(_, _, Frame), Env) :-
    new_environment(Scope, Frame, Env).

%!  env_scope(+Env, -Scope) is det.
%!  env_frame(+Env, -Frame) is det.
env_scope(env(Scope, _, _), Scope).
env_frame(env(_, _, Frame), Frame).

%!  local(+Env, +Name, -Entity) is semidet.
local(env(_, Locals, _), Name, Entity) :-
    get_assoc(Name, Locals, Entity).

%!  bind(+Name, +Entity, +Env0, -Env) is det.
bind(Name, Entity, env(Scope, Locals0, Frame), env(Scope, Locals, Frame)) :-
    put_assoc(Name, Locals0, Entity, Locals).

%!  open_scope(+Env0, -Env) is det.
%
%   Env has a scope of its own, for a local struct, enum or `using`. The local
%   types and constants move into one around it, where members can see them.
open_scope(env(Outer, Locals0, Frame), env(Scope, Locals, Frame)) :-
    assoc_to_list(Locals0, Pairs),
    partition(is_static, Pairs, Static, Automatic),
    list_to_assoc(Automatic, Locals),
    new_scope(Outer, block, Around),
    forall(member(Name-Entity, Static), declare(Around, Name, known(Entity))),
    new_scope(Around, block, Scope).

is_static(_-type(_)).
is_static(_-value(v(_, _, constant(_)))).
is_static(_-value(v(table(_), _, _))).

%!  device_name(+Name, -DeviceName:atom) is det.
%
%   The device's name for a variable, a member or a label. No name of OpenCL
%   ends in `_` or `_u`, and of the frame's only `gpupp_` does.
device_name(hidden(Role), DeviceName) :-
    !,
    format(atom(Name), 'hidden_~w', [Role]),
    device_name(Name, Plain),
    atom_concat(gpupp_, Plain, DeviceName).
device_name(Name, DeviceName) :-
    format(codes(Codes), '~w', [Name]),
    (   atom(Name),
        \+ sub_atom(Name, 0, _, _, '_'),
        \+ sub_atom_icasechk(Name, 0, gpupp),
        \+ ( member(Code, Codes), \+ is_plain(Code) )
    ->  atom_concat(Name, '_', DeviceName)
    ;   foldl(escape, Codes, Escaped, `_u`),
        atom_codes(DeviceName, [0'u|Escaped])
    ).

is_plain(Code) :-
    Code < 128,
    code_type(Code, csym).

escape(Code, Codes, Tail) :-
    (   is_plain(Code),
        Code =\= 0'Z
    ->  Codes = [Code|Tail]
    ;   format(codes(Codes, Tail), 'Z~16r', [Code])
    ).
