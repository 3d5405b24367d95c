"""A Drawing becomes SVG, and SVG a raster or a PDF."""
