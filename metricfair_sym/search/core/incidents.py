"""A log of what kept a search from its answer, for a report of a fault and for the tests.

Every process appends to the file that `METRICFAIR_LOG` names, if it names one.
"""

import json
import os
from typing import Literal

VARIABLE = "METRICFAIR_LOG"


def record(kind: Literal["fault", "timeout"], text: str) -> None:
    if path := os.environ.get(VARIABLE):
        with open(path, "a", encoding="utf-8") as log:
            log.write(json.dumps({"kind": kind, "text": text}) + "\n")
