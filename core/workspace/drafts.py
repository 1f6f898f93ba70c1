"""An import in the making: the files gathered so far, and the work under way on them."""

import json
import re
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from locuslens.core.data.arrays import fingerprint
from locuslens.core.data.findings import Refusal
from locuslens.core.io.files import LARGEST_FILE, TOO_LARGE, reading
from locuslens.core.io.indexed import Index, build_index
from locuslens.core.io.source import Source
from locuslens.core.runtime.jobs import Job, JobRegistry
from locuslens.core.workspace.folder import scratch_folder

_PLAIN_NAME = re.compile(r"(?![. ])[^/\\:\x00-\x1f]{1,120}")


class Draft:
    def __init__(self, token: str, jobs: JobRegistry) -> None:
        if not re.fullmatch("[0-9a-f]{32}", token):
            raise Refusal("This import's link is damaged. Start again from Import.")
        self.folder = scratch_folder() / token
        self.saved_settings: str | None = None
        """Those that were last sent to be saved."""
        self._token, self._jobs = token, jobs
        self._versions: dict[Path, str] = {}
        """Of each file whose indexing has begun."""
        self._guard = threading.RLock()

    @property
    def files(self) -> dict[str, Path]:
        """In the order they came, each under a key that does not change."""
        with suppress(FileNotFoundError), self._guard:
            paths = json.loads((self.folder / "files.json").read_text(encoding="utf-8"))
            return {fingerprint(path)[:6]: Path(path) for path in paths}
        return {}

    @property
    def saving(self) -> Job[str] | None:
        """The job that gives the new locus's key."""
        return self._jobs.get(("save", self._token))

    def add(self, path: Path) -> None:
        with self._guard:
            self._list([*self.files.values(), path])

    def receive(self, name: str, size: int, offset: int, part: IO[bytes]) -> None:
        """One slice of an upload. The file is listed once its last slice is in."""
        target = self._upload(name)
        with reading(Path(name)):
            if size > LARGEST_FILE:
                raise Refusal(f"{TOO_LARGE}; this one has {size / 2**30:.1f}. Name a larger panel by its path instead.")
            if target.exists():
                raise Refusal("a file of this name is here already. Remove that one, or rename this one.")
            partial = self.folder / "arriving" / name
            partial.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("ab" if offset else "wb") as file:
                if file.tell() != offset:
                    raise Refusal("part of it was lost on the way. Add it again.")
                shutil.copyfileobj(part, file)
                arrived = file.tell()
            if arrived > size:
                partial.unlink()
                raise Refusal("it is larger than the browser said. Add it again.")
            if arrived == size:
                target.parent.mkdir(exist_ok=True)
                self.add(partial.replace(target))

    def abandon(self, name: str) -> None:
        (self.folder / "arriving" / self._upload(name).name).unlink(missing_ok=True)

    def remove(self, key: str) -> None:
        """Only an uploaded copy is deleted, never a file that was named by its path."""
        if path := self.files.get(key):
            self._stop_indexing(path)
            self._list([other for other in self.files.values() if other != path])
            if path.is_relative_to(self.folder):
                path.unlink(missing_ok=True)

    def index(self, source: Source) -> Job[Index]:
        """Started on the first call, and again whenever the file or the meaning of its columns has changed."""
        with reading(source.path), self._guard:
            version = fingerprint(source.path, source.path.stat().st_mtime_ns, source.places, source.metadata)
            if self._versions.get(source.path) != version:
                self._stop_indexing(source.path)
                self._versions[source.path] = version
            key = "index", self._token, version
            if job := self._jobs.get(key):
                return job
            target, is_indexed = self.folder / f"{version}.parquet", bool(source.table.about)
            return self._jobs.start(key, lambda: Index.open(source.path) if is_indexed else build_index(source, target))

    def save(self, settings: str, work: Callable[[], str]) -> None:
        with self._guard:
            if not (self.saving and self.saving.is_running):
                self.saved_settings = settings
                self._jobs.start(("save", self._token), work)

    def discard(self) -> None:
        for path in list(self._versions):
            self._stop_indexing(path)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _stop_indexing(self, path: Path) -> None:
        if version := self._versions.pop(path, None):
            self._jobs.forget(("index", self._token, version))
            (self.folder / f"{version}.parquet").unlink(missing_ok=True)

    def _upload(self, name: str) -> Path:
        if not _PLAIN_NAME.fullmatch(name):
            raise Refusal(
                f"{name[:120]!r} cannot be a file's name here. Rename it without slashes, colons or a leading dot."
            )
        return self.folder / "uploads" / name

    def _list(self, paths: list[Path]) -> None:
        with reading(self.folder), self._guard:
            self.folder.mkdir(exist_ok=True)
            (self.folder / "files.json").write_text(json.dumps([*dict.fromkeys(map(str, paths))]), encoding="utf-8")
