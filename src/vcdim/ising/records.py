"""The stored bounds for each odd N to 31, with their witnesses. No search reads them."""

import json
import os
from functools import cache

from vcdim.results.records import Record


@cache
def stored_records() -> tuple[Record, ...]:
    # Not importlib.resources, whose import takes longer than the construction from cells.
    with open(os.path.join(os.path.dirname(__file__), "records.json"), "rb") as file:
        stored = json.load(file)
    refuted = {entry["n"]: entry for entry in stored["upper_bounds"]}
    records = []
    for entry in stored["lower_bounds"]:
        inputs = entry["n"]
        bound = refuted.get(inputs, {"upper": inputs, "proof": "there are 2^N weight vectors"})
        records.append(
            Record(
                n=inputs,
                lower=len(entry["witness"]),
                upper=bound["upper"],
                witness=tuple(entry["witness"]),
                command=entry["command"],
                seed=entry["seed"],
                upper_proof=bound["proof"],
            )
        )
    return tuple(records)
