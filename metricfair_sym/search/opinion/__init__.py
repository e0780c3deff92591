"""Z3 as a second opinion on the witnesses and counterexamples that the kernel has accepted."""
