:- module(gpupp_variables,
          [ part_roles//4               % +Scene, +Renewed, +Parts, -Roles
          ]).
:- use_module(library(apply), [convlist/3, foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/coverage').
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../code/polynomial').
:- use_module('../code/problems').
:- use_module('../code/symbolic').
:- use_module(afterlife).
:- use_module(chains).
:- use_module(clauses).
:- use_module(growing).
:- use_module(extremes).
:- use_module(generators).
:- use_module(latches).
:- use_module(parts).
:- use_module(products).
:- use_module(sums).
:- use_module(work_arrays).

/** <module> The role of each part

| role | each iteration ... |
|---|---|
| shared | uses the one array (arrays.pl), unless it is one of work_arrays.pl. With all other roles it has a copy of its own. |
| copy | starts from the value that the host has for it |
| scratch(unused) | assigns it before it reads it, and nothing reads it after the loop |
| scratch(kept) | the same, and always assigns the same bytes; the last iteration's are kept |
| latest | may assign all of it, and then before it reads it; the last assignment is kept |
| latch(Final) | see latches.pl; with `must_be_bit`, the host tests that it starts as 0 or 1 |
| fold(Operator) | see sums.pl |
| product | multiplies a floating number, along its `chain` (chains.pl) |
| factor(real), factor(imaginary) | see products.pl; it hands on its factor, and the host multiplies them in order. If it may have several, the real part has a `chain`. |
| extreme(Extreme) | see extremes.pl |
| partner(Root, Offset, Ties) | assigns it along with the extreme at that place |
*/

% Bytes of an array that each iteration may have a copy of.
largest_copy(65536).

% Bytes of which the last assignment can be sought among the iterations.
largest_latest(512).

%!  part_roles(+Scene:dict, +Renewed:list, +Parts:list(dict), -Roles:list(dict))// is det.
%
%   Roles are Parts with `role` and, for a number, `type`. Renewed are
%   the roots that the header gives each iteration anew.
part_roles(Scene, Renewed, Parts, Roles) -->
    { convlist(updated(Scene, Renewed), Parts, Numbers),
      findall(Role, factor_role(Scene, Renewed, Parts, Role), Updated, Numbers)
    },
    roles(Parts, Scene, Renewed, Updated, Roles),
    foldl(check_extreme(Scene, Roles), Roles).

roles([], _, _, _, []) --> [].
roles([Part|Parts], Scene, Renewed, Updated, [Role|Roles]) -->
    { role(Scene, Renewed, Updated, Part, Found) -> true ; Found = none },
    (   { \+ memberchk(Part.root, Renewed) }, shared_generator(Scene, Part)
    ->  { Role = Part.put(role, scratch(unused)) }
    ;   { \+ memberchk(Part.root, Renewed), clause_of(Scene, Part, Clause) }
    ->  clause_role(Scene, Clause, Part, Found, Role)
    ;   { Found \== none }
    ->  { Role = Found }
    ;   { Role = Part.put(role, scratch(unused)) },
        carried(Scene, Part)
    ),
    roles(Parts, Scene, Renewed, Updated, Roles).

updated(Scene, Renewed, Part, Updated) :-
    \+ memberchk(Part.root, Renewed),
    scalar_uses(Scene, Part, Type, Loads, Stores),
    Stores \== [],
    coverage(Scene, Part.root, Part.uses, Coverage),
    \+ reads_only_its_own(Coverage, Part),
    root_type(Scene, Part.root, Holder),
    ( scalar_at(Holder, Part.begin, scalar(Shape, _)) -> true ; Shape = other ),
    scalar_sign(Holder, Part.begin, Type, Sign),
    Typed = Part.put(type, Type),
    (   Shape \== bool,
        accumulation(Scene, Loads, Type, Operator, Stores, Values)
    ->  (   Operator == (*), memberchk(Type, [f32, f64])
        ->  real_chain(Scene, Values, Stores, Chain),
            Updated = Typed.put(_{role: product, chain: Chain})
        ;   Updated = Typed.put(role, fold(Operator))
        )
    ;   latch(Scene, Loads, Stores, Type, Shape, Final)
    ->  Updated = Typed.put(role, latch(Final))
    ;   Shape == bool,
        parity(Scene, Loads, Stores)
    ->  Updated = Typed.put(role, fold(^))
    ;   extreme(Scene, Loads, Stores, Type, Sign, Extreme)
    ->  Updated = Typed.put(role, extreme(Extreme))
    ;   is_flag(Scene, Loads, Stores),
        latch(Scene, Loads, Stores, Type, bool, Final),
        Updated = Typed.put(_{role: latch(Final), must_be_bit: true})
    ).

factor_role(Scene, Renewed, Parts, Role) :-
    complex_product(Scene, Parts, Real, Imaginary),
    \+ memberchk(Real.root, Renewed),
    member(Part-Side, [Real-real, Imaginary-imaginary]),
    Role = Part.put(role, factor(Side)).

reads_only_its_own(Coverage, Part) :-
    \+ early_read(Coverage, Part, _).

early_read(Coverage, Part, Id) :-
    member(Use, Part.uses),
    Use = use(Id, Kind, _, _, _),
    Kind \== write,
    \+ is_written_before(Coverage, Use).

role(Scene, Renewed, Updated, Part, Role) :-
    _{root: Root, begin: Begin, end: End, shape: Shape, uses: Uses} :< Part,
    (   member(Role, Updated),
        _{root: Root, begin: Begin} :< Role
    ->  true
    ;   memberchk(Root, Renewed),
        integer(End)
    ->  Role = Part.put(role, copy)
    ;   \+ is_written(Part)
    ->  (   Shape \== array, End - Begin =< 64, \+ lies_in_array(Scene, Part)
        ->  Role = Part.put(role, copy)
        ;   Role = Part.put(role, shared)
        )
    ;   memberchk(use(_, atomic, _, _, _), Uses)
    ->  Role = Part.put(role, shared)
    ;   integer(End),
        member(Leader, Updated),
        get_dict(role, Leader, extreme(Extreme)),
        is_partner(Scene, Extreme, Part)
    ->  typed(Scene, Part.put(role, partner(Leader.root, Leader.begin, Extreme.ties)), Role)
    ;   may_be_private(Scene, Part),
        private_role(Scene, Part, Private)
    ->  Role = Private
    ;   work_array(Scene, Part, Work)
    ->  Role = Work
    ;   ( Shape == array ; lies_in_array(Scene, Part) )
    ->  Role = Part.put(role, shared)
    ).

lies_in_array(Scene, Part) :-
    root_type(Scene, Part.root, Type),
    leaf_at(Type, Part.begin, leaf(_, _, Leaf)),
    type_shape(Leaf, array(_, _)).

typed(Scene, Part, Typed) :-
    ( scalar_uses(Scene, Part, Type, _, _) -> Typed = Part.put(type, Type) ; Typed = Part ).

% An array is a work array if it is read too, and the loop's variables do not pick what is written.
may_be_private(Scene, Part) :-
    (   Part.shape == array
    ->  memberchk(use(_, read, _, _, _), Part.uses),
        ( Part.entry == none -> true ; Part.entry.size == whole ),
        \+ ( member(use(_, write, Pointer, _, _), Part.uses),
             offset_in(Scene, Pointer, Part.root, Offset, _),
             has_symbol(Offset, index(_))
           )
    ;   true
    ).

private_role(Scene, Part0, Role) :-
    coverage(Scene, Part0.root, Part0.uses, Coverage),
    reads_only_its_own(Coverage, Part0),
    written_at_end(Coverage, Written),
    include(is_same_each_time, Written, Always),
    ( forall(member(Use, Part0.uses), lies_in(Coverage, Use, Always)) -> IsWhole = true ; IsWhole = false ),
    (   Part0.end == unknown
    ->  ( IsWhole == true -> Always = [First-Last] ; written_if_at_all(Coverage, Part0.uses, First-Last) ),
        maplist(constant, [Begin, End], [First, Last]),
        Part = Part0.put(_{begin: Begin, end: End})
    ;   Part = Part0
    ),
    largest_copy(Most),
    Part.end - Part.begin =< Most,
    (   is_unused_later(Scene, Part)
    ->  Role = Part.put(role, scratch(unused))
    ;   memberchk(Part.root, Scene.assigned)
    ->  fail
    ;   IsWhole == true
    ->  Role = Part.put(role, scratch(kept))
    ;   scalar_uses(Scene, Part, Type, _, Stores)
    ->  (   latch(Scene, [], Stores, Type, other, Final),
            forall(member(Store, Stores), instruction(Scene, Store, _, store(_, Final, _, _)))
        ->  Role = Part.put(_{role: latch(Final), type: Type})
        ;   Role = Part.put(_{role: latest, type: Type})
        )
    ;   written_if_at_all(Coverage, Part.uses, From-To),
        maplist(constant, [Start, Stop], [From, To]),
        Start =:= Part.begin,
        largest_latest(Longest),
        Stop - Start =< Longest,
        Role = Part.put(_{role: latest, end: Stop})
    ).

is_same_each_time(Begin-End) :-
    is_invariant(Begin),
    is_invariant(End).

carried(Scene, Part) -->
    { part_name(Scene, Part, Name),
      coverage(Scene, Part.root, Part.uses, Coverage),
      once(member(use(Write, write, _, _, _), Part.uses))
    },
    (   { early_read(Coverage, Part, Read) }
    ->  { located(Scene, Write, At, _),
          carried_advice(Scene, Part, Name, Advice)
        },
        problem(Scene, Read, "'~w' may carry a value from one iteration to the next"-[Name],
                [note(At, "it is assigned here"), Advice])
    ;   problem(Scene, Write, "gpupp cannot work out the value that the last iterations leave in '~w'"-[Name],
                ["declare it inside the loop, or assign all of it in every iteration"])
    ).

carried_advice(Scene, Part, Name, Advice) :-
    (   root_type(Scene, Part.root, Holder),
        lies_in_container(Holder, Part.begin)
    ->  Advice = "if '~w' is a work space, declare it inside the loop; if it gathers results, give it its full size before \c
                  the loop, and let each iteration assign its own elements"-[Name]
    ;   is_cursor(Scene, Part)
    ->  Advice = "compute '~w' from the loop's variable, in a variable inside the loop; if iterations advance it by \c
                  different amounts, add those up in an array before the loop"-[Name]
    ;   is_place_of_best(Scene, Part)
    ->  Advice = "if '~w' is the place of a minimum or a maximum, keep the best value too, as in \c
                  'if (v < best) { best = v; where = i; }'"-[Name]
    ;   scalar_uses(Scene, Part, Type, Loads, _),
        member(Load, Loads),
        users(Scene, Load, Users),
        member(User, Users),
        definition(Scene, User, _, Operation),
        misuse(Operation, Type, Format),
        \+ ( Operation = cast(sitofp, _, _), is_compared(Scene, User) ),
        \+ ( users(Scene, User, [Subscripted]), definition(Scene, Subscripted, ptr, element(_, _, _)) )
    ->  Advice = Format-[Name]
    ;   scalar_uses(Scene, Part, _, [Load|_], _),
        users(Scene, Load, [Widened]),
        is_compared(Scene, Widened)
    ->  Advice = "for a minimum or a maximum of the integer '~w', use 'std::min' or 'std::max' with integers"-[Name]
    ;   Advice = "assign '~w' before it is read, or only update it, by one of + * & | ^ && || min max, \c
                  and read it after the loop"-[Name]
    ).

% The element that Part picks is compared.
is_place_of_best(Scene, Part) :-
    scalar_uses(Scene, Part, _, Loads, _),
    stepped_values(Loads, Scene, [], Values),
    member(Pointer, Values),
    users(Scene, Pointer, Users),
    member(Element, Users),
    instruction(Scene, Element, _, load(Pointer, _)),
    users(Scene, Element, Tests),
    member(Test, Tests),
    instruction(Scene, Test, _, compare(_, _, _, _)),
    !.

% The body steps Part on from its earlier value, and finds elements by it.
is_cursor(Scene, Part) :-
    findall(Load, member(use(Load, read, _, _, _), Part.uses), Loads),
    stepped_values(Loads, Scene, [], Values),
    forall(member(use(Store, write, _, _, _), Part.uses),
           ( instruction(Scene, Store, _, store(_, Stored, _, _)), memberchk(Stored, Values) )),
    member(Value, Values),
    instruction(Scene, Value, ptr, _),
    !.

stepped_values([], _, Values, Values).
stepped_values([Id|Ids], Scene, Seen, Values) :-
    (   memberchk(Id, Seen)
    ->  stepped_values(Ids, Scene, Seen, Values)
    ;   users(Scene, Id, Users),
        findall(User, ( member(User, Users), definition(Scene, User, _, Operation), is_step(Operation) ), Next, Ids),
        stepped_values(Next, Scene, [Id|Seen], Values)
    ).

is_step(Operation) :-
    memberchk(Operation, [ binary(add, _, _, _), binary(sub, _, _, _), cast(sext, _, _), cast(zext, _, _), phi(_),
                           element(_, _, _), member(_, _) ]).

is_compared(Scene, Value) :-
    instruction(Scene, Value, _, cast(sitofp, _, _)),
    users(Scene, Value, [User|_]),
    instruction(Scene, User, _, Operation),
    memberchk(Operation, [compare(_, _, _, _), call(intrinsic(minnum), _), call(intrinsic(maxnum), _)]).

misuse(cast(Kind, _, _), _, "the integer '~w' drops a fraction at each step; make it a double, or what is added an integer") :-
    memberchk(Kind, [sitofp, uitofp]).
misuse(Operation, Type, "for a minimum or a maximum in '~w', compare one number with a candidate of its own type, and \c
                         assign that candidate, as in 'if (v < best) { best = v; where = i; }'") :-
    ( Operation = compare(_, _, _, _) ; Operation = cast(sext, _, _) ; Operation = cast(fptrunc, _, _) ),
    Type \== i8.

check_extreme(Scene, Roles, Part) -->
    (   { get_dict(role, Part, extreme(Extreme)),
          member(Effect, Extreme.effects),
          \+ ( member(Partner, Roles),
               get_dict(role, Partner, partner(Part.root, Part.begin, _)),
               get_dict(uses, Partner, Uses),
               memberchk(use(Effect, _, _, _, _), Uses)
             ),
          part_name(Scene, Part, Name),
          ( Effect = end(Block) -> Site = at(Block, 0) ; Site = Effect )
        }
    ->  problem(Scene, Site, "this depends on the value that other iterations have left in '~w'"-[Name],
                [ "a comparison with '~w' may only decide its own update, and with it what is assigned each time, \c
                   as in 'if (v < best) { best = v; where = i; }'; both must have the same type"-[Name] ])
    ;   []
    ).
