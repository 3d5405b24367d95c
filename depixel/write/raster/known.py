from depixel.write.raster.resvg import left_out

doubts = left_out
