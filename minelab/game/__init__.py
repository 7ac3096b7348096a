"""This package simulates walled and endless games: their rules, and their seeded layouts of mines."""
