"""The earth-mover distance as people compute it today: `python groups_peers.py FILE FEATURES`."""

import sys

import ot
import pandas as pd

table = pd.read_csv(sys.argv[1])
a, b = (rows[sys.argv[2].split(",")].to_numpy(float) for _, rows in table.groupby("group"))
print(ot.emd2([], [], ot.dist(a, b, metric="cityblock"), numItermax=10**9))
