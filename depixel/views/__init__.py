"""Pictures for people to look at: the tracer's stages, and the gallery page."""
