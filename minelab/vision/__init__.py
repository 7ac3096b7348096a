"""This package reads boards from pictures.

`capture.read_capture` is the entry point. The general reader works in four steps. `finding` looks for small
grids of cells, `extent` grows each into a whole board, `cells` reads that board, and `boards` keeps it if it
is Minesweeper. Pictures of 1000mines.com have a reader of their own, in `thousand_mines`.
`given_grid` reads a grid that a person has marked, in place of the first two steps and the last.

The modules share a few terms. A lattice says where the cells lie, and a patch is the picture of one cell at a
fixed size (`lattice`). A look is a coarse copy of a patch (`looks`). A sight is one of the classes that the
network can give to a patch (`network`). A glyph is a digit, flag, mine or question mark, and a blank is a
cell without one. A cell is in doubt if it could not be read. A side is cut if the board goes on beyond it.
"""
