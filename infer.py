"""The same as `vsum infer`. Run it with --help."""

from vsum.cli import main

if __name__ == "__main__":
    main("infer")
