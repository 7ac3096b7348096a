"""Boards that logic alone clears: their grades, and the generator."""
