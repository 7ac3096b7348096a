"""Why a cell is what it is, in clues and in words. No move depends on this package."""
