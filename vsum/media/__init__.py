"""Reading and writing: the only code that knows codecs, timestamps, sound and subtitle formats."""
