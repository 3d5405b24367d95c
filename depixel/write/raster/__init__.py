"""SVG becomes pixels or a PDF, and pixels become files.

    document ─▶ draw ─▶ bleed or palette ─▶ encode ─▶ png, gif, pillow
        └─────▶ pdf

`files.py` and `pdf.py` are the ways in. Cairo draws what keeps to `subset`, by way of `surface`
and `recording`. `resvg` draws any other SVG, and every SVG where `library` finds no Cairo.
"""
