"""The trusted checker. It uses the standard library alone and imports nothing above it.

A verdict rests on these files and no others:

    terms        typed terms, and substitution
    meaning      what a statement says, and when it has a value
    axioms       the facts about real numbers that are taken as given
    rules        the inferences, with logic, polynomials, intervals and calculus to compute them
    theorems     what has to be proved for each verdict
    transport    earth-mover distances, from a flow and potentials
    printing     the statement as the reader sees it
    certificate  the file format, with verify to report on a file
    limits       the bounds on size and work

docs/kernel.md says what each one must get right.
"""
