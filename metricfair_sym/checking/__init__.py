"""From plans to verdicts: each step is decided, and the kernel has the last word on each."""
