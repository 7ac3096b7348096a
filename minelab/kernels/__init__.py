"""This package compiles and caches kernels, which are functions compiled by Numba, and indexes boards for them."""
