"""The same as `vsum train`. Run it with --help."""

from vsum.cli import main

if __name__ == "__main__":
    main("train")
