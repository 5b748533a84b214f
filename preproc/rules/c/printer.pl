:- module(gpupp_c_printer,
          [ print_pieces/2              % +Pieces, -Text
          ]).
:- use_module(library(gpupp), [source_position/4]).
:- use_module(literals, [quoted/2]).

/** <module> Text that keeps to the user's lines
*/

%!  print_pieces(+Pieces:list, -Text:string) is det.
%
%   A piece is atomic text without a line end, at(Location) to put what
%   follows on the line of Location, or `line(Text)` for a line of its own.
%   Text is whole lines, none of them empty.
print_pieces(Pieces, Text) :-
    phrase(pieces(Pieces, fresh), Parts),
    atomic_list_concat(Parts, Atom),
    atom_string(Atom, Text).

% The state is `fresh` at the start of a line, `lost` in one of unknown origin, or File:Line.
pieces([], State) --> end_line(State).
pieces([Piece|Pieces], State0) -->
    piece(Piece, State0, State),
    pieces(Pieces, State).

piece(at(At), State, File:Line) -->
    !,
    { source_position(At, File, Line, Column) },
    (   { State == File:Line }
    ->  [' ']
    ;   end_line(State),
        (   { State = File:Previous, Line =:= Previous + 1 }
        ->  []
        ;   { quoted(File, Name) },
            ['#line ', Line, ' ', Name, '\n']
        ),
        { Width is min(Column - 1, 40), format(atom(Indent), '~*c', [Width, 0' ]) },
        [Indent]
    ).
piece(line(Text), State, fresh) -->
    !,
    end_line(State),
    [Text, '\n'].
piece(Text, State0, State) -->
    [Text],
    { State0 == fresh -> State = lost ; State = State0 }.

end_line(fresh) --> !.
end_line(_) --> ['\n'].
