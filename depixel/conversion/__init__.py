"""From sources to files: one picture end to end, and many with their workers."""
