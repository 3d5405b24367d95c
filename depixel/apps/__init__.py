"""The programs round the pipeline: the pages, the stage pictures and the Inkscape extension."""
