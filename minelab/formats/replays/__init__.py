"""Recorded games of other programs. A reader gives a Tape, and playing that back gives the moves."""
