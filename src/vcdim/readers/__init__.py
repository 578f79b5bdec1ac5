"""Files and Python objects in, tables out. Nothing here guesses in silence."""
