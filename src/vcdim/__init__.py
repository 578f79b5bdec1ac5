"""How much can a family of classifiers express, and how much data does that call for?

>>> import vcdim
>>> vcdim.vc_dimension("ising:9").value
7
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
