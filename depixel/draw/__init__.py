"""A Scene becomes a Drawing."""
