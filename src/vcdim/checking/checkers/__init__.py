"""One module for each quantity and kind, named QUANTITY_KIND.

Its `check(saved, given)` returns a Proof or raises Refuted. It first tests that the result agrees
with itself, and only then recomputes.
"""
