"""Writing, parsing and checking SVG."""
