"""Reading and writing: the only code that knows codecs and timestamps."""
