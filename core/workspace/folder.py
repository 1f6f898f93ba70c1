"""The user's own folder. Every change to it happens whole or not at all."""

import json
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from locuslens.core.data.findings import Finding, Refusal
from locuslens.core.io.dataset import Dataset
from locuslens.core.io.files import checksum, reading, replacing, slug
from locuslens.core.io.indexed import Index
from locuslens.core.runtime.cache import cache_folder
from locuslens.core.runtime.jobs import progress
from locuslens.core.workspace.loci import MANIFEST, read_dataset

PUBLISHED = "published-"
"""Starts the folder name of a published locus, whose key is the same in every workspace."""
_ABANDONED_AFTER = 24 * 3600


class Workspace:
    def __init__(self, folder: str | Path | None = None) -> None:
        usual = os.environ.get("LOCUSLENS_WORKSPACE") or platformdirs.user_data_path("locuslens", appauthor=False)
        self.folder = Path(folder or usual).absolute()
        self._read: dict[Path, tuple[int, Dataset | Finding]] = {}

    def datasets(self) -> dict[str, Dataset]:
        """As the folder is now, so that what another process added shows at once."""
        return {key: found for key, found in self._loci().items() if isinstance(found, Dataset)}

    def problems(self) -> list[Finding]:
        return [found for found in self._loci().values() if isinstance(found, Finding)]

    @contextmanager
    def new_locus(self, title: str, name: str | None = None) -> Iterator[tuple[str, Path]]:
        """The new locus's key, and a folder to fill. It joins the workspace only once all its traits open."""
        name = name or f"{slug(title)}-{secrets.token_hex(3)}"
        with tempfile.TemporaryDirectory(dir=scratch_folder()) as scratch:
            (folder := Path(scratch, name)).mkdir()
            yield _key(name), folder
            try:
                for entry in read_dataset(folder).traits.values():
                    progress(f"Checking {entry.label}")
                    entry.load()
            except Refusal as refusal:
                raise Refusal(str(refusal).replace(f"{folder}{os.sep}", "")) from None
            progress("Saving")
            self.move_in(folder, self.folder / "loci" / name)

    def rename(self, key: str, title: str) -> None:
        manifest = self.folder_of(key) / MANIFEST
        if not title.strip():
            raise Refusal("A locus needs a name.")
        with reading(manifest), replacing(manifest) as partial:
            renamed = json.loads(manifest.read_text(encoding="utf-8")) | {"title": title.strip()[:200]}
            partial.write_text(json.dumps(renamed, indent=1), encoding="utf-8")

    def delete(self, key: str) -> None:
        with reading(folder := self.folder_of(key)):
            _remove(folder.rename(folder.with_name(f".{secrets.token_hex(8)}.partial")))

    def folder_of(self, key: str) -> Path:
        if not (found := [manifest for manifest in self._manifests() if _key(manifest.parent.name) == key]):
            raise Refusal("That locus is no longer in the workspace.")
        return found[0].parent

    def tables(self) -> dict[str, Index]:
        """The genome-wide files that have been imported, by their file names."""
        tables = {}
        for path in sorted(self.folder.glob("tables/*.parquet")):
            with suppress(Refusal):
                tables[path.name] = Index.open(path)
        return tables

    def keep_table(self, index: Index) -> Index:
        if index.path.parent == self.folder / "tables":
            return index
        # Named by content, so the same file is kept once.
        target = self.folder / "tables" / f"{slug(index.name)}-{checksum(index.path)[:12]}.parquet"
        if not target.exists():
            self.move_in(index.path, target)
        return Index.open(target)

    def delete_table(self, name: str) -> None:
        if index := self.tables().get(name):
            with reading(index.path):
                index.path.unlink()

    def sweep(self) -> None:
        """Remove what imports that were killed or abandoned left behind."""
        with suppress(OSError, Refusal):
            for path in [*scratch_folder().iterdir(), *self.folder.glob("*/.*.partial")]:
                if time.time() - path.lstat().st_mtime > _ABANDONED_AFTER:
                    _remove(path)

    def move_in(self, source: Path, target: Path) -> None:
        # Between disks a move is a copy, so it goes to a hidden name first.
        hidden = target.with_name(f".{secrets.token_hex(8)}.partial")
        with reading(self.folder):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            target.parent.mkdir(exist_ok=True)
            try:
                Path(shutil.move(source, hidden)).rename(target)
            finally:
                _remove(hidden)

    def _manifests(self) -> list[Path]:
        return sorted(self.folder.glob(f"loci/[!.]*/{MANIFEST}"))

    def _loci(self) -> dict[str, Dataset | Finding]:
        read = {}
        for manifest in self._manifests():
            with suppress(FileNotFoundError):
                version, known = manifest.stat().st_mtime_ns, self._read.get(manifest)
                read[manifest] = known if known and known[0] == version else (version, _dataset_or_problem(manifest))
        self._read = read
        return {_key(manifest.parent.name): found for manifest, (_, found) in read.items()}


def scratch_folder() -> Path:
    """Where uploads and half-made loci wait. It is outside the workspace, so a killed import leaves nothing there."""
    with reading(folder := cache_folder() / "scratch"):
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _dataset_or_problem(manifest: Path) -> Dataset | Finding:
    try:
        return read_dataset(manifest.parent)
    except Refusal as refusal:
        return Finding("locus_unreadable", "warning", str(refusal))


def _key(name: str) -> str:
    return name.removeprefix(PUBLISHED) if name.startswith(PUBLISHED) else f"workspace:{name}"


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
