import os
import sys
from importlib import import_module

from benchmarks.common import DATA
from vsum.core.errors import suggestion
from vsum.core.progress import quiet_libraries

SECTIONS = (
    "shots",
    "scenes",
    "deepsss",
    "speech",
    "chapters",
    "summaries",
    "summarizers",
    "search",
    "retrieval",
    "captions",
    "speed",
    "serial",
    "breadth",
    "growth",
    "training",
    "gpu",
)

if __name__ == "__main__":
    os.environ["VSUM_DATA"] = str(DATA)
    quiet_libraries()
    for name in sys.argv[1:] or SECTIONS:
        if name not in SECTIONS:
            sys.exit(f"no benchmark called {name}; {suggestion(name, SECTIONS)}")
        print(f"\n## {name}\n", flush=True)
        if DATA.is_dir() or name in ("training", "gpu"):
            import_module(f"benchmarks.{name}").main()
        else:
            print(f"Skipped: no data in {DATA}. Set $VSUM_DATA.")
