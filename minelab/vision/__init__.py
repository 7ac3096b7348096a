"""This package reads boards from pictures.

`capture.read_capture` is the entry point, and `search` chooses a reader. The general reader works in these steps:

1. `finding` proposes lattices. If none gives a good board, `photos` straightens the picture, and it is searched again.
2. `network` says what each cell shows by itself, and `board_network` reads a whole `window` of cells together.
3. `extent` takes the board's size and walls from that, and `cells` and `doubts` its codes. `boards` keeps it if it
   is Minesweeper.
4. `totals` settles the number of mines, from the `counter` or from a finished game.

`given_grid` reads a grid that a person has marked. `refusals` and `failures` say why a picture gave no board.
Pictures of 1000mines.com have a reader of their own, in `thousand_mines`.

The modules share a few terms. A lattice says where the cells lie, and a patch is the picture of one cell at a
fixed size (`lattice`). A sight is one of the classes that the cell network can give to a patch (`network`). A glyph is
a digit, flag, mine or question mark, and a blank is a cell without one. A cell is in doubt if it could not be read. A
side is cut if the board goes on beyond it.
"""
