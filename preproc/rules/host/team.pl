:- module(gpupp_team,
          [ by_one_thread//2            % +Construct, :Lines
          ]).
:- use_module(output).

/** <module> A gpu loop under `omp for`, which a whole team of threads reaches

The first thread gets all iterations, with its own copies of the region's private variables. That is
one of the schedules that OpenMP allows, except `static`: there a loop after `nowait` may count on
its own thread's part of the loop before. So the team waits on both sides, whatever the line says.
An exception ends the program, as it does in the twin.
*/

%!  by_one_thread(+Construct:dict, :Lines)// is det.
%
%   Lines is the grammar of the loop.
:- meta_predicate by_one_thread(+, //, ?, ?).
by_one_thread(Construct, Lines) -->
    (   { Construct.team == none }
    ->  Lines
    ;   line("{ _Pragma(\"omp barrier\") _Pragma(\"omp master\") {", []),
        Lines,
        line("} _Pragma(\"omp barrier\") }", [])
    ).
