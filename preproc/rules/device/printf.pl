:- module(gpupp_device_printf,
          [ printf_call/5               % +Format, +Arguments, +Location, +Env, -Value
          ]).
:- use_module(library(lists), [append/2, append/3]).
:- use_module(conversions).
:- use_module(errors).
:- use_module(values).

/** <module> printf, whose length modifiers differ in OpenCL C
*/

%!  printf_call(+Format, +Arguments:list, +Location:integer, +Env, -Value) is det.
printf_call(Format, Arguments, At, Env, v(['printf(', string(Device), Codes, ')', cost(100)], void, rvalue)) :-
    (   Format = v(string(Bytes), _, _),
        phrase(conversions(Arguments, At-Env, Device, Codes), Bytes)
    ->  true
    ;   refuse(At, "the device's printf cannot do this",
               "give it a literal format without '*', '%n' or '%p', and only literals for '%s'")
    ).

conversions(Arguments, Place, [0'%, 0'%|Device], Codes) -->
    "%%",
    !,
    conversions(Arguments, Place, Device, Codes).
conversions(Arguments0, Place, Device, [', ', Code|Codes]) -->
    "%",
    !,
    span(`-+ #0123456789.`, Flags),
    span(`hlzjt`, Length),
    [Letter],
    { Arguments0 = [Argument|Arguments],
      argument(Letter, Length, Argument, Place, Modifier, Code),
      append([`%`, Flags, Modifier, [Letter]], Conversion),
      append(Conversion, Rest, Device)
    },
    conversions(Arguments, Place, Rest, Codes).
conversions(Arguments, Place, [Byte|Device], Codes) -->
    [Byte],
    !,
    conversions(Arguments, Place, Device, Codes).
conversions([], _, [], []) --> [].

span(Allowed, [Code|Codes]) --> [Code], { memberchk(Code, Allowed) }, !, span(Allowed, Codes).
span(_, []) --> [].

argument(0's, _, v(string(Bytes), _, _), _, [], string(Bytes)) :-
    !.
argument(Letter, _, Argument, At-Env, [], Code) :-
    memberchk(Letter, `aAeEfFgG`),
    !,
    scalar_value(Argument, At, Env, Value),
    operand(2, Value, Code).
argument(Letter, Length, Argument, At-Env, Modifier, Code) :-
    memberchk(Letter, `cdiouxX`),
    (   ( Length == [] ; Length = [0'h|_] )
    ->  Type = int, Modifier = Length
    ;   Type = long, Modifier = `l`
    ),
    converted(Type, Argument, At, Env, Value),
    operand(2, Value, Code).
