"""This package proves cells with a satisfiability (SAT) solver."""
