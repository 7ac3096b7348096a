"""Writes a position as a formula for SAT and pseudo-Boolean solvers. minelab does not read these formats."""
