:- module(gpupp_obstacles,
          [ remark_words/3,             % +Remark, -Message, -Advice
            obstacles//1,               % +Scene
            header_doubts//1,           % +Whole
            escapes//2,                 % +Scene, +Parts
            uncertain_layouts//2,       % +Scene, +Parts
            region_privates//2,         % +Construct, +Scene
            missing_sizes//2            % +Scene, +Arrays
          ]).
:- use_module(library(apply), [exclude/3, foldl/4]).
:- use_module(library(assoc), [gen_assoc/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(gpupp), [source_tokens/2]).
:- use_module('../code/code').
:- use_module('../code/identity', [compared_table/4]).
:- use_module('../code/layout').
:- use_module('../code/packing').
:- use_module('../code/places').
:- use_module('../code/polynomial', [constant_term/3]).
:- use_module('../code/problems').
:- use_module('../code/stated', [member_entry/3]).
:- use_module('../code/symbolic', [offset_in/5]).
:- use_module('../device/library').
:- use_module('../syntax/openmp', [inner_openmp_loop/3]).
:- use_module('../syntax/words', [has_word/2]).
:- use_module(endings, [may_end_program/1]).
:- use_module(generators).
:- use_module(growing).
:- use_module(closures).
:- use_module(parts).
:- use_module(streams, [is_stream/2]).
:- use_module(unsized).

/** <module> What no device can run, and what to do about it

Of the obstacles of one kind on one line of the user's, only the first is reported.
*/

%!  obstacles(+Scene:dict)// is det.
obstacles(Scene) -->
    { findall(Id-Kind, ( instruction(Scene, Id, Type, Operation), once(obstacle(Operation, Type, Scene, Kind))
                       ; compared_table(Scene, Id, _, sure), Kind = constant_address
                       ),
              All),
      with_unsized_pointers(Scene, All, Found)
    },
    foldl(remark(Scene), Scene.remarks),
    (   { block(Scene, Block, block(_, _, _, _, _, fail(caught, Position))), \+ memberchk(_-unsupported(catch), Found) }
    ->  { words(unsupported(catch), Message, Advice) },
        problem(Scene, at(Block, Position), Message, [Advice])
    ;   []
    ),
    (   { memberchk(remark(probe, _), Scene.remarks) }
    ->  []
    ;   reported(Scene, Found)
    ).

%!  header_doubts(+Whole:dict)// is det.
%
%   The header runs on the host, but the rules must know what it does there.
header_doubts(Whole) -->
    { findall(remark(openmp_doubt(Name), Place), member(remark(openmp_doubt(Name), Place), Whole.remarks), Doubts) },
    foldl(remark(Whole), Doubts).

reported(Scene, Found) -->
    { exclude(says_nothing_new(Found), Found, Kept) },
    once_a_line(Scene, Kept, words).

says_nothing_new(Found, Id-Kind) :-
    (   Kind == guard
    ->  once(( memberchk(_-generator, Found) ; memberchk(_-hidden(_, local_static), Found) ))
    ;   memberchk(_-own_stream, Found)
    ->  memberchk(Kind, [undefined(_), hidden(_, other_file), lost(_), printing, string])
    ;   memberchk(Kind, [undefined(_), generator, lock, clock]),
        memberchk(First-Kind, Found),
        First \== Id
    ).

obstacle(unsupported(What), _, _, unsupported(What)).
obstacle(Operation, Type, _, unsupported(What)) :-
    ( Type = unsupported(What) ; Operation = store(unsupported(What), _, _, _) ).
obstacle(call(indirect(_), _), _, _, indirect).
obstacle(call(Callee, Arguments), _, _, Kind) :-
    Callee \= defined(_),
    \+ has_device_call(Callee, Arguments),
    \+ heap_call(call(Callee, Arguments), _),
    arg(1, Callee, Name),
    ( foreign_kind(Name, Kind) -> true ; Kind = undefined(Name) ).
obstacle(load(global(signgam), _), _, _, signgam).
obstacle(atomic(Operator, _, _), _, _, unsupported('this atomic operation')) :-
    \+ memberchk(Operator, [add, sub, and, or, xor, min, max, umin, umax, fadd]).
obstacle(Operation, Type, Scene, Kind) :-
    followed_pointer(Operation, Type, Pointer),
    targets(Scene, Pointer, Targets),
    member(Target, Targets),
    (   Target = lost(Why)
    ->  \+ Why-Operation = vtable-call(external('gpupp.class', _), _),
        (   integer(Why)
        ->  Kind = lost(opaque)
        ;   Why == vtable, member(Entry-_, Scene.entries), is_stream(Scene, Entry)
        ->  Kind = stream_state
        ;   Kind = Target
        )
    ;   target_root(Target, Root),
        hidden_root(Scene, Root, Name, Why),
        (   is_generator(Scene, Target)
        ->  Kind = generator
        ;   sub_atom(Name, 0, _, _, '_ZGV')
        ->  Kind = guard
        ;   Kind = hidden(Name, Why)
        )
    ;   target_root(Target, Root),
        is_outside(Root),
        root_type(Scene, Root, Object),
        type_shape(Object, other),
        type_size(Object, unknown),
        Kind = lost(opaque)
    ).
obstacle(compare(_, ptr, A, B), _, Scene, lost(opaque)) :-
    member(Packed-Other, [A-B, B-A]),
    targets(Scene, Packed, Nodes),
    memberchk(part_of(_, _), Nodes),
    targets(Scene, Other, Targets),
    \+ memberchk(part_of(_, _), Targets),
    ( memberchk(lost(_), Targets) ; member(at(Root, _, _), Targets), is_void(Scene, Root) ).
obstacle(Operation, _, Scene, hidden(Name, Why)) :-
    member(Root-_, Scene.entries),
    hidden_root(Scene, Root, Name, Why),
    operand(Operation, Global),
    ( Root = Global ; Root = behind(Global, _) ).

is_void(Scene, Root) :-
    Root = behind(_, _),
    root_type(Scene, Root, many(Element)),
    type_size(Element, unknown).

hidden_root(Scene, global(Symbol), Name, Why) :-
    global(Scene, Symbol, variable(_, Name, _, hidden(Why))).
hidden_root(Scene, behind(Holder, _), Name, Why) :-
    hidden_root(Scene, Holder, Name, Why).

foreign_kind(Name, Kind) :-
    member(Kind-Patterns,
           [ container-['std::_Rb_tree*', 'std::__detail::_Prime*'],
             list-['std::__detail::_List*'],
             string-['std::*basic_string::*'],
             generator-[rand, random, srand, '?rand48', 'std::random_device*'],
             own_stream-['std::ios_base::ios_base', 'std::basic_*stream::basic_*stream'],
             printing-[ printf, puts, putchar, fprintf, fputs, fputc, putc, fwrite, fflush, 'std::*ostream*', 'std::operator<<',
                        'std::*stringstream*', 'gpupp.manipulator' ],
             lock-['omp_*_lock*'],
             clock-['std::chrono::*now', clock, clock_gettime, gettimeofday, time, omp_get_wtime],
             openmp-['omp_*'],
             errno-['__errno_location', strtod, strtof, strtold],
             lost(vtable)-['__dynamic_cast'],
             guard-['__cxa_guard*']
           ]),
    member(Pattern, Patterns),
    wildcard_match(Pattern, Name).

words(unsupported(What), "a device cannot run ~w"-[Thing], Advice) :-
    (   memberchk(What-Thing-Advice,
                  [ 'long double'-"'long double' arithmetic"-"use 'double'",
                    catch-"a 'catch'"-"test for the fault before the call, or catch it outside the loop",
                    'an array of varying size'-What-"give the array a constant size that is large enough",
                    'shared count'-"'use_count' or 'lock', as it leaves the counts of shared pointers alone"-"do that before the loop",
                    'variable arguments'-"a function with '...'"-"make it a variadic template"
                  ])
    ->  true
    ;   Thing-Advice = What-"write this in plain C++, or do it outside the loop"
    ).
words(indirect, "gpupp has seen no function that this may call",
      "include the classes or functions that it calls, and name their sources with '--with FILE'; take another file's class \c
       out of its unnamed namespace; in place of a 'std::function' or a lambda's pointer from outside the loop, use the \c
       lambda itself").
words(container, "a device cannot add to a map or a set, or take from one",
      "look up with 'at' or 'find' in place of '[]', or use a 'std::vector'").
words(list, "a device cannot add to a list, or take from one", "use a 'std::vector' that is declared inside the loop").
words(lock, "a device has no OpenMP locks",
      "remove the calls, or write '#pragma omp critical' in their place; gpupp finds the updates that iterations share, \c
       and makes them safe").
words(clock, "a device cannot read a clock", "read it before and after the loop; to limit an iteration's work, count its steps").
words(lost(container), "a device cannot use an iterator of a map, a set or a list from outside the loop",
      "take a reference to the element, or find it inside the loop; in the header, write a range-for").
words(string, "the code of this 'std::string' operation is in the C++ library, where gpupp cannot see it",
      "give gpupp and the compiler '-std=c++20'").
words(generator, Message, Advice) :-
    generator_words(Message, Advice).
words(printing, "a device cannot print like this",
      "print numbers and texts to a stream from outside the loop, with '<<' or 'printf' and its like, and leave their results \c
       unused; a format that takes a text must be a literal").
words(own_stream, "a device cannot make a stream", "print to one that is made before the loop").
words(stream_state, "a device can print to a stream, but not get at its state",
      "use a manipulator such as 'std::setw', and test the stream after the loop").
words(openmp, "a gpu loop has no OpenMP threads to ask about", "use the loop's variable in place of a thread's number").
words(errno, "a device has no 'errno', and cannot read a real number from a text",
      "convert the text before the loop; 'std::stoi' and the other conversions to integers work").
words(signgam, "a device has no 'signgam'", "take the sign of 'std::tgamma'").
words(guard, "a 'static' variable is initialised here at its first use", "make it 'constexpr', or leave out 'static'").
words(undefined(Name), "'~w' has no definition that gpupp can see"-[Name],
      "define it in this file or a header, or name its source file with '--with FILE'; what only a library has must be \c
       called outside the loop").
words(lost(unsized), "this goes beyond the one object that a raw pointer leads to, and the size behind it is unknown",
      "list the array that it points into, as in 'gpu<p[n]>', or keep such pointers in a 'std::vector<T*> rows' and write \c
       'gpu<rows[][n]>'; for a 'static_cast' to a derived class, give the base a virtual destructor").
words(unsized(List, Bytes), Message, "state the number of elements in place of each 'n': 'gpu<~w>'~w~w"-[List, Members, Texts]) :-
    words(lost(unsized), Message, _),
    ( wildcard_match('{.*,* .*}', List) -> Members = "; a member's size may name the members beside it" ; Members = "" ),
    (   Bytes =:= 1
    ->  Texts = "; or keep a text in a 'std::string', and a table of literals in a 'static const char* const' array"
    ;   Texts = ""
    ).
words(constant_address, "this compares a pointer from outside the loop with the address of a constant that gpupp cannot name",
      "make it a variable outside any function, or compare the contents").
words(lost(union), "this follows a pointer in a union, where the host cannot tell it from the other members",
      "make the pointer a member of its own").
words(lost(opaque), "gpupp cannot tell what this pointer leads to",
      "keep it in a variable or a member of its own type, and define that type before the loop").
words(lost(vtable), "a device cannot find a virtual base, or run 'dynamic_cast' or 'typeid'", "call a virtual function in its place").
words(hidden(Name, Why), "the loop cannot reach '~w', ~w"-[Name, What], Advice) :-
    memberchk(Why-What-Advice,
              [ local_static-"a 'static' variable of a function"-"make it 'constexpr', or move it out of the function",
                private-"which is private to its class"-"make it 'constexpr' or public, or pass it as an argument",
                other_file-"a 'static' variable of another file"-"pass it as an argument, or let other files see it",
                thread_local-"of which each thread has its own"-"declare it in a header that this file includes"
              ]).

remark(Scene, remark(What, Place)) -->
    (   { remark_words(What, Message, Advice) ; inner_loop_words(Scene, What, Message, Advice) }
    ->  { place_location(Place, Location) },
        [problem(Location, Message, Advice)]
    ;   []
    ).

% A device runs an inner OpenMP loop in order, as a team of one does. Only its `private` copies are made,
% by the reader, and a host thread cannot jump out of a team.
inner_loop_words(Scene, pragma(Text), Message, [Advice]) :-
    inner_openmp_loop(Text, Kind, Clauses),
    (   member(Clause, Clauses),
        \+ memberchk(Clause, [ simd, private, lastprivate, linear, reduction, collapse, shared, schedule, if, num_threads,
                               proc_bind, order, safelen, simdlen, aligned, nontemporal ])
    ->  Message = "an OpenMP loop that a gpu loop reaches cannot have the clause '~w'"-[Clause],
        Advice = "remove it, and declare what is private inside that loop"
    ;   Kind == team,
        may_end_program(Scene)
    ->  Message = "a gpu loop that may fail an assertion or end the program cannot reach an OpenMP loop",
        Advice = "remove this line; the gpu loop already uses all threads"
    ).

%!  remark_words(+Remark, -Message, -Advice:list) is semidet.
%
%   Fails for a remark of the reader's that does no harm.
remark_words(jump(Keyword), "'~w' cannot leave a gpu loop"-[Keyword],
             [ "write 'continue' to end this iteration alone",
               "to tell that something happened, set a flag and test it after the loop" ]).
remark_words(probe, "a gpu loop cannot run inside a gpu loop",
             ["remove the inner annotation; 'collapse(2)' runs two nested loops as one"]).
remark_words(deduced_capture, "g++ makes this 'decltype(auto)' a reference in a gpu loop", ["write 'auto'"]).
remark_words(unordered(Name), "one operand here changes '~w' and the other uses it, in an order that C++ leaves open"-[Name],
             ["compute one of them in a statement of its own"]).
remark_words(no_copy(Name), "a device cannot give this OpenMP loop its own '~w'"-[Name],
             ["declare it inside that loop, or remove this line"]).
remark_words(openmp_doubt(Name), "what this code does with '~w' depends on whether its file is compiled with '-fopenmp'"-[Name],
             ["say which before its '--with', as '--with-flags=-fopenmp' or '--with-flags=-fno-openmp', along with the file's \c
               '-D' options"]).
remark_words(not_linear(Name), "gpupp cannot see that each pass of this OpenMP loop moves '~w' once by its 'linear' step"-[Name],
             ["leave it out of the clause, and compute it from that loop's counter"]).
remark_words(unread_clause(Clause), "gpupp cannot read the '~w' of this OpenMP loop"-[Clause],
             ["write it with plain names and numbers"]).
remark_words(pragma(Text), "'#pragma ~w' cannot stand in a gpu loop, or in what it calls"-[Text],
             ["remove it; gpupp finds the updates that iterations share, and makes them safe"]) :-
    \+ inner_openmp_loop(Text, _, _),
    \+ ( member(Hint, ['declare simd', unroll, atomic, critical, flush, threadprivate]),
         atom_concat('omp ', Hint, Start), sub_atom(Text, 0, _, _, Start) ).

%!  escapes(+Scene:dict, +Parts:list(dict))// is det.
%
%   An address on the device, and a count that an atomic update gives back, mean nothing to the serial program.
escapes(Scene, Parts) -->
    { findall(Id-Message,
              ( member(Part, Parts),
                member(use(Id, Kind, Pointer, _, _), Part.uses),
                (   Kind == atomic
                ->  users(Scene, Id, [_|_]),
                    Message = order
                ;   Kind == write,
                    \+ memberchk(Part.role, [scratch(unused), copy]),
                    once(( written_target(Scene, Id, Target), is_device_address(Target, Parts) )),
                    ( written_place(Scene, Part, Pointer, Type, Offset), lies_in_container(Type, Offset) -> Message = grows ; Message = address )
                ;   Kind == write,
                    (   instruction(Scene, Id, _, store(ptr, _, _, _)), shares_ownership(Scene, Part)
                    ;   written_place(Scene, Part, Pointer, Type, Offset), releases_shared(Type, Offset)
                    ),
                    Message = owner
                )
              ),
              Found)
    },
    once_a_line(Scene, Found, escape_words).

written_place(Scene, Part, Pointer, Type, Bytes) :-
    root_type(Scene, Part.root, Type),
    holds_pointers(Type),
    offset_in(Scene, Pointer, Part.root, Offset, _),
    constant_term(Offset, Bytes, _).

shares_ownership(Scene, Part) :-
    root_type(Scene, Part.root, Type),
    leaf_at(Type, Part.begin, leaf(_, _, Leaf)),
    (   root_slot(Scene, Part.root, Part.begin, count)
    ;   type_within(Leaf, Inner), type_shape(Inner, record('std::__shared_count', _, _, _))
    ),
    !.

written_target(Scene, Id, Target) :-
    (   instruction(Scene, Id, _, store(_, Value, _, _))
    ->  real_targets(Scene, Value, Targets),
        member(Target, Targets)
    ;   instruction(Scene, Id, _, call(_, [_, ptr-From|_])),
        real_targets(Scene, From, Sources),
        member(Source, Sources),
        target_root(Source, Root),
        stored_target(Scene, Root, Target)
    ).

is_device_address(function(_), _).
is_device_address(part_of(_, _), _).
is_device_address(Target, Parts) :-
    target_root(Target, Root),
    ( is_outside(Root) -> member(Part, Parts), get_dict(root, Part, Root) ; true ).

escape_words(address, "this keeps a pointer beyond the iteration, where a device's address means nothing",
             "store an index in its place").
escape_words(grows, Message, Advice) :-
    growing_words(Message, Advice).
escape_words(owner, Message, Advice) :-
    owner_words(Message, Advice).
escape_words(order, "the value that this atomic update gives back depends on the order of the iterations",
             "let each iteration write to a place of its own, and gather the results after the loop").

%!  uncertain_layouts(+Scene:dict, +Parts:list(dict))// is det.
uncertain_layouts(Scene, Parts) -->
    (   { ( member(Key, Scene.input_keys), arg(1, Key, Root) ; member(Part, Parts), get_dict(root, Part, Root)
          ; member(Root-_, Scene.entries)
          ),
          root_type(Scene, Root, Type),
          type_within(Type, Inner),
          type_shape(Inner, record(closure, _, _, Traits)),
          memberchk(uncertain_layout, Traits),
          place_name(Scene, Root, 0, Name)
        }
    ->  [problem(0, "compilers may order the captures of the lambda in '~w' differently"-[Name],
                 ["list what it captures, as in '[&a, b]', in place of '[&]' or '[=]'"])]
    ;   []
    ).

%!  region_privates(+Construct:dict, +Scene:dict)// is det.
%
%   The glue's lambdas see a thread's copy of a variable only if they capture it.
region_privates(Construct, Scene) -->
    (   { Construct.team = team(Names),
          source_tokens(Construct.body, Body),
          member(Name, Names),
          has_word(Name, Body),
          \+ arg(_, Scene.captures, capture(Name, _, _)),
          ( arg(_, Scene.captures, capture(this, _, _)) ; gen_assoc(_, Scene.globals, variable(_, Name, _, _)) )
        }
    ->  [problem(0, "a gpu loop cannot use a thread's copy of '~w', which is no local variable"-[Name],
                 ["declare a local variable in its place"])]
    ;   []
    ).

%!  missing_sizes(+Scene:dict, +Arrays:list(dict))// is det.
missing_sizes(Scene, Arrays) -->
    { findall(Name-Id, ( member(Array, Arrays), get_dict(extent, Array, missing(Id)), entry_name(Scene, Array, Name) ), Missing),
      findall(note(At, "gpupp cannot work out how far this reaches into '~w'"-[Name]),
              ( member(Name-Id, Missing), located(Scene, Id, At, _) ),
              Notes, ["list the number of elements in place of each 'n': 'gpu<~w>'"-[List]|ForMembers]),
      findall("if the loop cannot name '~w', write '~w[n]', where the size may name the members beside it"-[Name, Member],
              ( member(Array, Arrays), get_dict(extent, Array, missing(_)), entry_name(Scene, Array, Name),
                Array.root = behind(Holder, Offset), root_type(Scene, Holder, Type), member_entry(Type, Offset, Member)
              ),
              ForMembers),
      findall(Entry, ( member(Name-_, Missing), atom_concat(Name, '[n]', Entry) ), Entries),
      atomic_list_concat(Entries, ', ', List),
      findall(Name, member(Name-_, Missing), Names),
      atomic_list_concat(Names, '\', \'', Named)
    },
    ( { Missing == [] } -> [] ; [problem(0, "the size of '~w' is unknown"-[Named], Notes)] ).

entry_name(Scene, Array, Name) :-
    ( captured_name(Scene, Array, Captured) -> Name = Captured ; part_name(Scene, Array, Name) ).
