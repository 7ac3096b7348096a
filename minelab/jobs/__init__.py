"""Long work: threads, processes, Dask, resumable folders, progress and cancelling. Nothing here knows the game."""
