"""`vsum edit`."""

import secrets
import socket
import webbrowser
from pathlib import Path

from vsum.cli.job import Job
from vsum.core.errors import require


def run(job: Job) -> None:
    require(len(job["inputs"]) == 1, "which result? For example: vsum edit outputs/talk")
    given = Path(job["inputs"][0]).expanduser()
    folder = given.parent if given.is_file() else given
    require(
        (folder / "analysis.json").is_file(),
        f"{given}: holds no analysis.json; give a folder that vsum infer wrote",
    )

    import uvicorn

    from vsum.cli.editor import Editor

    editor = Editor(folder)
    with socket.create_server(("127.0.0.1", job["port"])) as listener:
        # The secret path keeps other users of this machine out.
        port, secret = listener.getsockname()[1], secrets.token_urlsafe(16)
        address = f"http://127.0.0.1:{port}/{secret}/"
        print(
            f"Editing {folder} at {address}\nEach change is saved as it is made. Ctrl+C stops.",
            flush=True,
        )
        if job["browser"]:
            webbrowser.open(address)
        config = uvicorn.Config(editor.app(secret), log_level="critical", timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])
