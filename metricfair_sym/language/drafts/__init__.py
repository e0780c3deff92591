"""LaTeX drafts, in which each marked display is a result and each of its links a step."""
