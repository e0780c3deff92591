"""Ways of finding a certificate or a counterexample. None of it is believed.

The searches run in worker processes (`pool`, `worker`), where they can be stopped. `job` gives the
order in which they are tried; `prover` and `counterexamples` are the two halves.
"""
