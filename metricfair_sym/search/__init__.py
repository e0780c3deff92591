"""Ways of finding a certificate or a counterexample. None of it is believed.

The searches run in worker processes (`pool`, `worker`), where they can be stopped. `strategy` gives
the order in which they are tried. One half is `counterexamples`. The other is `prover`, which takes
a goal through `logic`, `algebra` and `calculus`.
"""
