"""Hadamard matrices: square, with entries ±1 and orthogonal rows."""
