"""Work that goes on while the page already shows what is done."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from locuslens.core.finemapping.fit import Infer
from locuslens.core.runtime.jobs import Cancelled, watcher

Result = TypeVar("Result")
_FORGOTTEN_AFTER = 3.0


class Pending(Exception):
    """Not finished yet: ask again."""


@dataclass
class _Task:
    asked_at: float
    result: Future[Any]

    @property
    def is_forgotten(self) -> bool:
        """Whoever stopped asking has moved a control since, and their work must not hold up the next."""
        return time.monotonic() - self.asked_at > _FORGOTTEN_AFTER


class Background:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(2, "locuslens-background")
        self._tasks: dict[Hashable, _Task] = {}
        self._guard = threading.Lock()

    def within(self, seconds: float) -> "Patience":
        return Patience(self, time.monotonic() + seconds)

    def start(self, key: Hashable, work: Callable[[], Result]) -> Future[Result]:
        """Once for each key, for as long as someone keeps asking."""
        with self._guard:
            for stale in [other for other, task in self._tasks.items() if task.is_forgotten]:
                self._tasks.pop(stale).result.cancel()
            if key not in self._tasks:
                self._tasks[key] = task = _Task(time.monotonic(), Future())
                task.result = self._pool.submit(self._run, task, work)
            self._tasks[key].asked_at = time.monotonic()
            return self._tasks[key].result

    def _run(self, task: _Task, work: Callable[[], Result]) -> Result:
        def stop_if_forgotten(*_: object) -> None:
            with self._guard:
                if task.is_forgotten:
                    raise Cancelled

        watcher.set(stop_if_forgotten)
        return work()


@dataclass(frozen=True)
class Patience:
    """Its calls wait until one deadline in all, and then raise `Pending`."""

    background: Background
    deadline: float

    def result(self, key: Hashable, work: Callable[[], Result]) -> Result:
        try:
            return self.background.start(key, work).result(max(self.deadline - time.monotonic(), 0))
        except (TimeoutError, Cancelled):
            raise Pending from None

    def infer(self, infer: Infer) -> Infer:
        return lambda locus, model: self.result((locus.fingerprint, model.fingerprint), lambda: infer(locus, model))
