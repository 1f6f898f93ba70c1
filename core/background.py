"""Fits that go on while the page already shows the ones that are done."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from locuslens.core.finemap.fit import Infer
from locuslens.core.finemap.infer import Model
from locuslens.core.finemap.model import Posterior
from locuslens.core.locus import Locus

_FORGOTTEN_AFTER = 3.0


class Pending(Exception):
    """Not finished yet: ask again."""


@dataclass
class _Job:
    asked_at: float
    result: Future[Posterior]


class Background:
    def __init__(self, infer: Infer) -> None:
        self._infer = infer
        self._pool = ThreadPoolExecutor(2, "locuslens-fit")
        self._jobs: dict[tuple[str, str], _Job] = {}
        self._guard = threading.Lock()

    def within(self, seconds: float) -> Infer:
        """An `infer` whose calls wait this long in all, and then raise `Pending`."""
        deadline = time.monotonic() + seconds

        def infer(locus: Locus, model: Model) -> Posterior:
            try:
                return self._job(locus, model).result.result(max(deadline - time.monotonic(), 0))
            except TimeoutError:
                raise Pending from None

        return infer

    def _job(self, locus: Locus, model: Model) -> _Job:
        key, now = (locus.fingerprint, model.fingerprint), time.monotonic()
        with self._guard:
            if key not in self._jobs:
                self._jobs[key] = _Job(now, self._pool.submit(self._infer, locus, model))
            self._jobs[key].asked_at = now
            # Whoever stopped asking has moved a control since, and their fits must not hold up the next ones.
            for stale in [other for other, job in self._jobs.items() if now - job.asked_at > _FORGOTTEN_AFTER]:
                self._jobs.pop(stale).result.cancel()
            return self._jobs[key]
