"""What the methods share: the context and the job, and ways to screen and generalise a goal."""
