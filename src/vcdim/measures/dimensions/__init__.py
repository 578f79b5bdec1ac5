"""The kinds of dimension. Each is the module of its name, and no list names them.

A module's `measure(family, runner)` searches a finite class, and `measure_labels`, if it has one, a
table of any labels. It sets HAS_UNITS if its search can keep a checkpoint, run on a cluster and be
estimated, and AT_LEAST_VC if no class has a value below its VC dimension. It sets STARTS_UNLISTED
if it can begin before a class has listed its members. Its own subclass of `Relative` puts the
witness in words, and any field that this adds is written to the JSON.
"""
