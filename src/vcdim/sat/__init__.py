"""Whether a class can shatter m points, as a formula for a SAT solver.

docs/encodings.md proves each clause sound. Saved proofs are held to these very clauses, in this
order, so a change to any of them needs a new `proofs.FORMAT`.
"""
