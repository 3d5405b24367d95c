"""SVG becomes pixels or a PDF, through Cairo, and pixels become files.

    document ─▶ draw ─▶ bleed or palette ─▶ encode ─▶ png, gif, webp
        └─────▶ pdf

`files.py` is the way in. `draw` takes its samples from `recording`, or from `fallback` where
`library` finds no Cairo. `known` tells what in a foreign SVG may come out wrong.
"""
