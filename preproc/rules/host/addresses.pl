:- module(gpupp_addresses,
          [ address_text/4,             % +Scene, +Root, +Offset, -Text
            type_info_text/2,           % +Identity, -Text
            peek_text/5,                % +Scene, +Type, +Root, +Offset, -Text
            key_type/3,                 % +Scene, +Key, -Text
            key_value/3,                % +Scene, +Key, -Text
            key_declaration/3,          % +Scene, +Key, -Text
            number_type/5,              % +Scene, +Root, +Offset, +Type, -Text
            scalar_name/3,              % +Shape, +Size, -Text
            holder/4,                   % +Scene, +Root, +Offset, -Holder
            outside_name/3              % +Scene, +Holder, -Text
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [last/2, member/2, reverse/2]).
:- use_module(library(gpupp), [reading/1, write_outside/2]).
:- use_module('../code/code').
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../device/names', [key_name/3]).
:- use_module('../syntax/words', [quoted/2]).

/** <module> How the glue gets at what the kernel uses

It names variables, and goes on by the reader's offsets. So it needs no access to
members, and the glue of one instantiation compiles in all others. A text is as the items of joined/3.
*/

%!  address_text(+Scene:dict, +Root, +Offset:integer, -Text) is det.
address_text(Scene, Root, Offset, Text) :-
    root_text(Root, Scene, Start),
    ( Offset =:= 0 -> Text = Start ; Text = "gpupp_glue::moved(~w, ~w)"-[Start, Offset] ).

root_text(capture(Number), Scene, Text) :-
    arg(Number, Scene.captures, capture(Name, _, _)),
    (   get_dict(scoped, Scene, Scoped),
        memberchk(capture(Number), Scoped)
    ->  Text = "gpupp_glue::Address{}"
    ;   Name == this
    ->  Text = "gpupp_glue::address_of(this)"
    ;   Text = "gpupp_glue::address_of(__builtin_addressof(~w))"-[Name]
    ).
root_text(global(Symbol), Scene, "gpupp_glue::address_of(~w)"-[Pointer]) :-
    global(Scene, Symbol, variable(_, _, _, Access)),
    (   Access = at_end(Name)
    ->  named_at_end(Symbol, "__builtin_addressof(~w)", Name, Pointer)
    ;   Access = inside(Namespaces, Name)
    ->  named_inside(Symbol, Namespaces, Name, Call),
        named_at_end(Symbol, "~w", Call, Pointer)
    ;   Access == linked
    ->  variant_sha1(Symbol, Hash),
        atom_concat(gpupp_g0_, Hash, Pointer),
        quoted(Symbol, Literal),
        format(string(Declaration), "extern \"C\" unsigned char ~w[] __asm__(~w);", [Pointer, Literal]),
        write_outside(start, Declaration)
    ;   Access = here(Name)
    ->  Pointer = "__builtin_addressof(~w)"-[Name]
    ;   Pointer = nullptr
    ).
root_text(function(Symbol), _, "gpupp_glue::address_of(~w)"-[Pointer]) :-
    once(reading(addressed(Symbol, Address))),
    named_at_end(Symbol, "::gpupp::detail::code_of(~w)", Address, Pointer).
root_text(behind(Root, Offset), Scene, Text) :-
    (   get_dict(symbols, Scene, [slot(Root, Offset)-walks(_)])
    ->  Text = gpupp_k0_start
    ;   peek_text(Scene, "gpupp_glue::Address", Root, Offset, Text)
    ).

named_at_end(Symbol, Format, Name, Pointer) :-
    variant_sha1(Symbol, Hash),
    format(atom(Pointer), "gpupp_g0_~w()", [Hash]),
    format(string(Address), Format, [Name]),
    format(string(Declaration), "static const volatile void* ~w;", [Pointer]),
    format(string(Definition), "static const volatile void* ~w { return ~w; }", [Pointer, Address]),
    write_outside(start, Declaration),
    write_outside(end, Definition).

% Only code within an unnamed namespace can tell its variable from a namesake outside.
named_inside(Symbol, Namespaces, Name, Call) :-
    variant_sha1(Symbol, Hash),
    format(atom(Function), "gpupp_g0_inside_~w()", [Hash]),
    format(string(Inner), "static const volatile void* ~w { return __builtin_addressof(~w); }", [Function, Name]),
    reverse(Namespaces, Outwards),
    foldl(within_namespace, Outwards, Inner-Function, Definition-Path),
    atom_concat('::', Path, Call),
    write_outside(end, Definition).

within_namespace(Namespace, Text0-Path0, Text-Path) :-
    Namespace =.. [Kind, Name],
    ( Kind == inline -> Word = 'inline namespace' ; Word = namespace ),
    format(string(Text), "~w ~w { ~w }", [Word, Name, Text0]),
    ( Name == '' -> Path = Path0 ; atomic_list_concat([Name, Path0], '::', Path) ).

%!  type_info_text(+Identity:compound, -Text) is det.
%
%   The address of the std::type_info of a class that is this file's own. A weak reference finds one that
%   has no name at the end of the file, and is null if the compiler made no object of it.
type_info_text(spelt(Name, Class), Text) :-
    named_at_end(type_info(Name), "GPUPP_TYPE_INFO(~w)", Class, Text).
type_info_text(own(Name), "&~w"-[Variable]) :-
    variant_sha1(type_info(Name), Hash),
    atom_concat(gpupp_g0_, Hash, Variable),
    atom_concat('_ZTI', Name, Symbol),
    quoted(Symbol, Literal),
    format(string(Declaration), "static char ~w __attribute__((__weakref__(~w)));", [Variable, Literal]),
    write_outside(start, Declaration).

%!  peek_text(+Scene:dict, +Type:text, +Root, +Offset:integer, -Text) is det.
%
%   The twin may never follow a pointer that the glue follows.
peek_text(Scene, Type, Root, Offset, "gpupp_glue::~w<~w>(~w)"-[Peek, Type, Address]) :-
    address_text(Scene, Root, Offset, Address),
    (   is_doubtful(Scene, Root)
    ->  Peek = peek_cautiously
    ;   may_be_resident(Scene, Root, Offset)
    ->  Peek = peek_current
    ;   Peek = peek
    ).

is_doubtful(Scene, behind(Holder, Offset)) :-
    ( root_slot(Scene, Holder, Offset, leads(_, object)) -> is_doubtful(Scene, Holder) ; true ).

may_be_resident(Scene, Root, Offset) :-
    \+ root_slot(Scene, Root, Offset, _),
    (   is_reference_capture(Scene, Root)
    ;   Root = behind(_, _)
    ;   root_type(Scene, Root, Type),
        leaf_at(Type, Offset, leaf(_, _, Leaf)),
        type_shape(Leaf, array(_, _))
    ).

%!  key_type(+Scene:dict, +Key, -Text) is det.
%!  key_value(+Scene:dict, +Key, -Text) is det.
%
%   For a key of device/names.pl.
key_type(Scene, Key, Text) :-
    (   Key = value(Root, Offset, Type)
    ->  number_type(Scene, Root, Offset, Type, Text)
    ;   Key = host(_)
    ->  Text = 'unsigned long'
    ;   Text = long
    ).

key_value(Scene, value(Root, Offset, Type), Text) :-
    number_type(Scene, Root, Offset, Type, Name),
    peek_text(Scene, Name, Root, Offset, Text).
key_value(Scene, host(Root), "gpupp_glue::number_of(~w)"-[Address]) :-
    address_text(Scene, Root, 0, Address).
key_value(Scene, distance(Root, First, Second), "~w - ~w"-[End, Start]) :-
    peek_text(Scene, long, Root, First, Start),
    peek_text(Scene, long, Root, Second, End).
key_value(_, last, "gpupp_items - 1").
key_value(_, stride, gpupp_k0_way).

%!  key_declaration(+Scene:dict, +Key, -Text) is det.
key_declaration(Scene, Key, "const ~w ~w = ~w;"-[Type, Name, Value]) :-
    key_type(Scene, Key, Type),
    key_name(Scene, Key, Name),
    once(key_value(Scene, Key, Value)).

%!  number_type(+Scene:dict, +Root, +Offset:integer, +Type:atom, -Text:atom) is det.
number_type(Scene, Root, Offset, Type, Text) :-
    (   memberchk(Type-Text, [f32-float, f64-double, ptr-'unsigned long'])
    ->  true
    ;   root_type(Scene, Root, Holder),
        scalar_sign(Holder, Offset, Type, Sign),
        memberchk(Type-Size, [i1-1, i8-1, i16-2, i32-4, i64-8]),
        scalar_name(int(Sign), Size, Text)
    ).

%!  scalar_name(+Shape, +Size:integer, -Text:atom) is det.
%
%   Shape is that of a number, or `blob`.
scalar_name(Shape, Size, Text) :-
    (   memberchk(Shape-Size-Found,
                  [ real-4-float, real-8-double, bool-1-'unsigned char', int(signed)-1-'signed char', int(signed)-2-short,
                    int(signed)-4-int, int(signed)-8-long, int(unsigned)-1-'unsigned char',
                    int(unsigned)-2-'unsigned short', int(unsigned)-4-unsigned, int(unsigned)-8-'unsigned long' ])
    ->  Text = Found
    ;   format(atom(Text), "gpupp::detail::Blob<~w>", [Size])
    ).

%!  holder(+Scene:dict, +Root, +Offset:integer, -Holder:compound) is semidet.
%
%   The body reaches Offset only through one name, which a local variable can hide.
%   Holder is holder(Name, Root, Begin, Type).
holder(Scene, Root, Offset, holder(Name, Root, Begin, Type)) :-
    (   Root = capture(Number)
    ->  arg(Number, Scene.captures, capture(Own, Whole, Traits)),
        (   Own == this
        ->  memberchk(members(Names), Traits),
            member_at(Whole, 0, Offset, Name, Begin, Type),
            memberchk(Name, Names)
        ;   \+ memberchk(derived, Traits),
            Name-Begin-Type = Own-0-Whole
        )
    ;   Root = global(Symbol),
        memberchk(remark(named(Symbol), _), Scene.remarks),
        global(Scene, Symbol, variable(_, Qualified, Type, _)),
        atomic_list_concat(Scopes, '::', Qualified),
        last(Scopes, Name),
        Begin = 0
    ),
    type_size(Type, Size),
    integer(Size),
    !.

%!  outside_name(+Scene:dict, +Holder:compound, -Text:atom) is det.
%
%   What names Holder in front of the body, where the body's own `using namespace` does not hold yet.
outside_name(Scene, holder(Name, Root, _, _), Text) :-
    (   Root = global(Symbol),
        memberchk(remark(imported(Symbol), _), Scene.remarks),
        global(Scene, Symbol, variable(_, _, _, here(Qualified)))
    ->  Text = Qualified
    ;   Text = Name
    ).

member_at(Class, Start, Offset, Name, Begin, Type) :-
    type_shape(Class, record(_, _, Fields, _)),
    member(field(Own, Within, Inner), Fields),
    At is Start + Within,
    type_size(Inner, Size),
    integer(Size),
    Offset >= At,
    Offset < At + Size,
    ( Own == base -> member_at(Inner, At, Offset, Name, Begin, Type) ; Name-Begin-Type = Own-At-Inner ).
