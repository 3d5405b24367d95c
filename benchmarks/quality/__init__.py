"""How near a tool comes to shapes whose true outline is known. Lengths are in source pixels."""
