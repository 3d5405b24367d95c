"""Pixels become a Scene."""
