"""Reads board text in the many ways that people type or save it, and writes it in one standard form."""
