"""A VC dimension: its witness must be shattered."""

from vcdim.checking.shattered_set import check_shattered_set

check = check_shattered_set
