"""Where a scan's pieces run: on this process, on local ones, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from contextvars import Context
from importlib.util import find_spec
from itertools import islice

from locuslens.core.data.findings import Refusal
from locuslens.core.study.records import Record

_IN_FLIGHT = 256
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
Tasks = dict[str, Callable[[], Record]]


def results(tasks: Tasks, jobs: int | None, scheduler: str | None) -> Iterator[tuple[str, Record]]:
    if jobs is not None and jobs < 1:
        raise Refusal(f"A scan takes at least one process; got {jobs}.")
    if not tasks or (jobs == 1 and not scheduler):
        # Each in a context of its own, as in another process, so that only whole pieces report progress or stop.
        yield from ((name, Context().run(task)) for name, task in tasks.items())
        return
    waiting, running = iter(tasks.items()), dict[Future[Record], str]()
    with _cluster(scheduler) if scheduler else _processes(min(jobs or os.cpu_count() or 1, len(tasks))) as executor:
        while True:
            running |= {executor.submit(task): name for name, task in islice(waiting, _IN_FLIGHT - len(running))}
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    import loky

    # By default loky replaces a process that has grown by 300 MB, which a few loci do.
    executor = loky.ProcessPoolExecutor(jobs, env=_ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "4e9"})
    try:
        yield executor
    except BrokenExecutor:
        raise Refusal("A process died, perhaps for lack of memory. Run the scan again to resume it (--jobs).") from None
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    if not find_spec("distributed"):
        raise Refusal("A cluster needs Dask: install locuslens[cluster].")
    from distributed import Client

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except OSError, ValueError:
        raise Refusal(f"No Dask scheduler answers at {address}.") from None
    with client:
        yield client.get_executor(pure=False)
