"""From text or SymPy to kernel terms, and from written proofs to plans of steps."""
