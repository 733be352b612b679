"""The commands. Hydra is used here and nowhere below."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module

from vsum import __version__
from vsum.cli.help import HELP, OVERVIEW
from vsum.core.errors import VsumError, require, suggestion


def main(command: str | None = None) -> None:
    """Run `vsum COMMAND ...`, or the given command on the program's arguments."""
    arguments = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected on Windows, it cannot spell most names
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if "--version" in arguments:
            print(f"vsum {__version__}")
        elif command is None and (not arguments or arguments[0] in ("-h", "--help")):
            print(OVERVIEW)
        else:
            _run(command or arguments.pop(0), arguments)
    except VsumError as error:
        sys.exit(f"vsum: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(command: str, arguments: list[str]) -> None:
    require(command in HELP, f"no command called {command}; {suggestion(command, HELP)}")
    if "-h" in arguments or "--help" in arguments:
        print(HELP[command])
        return
    # Idle BLAS threads spin on the cores that the decoders and encoders need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    atexit.register(gc.freeze)  # collecting garbage on the way out takes a tenth of a second
    from vsum.cli.launch import launch

    launch(command, arguments, import_module(f"vsum.cli.{command}").run)
