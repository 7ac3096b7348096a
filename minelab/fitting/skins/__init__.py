"""This package draws Minesweeper in made-up skins, and trains the screenshot reader's two networks on them.

A skin is one game's appearance. A tile is the background of a cell, and a sprite is a tile with whatever is
drawn on it. A ground is the colour behind a drawing. A scene is a board in its window. `minelab.vision` defines
patches, sights and lattices.

A seed fixes a skin. Changing the order of the random draws therefore changes the training data.
"""
