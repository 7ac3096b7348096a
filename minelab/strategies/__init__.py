"""This package holds the strategies, which choose a cell to guess when none is known to be safe."""
