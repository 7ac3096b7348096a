"""These kernels find a cell's neighbours and coordinates in a plane.

`minelab.kernels.plane` describes the layout.
"""

import numpy as np

from minelab.kernels.jit import i64, inline

TILE_BITS = 5
TILE = 1 << TILE_BITS
TILE_CELLS = TILE * TILE
BLOCK = 8  # A tile is 4x4 blocks, so a 16-bit word has a bit for each block.
ALL_BLOCKS = 0xFFFF
# A tile's row in the table holds the slots of the 3x3 tiles around it, and then these fields.
LEFT, TOP, READY, TILE_FIELDS = 9, 10, 11, 12


@inline
def shifted(tiles: np.ndarray, cell: int, dx: int, dy: int) -> int:
    """Return the index of the cell at (dx, dy) from this one on an endless plane, at most a tile's width away."""
    x = (cell & (TILE - 1)) + dx
    y = ((cell >> TILE_BITS) & (TILE - 1)) + dy
    slot = tiles[cell >> (2 * TILE_BITS), 4 + 3 * (y >> TILE_BITS) + (x >> TILE_BITS)]
    return slot * TILE_CELLS + (y & (TILE - 1)) * TILE + (x & (TILE - 1))


@inline
def around(tiles: np.ndarray, stride: int, cell: int) -> tuple[int, ...]:
    """Return the indices of a cell's eight neighbours, in reading order."""
    up, down = cell - stride, cell + stride
    if len(tiles) == 0 or (((cell + 1) & (TILE - 1)) > 1 and (((cell >> TILE_BITS) + 1) & (TILE - 1)) > 1):
        return up - 1, up, up + 1, cell - 1, cell + 1, down - 1, down, down + 1
    back, on = i64(-1), i64(1)
    up, down = shifted(tiles, cell, back + on, back), shifted(tiles, cell, back + on, on)
    left, right = shifted(tiles, cell, back, back + on), shifted(tiles, cell, on, back + on)
    up_left, up_right = shifted(tiles, cell, back, back), shifted(tiles, cell, on, back)
    down_left, down_right = shifted(tiles, cell, back, on), shifted(tiles, cell, on, on)
    return up_left, up, up_right, left, right, down_left, down, down_right


@inline
def position(tiles: np.ndarray, stride: int, cell: int) -> tuple[int, int]:
    """Return a cell's (x, y). On a walled plane, the top-left cell is (0, 0)."""
    if len(tiles) == 0:
        return cell % stride - 1, cell // stride - 1
    tile = cell >> (2 * TILE_BITS)
    return tiles[tile, LEFT] + (cell & (TILE - 1)), tiles[tile, TOP] + ((cell >> TILE_BITS) & (TILE - 1))


@inline
def block_of(cell: int) -> int:
    """Return the number of the block that a cell lies in, counted in reading order within its tile."""
    return cell >> 6 & 12 | cell >> 3 & 3


@inline
def block_corner(tile: int, block: int) -> int:
    """Return the index of a block's top-left cell."""
    return tile * TILE_CELLS + (block >> 2) * BLOCK * TILE + (block & 3) * BLOCK


@inline
def touch(touched: np.ndarray, cell: int) -> None:
    """Set the bit of a cell's block, in an array that has a word for each tile."""
    touched[cell >> (2 * TILE_BITS)] |= 1 << block_of(cell)


# A stack is an int32 array whose first element is its length.


@inline
def push(stack: np.ndarray, cell: int) -> None:
    """Put a cell on top of a stack."""
    stack[0] += 1
    stack[stack[0]] = cell


@inline
def pop(stack: np.ndarray) -> int:
    """Take the top cell off a stack, and return it."""
    stack[0] -= 1
    return i64(stack[stack[0] + 1])
