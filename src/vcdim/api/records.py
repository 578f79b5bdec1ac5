"""The stored records."""

from vcdim.ising.records import stored_records
from vcdim.results.records import Records


def records() -> Records:
    """The best bounds found on the VC dimension of the Ising perceptron, for each odd N to 31.

    Examples:
        >>> record = records().records[3]
        >>> record.n, record.lower, record.exact
        (7, 7, True)
    """
    return Records(class_name=None, method="stored", records=stored_records())
