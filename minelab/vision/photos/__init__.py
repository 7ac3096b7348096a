"""This package finds grids that are seen at a slant, and straightens them. `perspective` is the entry point."""
