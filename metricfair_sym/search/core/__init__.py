"""What every method shares: its context, the job, and Z3's view of a formula."""
