"""Start the real `suchas serve` for a test."""

import re
import subprocess
import sys

import pytest


class Server:
    def __init__(self, folder):
        self.folder, self.process, self.url = folder, None, None

    def start(self, *options):
        """On the port of the last start, if there was one, so that an open page can reconnect."""
        port = self.url.rpartition(":")[2] if self.url else "0"
        command = [sys.executable, "-m", "suchas", "serve", "--port", port, *map(str, options)]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.url = re.search(r"http://127\.0\.0\.1:\d+", self.process.stdout.readline())[0]
        return self.url

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    yield server
    server.kill()
