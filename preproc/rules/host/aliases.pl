:- module(gpupp_aliases,
          [ alias_checks//2,            % +Plan, +Moment
            used_bytes/2,               % +Plan, -Texts
            with_comparison/3,          % +Plan, +Array0, -Array
            header_fetches//1           % +Plan
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, nth1/3, select/3]).
:- use_module('../code/places').
:- use_module('../code/symbolic', [type_bits/2]).
:- use_module('../device/names').
:- use_module('../loop/parts', [is_written/1]).
:- use_module('../syntax/words', [quoted/2]).
:- use_module(addresses).
:- use_module(arrays, [held_bytes/4]).
:- use_module(output).

/** <module> Two names for one thing

The rules take different roots for different objects. The host confirms that in
each call, wherever one of the two is written and one is copied. Arrays that
overlap each other are the runtime's business.
*/

%!  alias_checks(+Plan:dict, +Moment:oneof([before_header,before_call]))// is det.
%
%   A header that runs on the host might never end, so it is checked before that too.
alias_checks(Plan, Moment) -->
    { findall(Stretch, stretch(Plan, Moment, Stretch), Found),
      sort(Found, Stretches),
      findall(Stretch, ( member(Stretch, Stretches), once(( member(Other, Stretches), may_clash(Stretch, Other) )) ), Kept),
      findall(Root, member(stretch(Root, _, _), Kept), Roots),
      maplist(stretch_text(Roots), Kept, Texts),
      joined(', ', Texts, List)
    },
    ( { Kept == [] } -> [] ; line("gpupp_glue::check_apart(gpupp_site, {~w});", [List]) ).

%!  used_bytes(+Plan:dict, -Texts:list) is det.
%
%   All that the call uses apart from packed objects, each as a UsedBytes.
used_bytes(Plan, Texts) :-
    findall(Text, ( stretch(Plan, before_call, Stretch), arg(1, Stretch, Root), stretch_text([Root], Stretch, Text) ), Found),
    sort(Found, Texts).

stretch(Plan, Moment, stretch(Root, Use, "gpupp_glue::~w(~w)"-[Function, Extent])) :-
    member(Part, Plan.parts),
    _{role: shared, root: Root} :< Part,
    \+ Moment-Part.extent == before_header-inferred,
    part_variable(Plan.scene, Part, extent, Extent),
    (   get_dict(work, Part, _)
    ->  Moment-Use-Function = before_call-variable-written_bytes
    ;   get_dict(bits, Part, true)
    ->  Function = touched_bytes,
        ( is_written(Part) -> Use = variable ; Use = value )
    ;   is_written(Part), Use-Function = written_array-written_bytes
    ;   Use-Function = array-touched_bytes
    ).
stretch(Plan, before_call, Stretch) :-
    Scene = Plan.scene,
    (   member(Part, Plan.parts),
        _{role: Role, root: Root, begin: Begin, end: End} :< Part,
        \+ memberchk(Role, [shared, scratch(unused)]),
        ( Role == copy -> Use = value ; Use = variable )
    ;   member(value(Root, Begin, Type), Scene.input_keys),
        type_bits(Type, Bits),
        End is Begin + (Bits + 7) // 8,
        ( memberchk(value(Root, Begin, Type)-index(_), Scene.symbols) -> Use = variable ; Use = value )
    ),
    \+ memberchk(Root, Scene.scoped),
    Size is End - Begin,
    bytes(Scene, Root, Begin, Size, Use, Stretch).
stretch(Plan, before_call, Stretch) :-
    once(( member(write(Written, At, _), Plan.header_reads), root_slot(Plan.whole, Written, At, _) )),
    member(slot(Root, Offset), Plan.scene.input_keys),
    \+ memberchk(Root, Plan.scene.scoped),
    bytes(Plan.scene, Root, Offset, 8, value, Stretch).
stretch(Plan, _, Stretch) :-
    member(Access, Plan.header_reads),
    Access =.. [Kind, Root, Begin, End],
    \+ ( Kind == read, root_slot(Plan.whole, Root, Begin, _) ),
    (   End == unknown, Root = behind(Holder, Offset), root_slot(Plan.whole, Holder, Offset, leads(_, Held)), Held \== unknown
    ->  held_bytes(Plan.whole, Root, Held, Size),
        First = 0
    ;   First = Begin,
        ( integer(End) -> Size is End - Begin ; Kind == read, Size = 1 )
    ),
    memberchk(Kind-Use, [read-header, write-header_result]),
    bytes(Plan.whole, Root, First, Size, Use, Stretch).

bytes(Scene, Root, Begin, Size, Use, stretch(Root, Use, "gpupp_glue::NamedBytes{~w, ~w, ~w}"-[Literal, Address, Size])) :-
    \+ ( Root = capture(Number),
         arg(Number, Scene.captures, capture(Name, _, Traits)),
         \+ is_reference_capture(Scene, Root),
         ( memberchk(confined, Traits) ; memberchk(const, Traits) ; sub_atom(Name, 0, _, _, gpupp_) )
       ),
    place_name(Scene, Root, Begin, Place),
    ( sub_atom(Place, 0, _, _, gpupp_range) -> quoted('a part of the range', Literal) ; quoted(Place, Literal) ),
    address_text(Scene, Root, Begin, Address).

may_clash(stretch(Root, Use, _), stretch(Other, OtherUse, _)) :-
    Root \== Other,
    (   memberchk(variable, [Use, OtherUse])
    ;   select(header_result, [Use, OtherUse], [Body]),
        \+ memberchk(Body, [header, header_result])
    ;   msort([Use, OtherUse], [Copied, written_array]),
        memberchk(Copied, [header, value])
    ).

stretch_text(Roots, stretch(Root, Use, Bytes), "{~w, gpupp_glue::Use::~w, ~w}"-[Number, Use, Bytes]) :-
    once(nth1(Number, Roots, Root)).

%!  with_comparison(+Plan:dict, +Array0:dict, -Array:dict) is det.
%
%   Array has `is_compared`: a variable may be one of its elements, so it matters which of them the loop uses.
with_comparison(Plan, Array0, Array) :-
    (   ( is_written(Array0) -> Uses = [header, value, variable] ; Uses = [variable] ),
        stretch(Plan, before_call, stretch(Root, Use, _)),
        memberchk(Use, Uses),
        ( Root = capture(_) -> is_reference_capture(Plan.scene, Root) ; true )
    ->  Array = Array0.put(is_compared, true)
    ;   Array = Array0.put(is_compared, false)
    ).

%!  header_fetches(+Plan:dict)// is det.
%
%   Brings back what the header reads of resident arrays.
header_fetches(Plan) -->
    foldl(fetch(Plan.whole), Plan.header_reads).

fetch(Scene, Access) -->
    (   { Access = read(Root, Begin, End), peek_text(Scene, char, Root, Begin, _-[Peek|_]), Peek \== peek }
    ->  { address_text(Scene, Root, Begin, Address),
          ( integer(End) -> Size is End - Begin ; Size = 1 )
        },
        line("gpupp_glue::read_on_host(~w, ~w);", [Address, Size])
    ;   []
    ).
