"""One step of thinking: the solver's stages in order, a guess, and the cleanup clicks."""
