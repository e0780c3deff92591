"""Ways of finding a certificate or a counterexample. None of it is believed.

The searches run in `workers`, where they can be stopped. `strategy` alternates between the two
halves. One is `counterexamples`. The other is `prover`, which takes a goal through `logic`,
`algebra` and `calculus`, in the order that `schedule` gives.
"""
