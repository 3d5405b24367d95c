"""SVG becomes pixels, through Cairo, and pixels become files."""
