"""The processes in which searches run, so that any of them can be stopped."""
