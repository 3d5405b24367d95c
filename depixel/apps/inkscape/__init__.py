"""The Inkscape extension.

Inkscape shows `dialog`, and runs `launcher` in its Python. That starts `depixel inkscape --apply`
in ours, where `effect` traces the selected images and `placing` puts each drawing in its place.
"""
