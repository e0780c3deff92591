"""Building kernel steps. The search, `compose` and the checker share these pieces."""
