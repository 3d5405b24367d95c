from pathlib import Path
from threading import Thread

import pytest

from depixel.apps.pages.editor import Editor
from depixel.apps.pages.server import Server
from depixel.options import Options


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """In an empty folder: a function that starts an editor's server for a file there, or none."""
    monkeypatch.chdir(tmp_path)
    servers = []

    def serve(name=None, **options):
        servers.append(server := Server(Editor(name and Path(name), Options(**options), options)))
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
