"""Shapes run on beneath later ones, so that no seam shows."""
