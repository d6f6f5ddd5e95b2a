"""The models. These files travel inside every checkpoint, so they stand alone."""
