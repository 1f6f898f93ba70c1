"""Posteriors on disk, keyed by content, settings and code. The folder is always safe to delete."""

import io
import os
import threading
import weakref
from contextlib import suppress
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any, Self

import diskcache
import numpy as np
import platformdirs

from locuslens.core.arrays import fingerprint
from locuslens.core.finemap.infer import Model, infer
from locuslens.core.finemap.model import Posterior
from locuslens.core.locus import Locus

_SIZE_LIMIT = 2**30
# A broken cache must cost time and nothing else, and a changed byte can raise an error of any kind.
_TROUBLE = Exception


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """diskcache would unpickle whatever it found in its folder."""

    def fetch(self, mode: int, filename: str, value: object, read: bool) -> Any:
        if mode == diskcache.core.MODE_PICKLE:
            raise ValueError("the cache holds bytes only")
        return super().fetch(mode, filename, value, read)


class Cache:
    def __init__(self, folder: str | Path | None = None) -> None:
        folder = Path(folder or cache_folder())
        self._store = None
        self._locks: weakref.WeakValueDictionary[str, threading.Semaphore] = weakref.WeakValueDictionary()
        self._in_use: weakref.WeakValueDictionary[str, Posterior] = weakref.WeakValueDictionary()
        self._guard = threading.Lock()
        with suppress(_TROUBLE):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = diskcache.Cache(folder, timeout=1, disk=_BytesOnly, size_limit=_SIZE_LIMIT)

    def infer(self, locus: Locus, model: Model) -> Posterior:
        """`infer`, computed once however many threads ask together."""
        key = fingerprint(_code_version(), locus.fingerprint, model.fingerprint)
        with self._guard:
            lock = self._locks.setdefault(key, threading.Semaphore())
        with lock:
            posterior = self._in_use.get(key) or self._load(key)
            if posterior is None:
                posterior = infer(locus, model)
                self._save(key, posterior)
            self._in_use[key] = posterior
        return posterior

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._store is not None:
            self._store.close()

    def _load(self, key: str) -> Posterior | None:
        with suppress(_TROUBLE):
            if self._store is not None and (packed := self._store.get(key)):
                with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
                    parts = {field.name: arrays[field.name] for field in fields(Posterior)}
                return Posterior(**{name: part.item() if part.ndim == 0 else part for name, part in parts.items()})
        return None

    def _save(self, key: str, posterior: Posterior) -> None:
        packed = io.BytesIO()
        np.savez(packed, **{field.name: getattr(posterior, field.name) for field in fields(posterior)})
        with suppress(_TROUBLE):
            if self._store is not None:
                self._store.set(key, packed.getvalue())


def cache_folder() -> Path:
    return Path(os.environ.get("LOCUSLENS_CACHE") or platformdirs.user_cache_path("locuslens")).absolute()


@cache
def _code_version() -> str:
    return fingerprint(*(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))))
