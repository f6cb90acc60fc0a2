"""Enough of the Hub, on loopback, for the real `huggingface_hub`, `transformers` and `datasets` clients.

Run as a script, it prints the environment that points a shell at it, and serves until it is interrupted.
"""

import base64
import hashlib
import io
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import threading
import zipfile
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pyarrow
import pyarrow.parquet
import yaml

USER, TOKEN, READ_TOKEN = "tester", "hf_may_write", "hf_may_read"
API = re.compile(
    r"/api/(?P<kind>model|dataset)s/(?P<name>[^/]+/[^/]+)(/(?P<action>[^/]+)/(?P<ref>[^/]+)/?(?P<path>.*))?"
)
FILE = re.compile(r"/((?P<kind>dataset)s/)?(?P<name>[^/]+/[^/]+)/(?P<action>resolve)/(?P<ref>[^/]+)/(?P<path>.+)")


@dataclass
class Repo:
    """One line of history: a commit's branch is noted, and changes nothing."""

    files: dict = field(default_factory=dict)
    private: bool = False
    commits: list = field(default_factory=list)

    @property
    def sha(self):
        return _digest(repr(sorted((name, _digest(content)) for name, content in self.files.items())).encode())

    def entries(self):
        files = [
            {"type": "file", "path": name, "size": len(content), "oid": _digest(content)}
            for name, content in self.files.items()
        ]
        folders = {name.rpartition("/")[0] for name in self.files} - {""}
        return files + [{"type": "directory", "path": name, "oid": self.sha} for name in sorted(folders)]


class LoopbackHub(ThreadingHTTPServer):
    """A context manager. It refuses every commit to a repo whose name ends in `-full`."""

    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), Handler)
        self.home, self.url = home, f"http://127.0.0.1:{self.server_port}"
        self.models, self.datasets = {}, {}
        self.tokens = {TOKEN: {"role": "write"}, READ_TOKEN: {"role": "read"}}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def add_glove(self, vectors_file):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as zipped:
            zipped.writestr("glove.6B.50d.txt", "other 0.5 0.5\n")
            zipped.write(vectors_file, "glove.6B.100d.txt")
        self.models["stanfordnlp/glove"] = Repo({"glove.6B.zip": archive.getvalue()})

    def add_squad(self, **splits):
        paths = [{"split": split, "path": f"plain_text/{split}-*"} for split in splits]
        card = yaml.safe_dump({"configs": [{"config_name": "plain_text", "data_files": paths}]})
        repo = self.datasets["rajpurkar/squad"] = Repo({"README.md": f"---\n{card}---\n".encode()})
        for split, rows in splits.items():
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file := io.BytesIO())
            repo.files[f"plain_text/{split}-00000-of-00001.parquet"] = file.getvalue()

    def environment(self):
        settings = {"HF_ENDPOINT": self.url, "HF_HOME": str(self.home), "HF_TOKEN": TOKEN}
        switches = {"HF_HUB_DISABLE_XET": "1", "HF_UPDATE_DOWNLOAD_COUNTS": "0"}
        # `datasets` also asks a sibling host about each data set. As the proxy, this server gets that request too.
        proxies = dict.fromkeys(["http_proxy", "https_proxy", "all_proxy"], self.url) | {"no_proxy": "127.0.0.1"}
        return settings | switches | proxies

    def run_python(self, script, *arguments):
        """Run a script in a new process that knows no other Hub, and return the JSON on its last line of output."""
        inherited = {name: value for name, value in os.environ.items() if not re.match(r"HF_|.*_PROXY$", name)}
        done = subprocess.run(
            [sys.executable, "-c", script, *map(str, arguments)],
            env=inherited | self.environment() | {"OMP_NUM_THREADS": "1"},
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr[-5000:]
        return json.loads(done.stdout.splitlines()[-1])


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.grant = self.server.tokens.get(self.headers.get("Authorization", "").removeprefix("Bearer "))
        status, content, headers = self.answer(unquote(urlsplit(self.path).path), body)
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content), "Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_HEAD = do_POST = do_GET

    def log_message(self, *args):
        pass

    def answer(self, path, body):
        if path in ("/api/whoami-v2", "/api/repos/create") and not self.grant:
            return _error(401, "Invalid credentials")
        if path == "/api/whoami-v2":
            return 200, {"name": USER, "auth": {"accessToken": self.grant}}, {}
        if path == "/api/repos/create":
            return self.create(json.loads(body))
        if path == "/api/validate-yaml":
            return 200, {}, {}
        if not (found := API.fullmatch(path) or FILE.fullmatch(path)):
            return _error(404, "No such route")
        repo = (self.server.datasets if found["kind"] == "dataset" else self.server.models).get(found["name"])
        if not repo or (repo.private and not self.grant):
            return _error(404, "Repository not found", {"X-Error-Code": "RepoNotFound"})
        if found["action"] in ("preupload", "commit", "branch"):
            return self.write(repo, found, body)
        return self.read(repo, found)

    def create(self, request):
        name = f"{request['organization'] or USER}/{request['name']}"
        status = 409 if name in self.server.models else 200
        private = bool(request.get("private")) or request.get("visibility") == "private"
        self.server.models.setdefault(name, Repo(private=private))
        return status, {"url": f"{self.server.url}/{name}"}, {}

    def write(self, repo, found, body):
        if found["action"] == "branch":
            return 200, {}, {}
        if found["action"] == "preupload":
            files = [file | {"uploadMode": "regular", "shouldIgnore": False} for file in json.loads(body)["files"]]
            return 200, {"files": files}, {}
        if found["name"].endswith("-full"):
            return _error(400, "Storage limit reached")
        files = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
        repo.files |= {file["path"]: base64.b64decode(file["content"]) for file in files}
        repo.commits.append(found["ref"])
        return 200, {"commitUrl": f"{self.server.url}/{found['name']}/commit/{repo.sha}", "commitOid": repo.sha}, {}

    def read(self, repo, found):
        action, path, commit = found["action"], found["path"], {"X-Repo-Commit": repo.sha}
        if action in (None, "revision"):
            siblings = [{"rfilename": name} for name in repo.files]
            return 200, {"id": found["name"], "sha": repo.sha, "private": repo.private, "siblings": siblings}, {}
        if action == "resolve" and path in repo.files:
            return 200, repo.files[path], commit | {"ETag": f'"{_digest(repo.files[path])}"'}
        if action == "paths-info":
            return 200, repo.entries(), {}
        inside = [entry for entry in repo.entries() if entry["path"].startswith(f"{path}/".lstrip("/"))]
        if action == "tree" and (inside or not path):
            children = [entry for entry in inside if entry["path"].rpartition("/")[0] == path]
            return 200, inside if "recursive=true" in self.path.lower() else children, {}
        return _error(404, "Entry not found", commit | {"X-Error-Code": "EntryNotFound"})


def _error(status, message, headers=None):
    return status, {"error": message}, headers or {}


def _digest(content):
    return hashlib.sha1(content).hexdigest()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, LoopbackHub(home) as hub:
        print("export", shlex.join(f"{name}={value}" for name, value in hub.environment().items()), flush=True)
        threading.Event().wait()
