"""The two papers' numbers and figures, recomputed.

Each paper has a `result`, a `figure`, and `recompute`, whose `reproduce(plot, runner)` makes both.
"""
