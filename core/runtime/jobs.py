"""Long work on a thread of its own, which says how far it is and stops when asked."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from itertools import islice
from typing import Generic, TypeVar

Result = TypeVar("Result")

watcher: ContextVar[Callable[[str, float | None], None] | None] = ContextVar("watcher", default=None)
"""Hears each `progress` made in this context."""


class Cancelled(Exception):
    """The user stopped the work."""


def progress(doing: str, share: float | None = None) -> None:
    """Long work calls this often. It raises `Cancelled` in a job that has been asked to stop."""
    if listener := watcher.get():
        listener(doing, share)


@contextmanager
def stage(name: str, number: int, stages: int) -> Iterator[None]:
    """Reports the progress within as that of one stage of several, numbered from 0."""
    outer = watcher.get()
    furthest = 0.0

    def hear(doing: str, share: float | None) -> None:
        nonlocal furthest
        furthest = max(furthest, share or 0)
        if outer:
            outer(f"{name}: {doing[0].lower()}{doing[1:]}", (number + 0.9 * furthest) / stages)

    token = watcher.set(hear)
    try:
        progress("Starting")
        yield
    finally:
        watcher.reset(token)


@contextmanager
def ahead(items: Iterator[Result]) -> Iterator[Iterator[Result]]:
    """The same items, made on another thread a few steps before they are asked for."""
    context = copy_context()

    def make() -> list[Result]:
        return context.run(lambda: list(islice(items, 1)))

    def taken() -> Iterator[Result]:
        while item := coming.popleft().result():
            coming.append(thread.submit(make))
            yield item.pop()

    with ThreadPoolExecutor(1) as thread:
        coming = deque(thread.submit(make) for _ in range(2))
        yield taken()


class Job(Generic[Result]):
    def __init__(self, work: Callable[[], Result]) -> None:
        self.doing = "Starting"
        self.share: float | None = None
        self.outcome: Future[Result] = Future()
        self._stop = threading.Event()
        # A daemon, so that Ctrl+C does not wait for it. Work must be safe to kill.
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def cancel(self) -> None:
        self._stop.set()

    def _run(self, work: Callable[[], Result]) -> None:
        watcher.set(self._hear)
        try:
            self.outcome.set_result(work())
        except Exception as error:
            self.outcome.set_exception(error)

    def _hear(self, doing: str, share: float | None) -> None:
        if self._stop.is_set():
            raise Cancelled
        self.doing, self.share = doing, share
