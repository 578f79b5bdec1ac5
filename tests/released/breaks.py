"""What a release's docs showed and no longer holds, on purpose. CHANGELOG.md explains each.

A break changes a fresh answer only. Whatever a release stored verifies without exception.
"""

UPGRADES = {}
"""A recorded command line: the line that a user now types for the same answer."""

CHANGED_KEYS = {
    "sample-size --epsilon 0.05 --delta 0.01 --bound holdout --error-rate 0.1": (
        *("samples", "kind", "given"),
    ),
}
"""A recorded command line: the keys of its answer that now have other values."""

CHANGED_DEFAULTS = {}
"""A function, as in "vcdim.assess": the keywords that now have other defaults."""
