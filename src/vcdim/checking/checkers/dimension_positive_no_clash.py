"""As for the no-clash dimension, whose checker also holds each set to its member's ones."""

from vcdim.checking.checkers import dimension_no_clash

check = dimension_no_clash.check
