"""Refits the score that says which colours are shades of one material."""
