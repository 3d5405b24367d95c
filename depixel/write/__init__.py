"""A Scene becomes SVG, and SVG becomes pixels."""
