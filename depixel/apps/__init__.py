"""The programs round the pipeline: the pages and the Inkscape extension."""
