"""`metricfair find`: lemmas and definitions, by words or by shape."""
