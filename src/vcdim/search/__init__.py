"""Running searches. `settings` holds what the user chose, `runner` carries it out on threads or a
cluster, and `reporter` tells how it goes. A class takes part through a `searcher`.
"""
