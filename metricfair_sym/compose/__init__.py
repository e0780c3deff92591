"""Questions about fairness that need no written proof: compositions and groups."""
