"""The numbered games that tournaments and data sets both play, and the version of the engine that plays them."""
