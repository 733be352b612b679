"""The same as `vsum evaluate`. Run it with --help."""

from vsum.cli import main

if __name__ == "__main__":
    main("evaluate")
