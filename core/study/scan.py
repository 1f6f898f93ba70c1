"""Running a study: on this process, on local ones, or on a Dask cluster. Running it again resumes it."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from contextvars import Context
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from locuslens.core.findings import Refusal
from locuslens.core.io.files import reading, stem
from locuslens.core.io.indexed import Index, build_index
from locuslens.core.io.panel import holds_genotypes, main_file
from locuslens.core.io.source import Source
from locuslens.core.io.tracks import read_bed
from locuslens.core.jobs import progress
from locuslens.core.store.dataset import with_companions
from locuslens.core.store.workspace import slug
from locuslens.core.study.folder import LEARNING, OUTLINE, PLAN, Study
from locuslens.core.study.learning import learn
from locuslens.core.study.loading import annotations_of
from locuslens.core.study.outline import outline
from locuslens.core.study.records import Plan, Record, TileResult
from locuslens.core.study.work import analyse, regress

_IN_FLIGHT = 256
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
Tasks = dict[str, Callable[[], Record]]


def study_of(plan: Plan, studies: Path) -> Study:
    """Where the study of these files as they are now, with these settings, is or would be."""
    plan = _complete(plan)
    _check(plan, _sources(plan))
    files = with_companions([plan.gwas, *plan.qtls, *plan.tracks, *_panels(plan)])
    state = [version("locuslens"), plan.model_dump_json(), *((f.stat().st_size, f.stat().st_mtime_ns) for f in files)]
    return Study(studies / f"{slug(plan.title)}-{hashlib.sha256(repr(state).encode()).hexdigest()[:10]}")


def prepare(plan: Plan, studies: Path) -> Study:
    """A new study starts with indexing its files."""
    study, plan = study_of(plan, studies), _complete(plan)
    if not (study.folder / PLAN).exists():
        with reading(studies):
            studies.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            study.folder.mkdir(parents=True, exist_ok=True)
        try:
            study.write(PLAN, _with_own_copies(plan, _sources(plan), study.folder))
        except BaseException:
            shutil.rmtree(study.folder)
            raise
    return study


def _complete(plan: Plan) -> Plan:
    several = {name: tuple(path.absolute() for path in getattr(plan, name)) for name in ("qtls", "tracks")}
    title = plan.title or stem(plan.gwas)
    return plan.model_copy(update={"title": title, "gwas": plan.gwas.absolute(), "ld": plan.ld.absolute(), **several})


def _sources(plan: Plan) -> list[Source]:
    return [Source.open(plan.gwas, columns=plan.columns), *map(Source.open, plan.qtls)]


def _panels(plan: Plan) -> list[Path]:
    return [path for name in (*range(1, 23), "X") if (path := main_file(plan.panel(str(name)))).is_file()]


def _check(plan: Plan, sources: list[Source]) -> None:
    if not (panels := _panels(plan)):
        raise Refusal(f"There is no panel at {plan.ld}.")
    if not holds_genotypes(panels[0]):
        raise Refusal(f"{plan.ld}: a scan takes genotypes, as PLINK, VCF or BCF files.")
    if not 0 < plan.threshold <= 1:
        raise Refusal(f"The threshold is a p-value, such as 5e-8; got {plan.threshold:g}.")
    if plan.polyfun and "gene" in sources[0].places:
        raise Refusal("PolyFun takes one trait's statistics, and the first file holds genes.")
    if len({source.name for source in sources[1:]}) < len(plan.qtls):
        raise Refusal("A QTL file's name stands for its cell type, so each needs a different one.")
    for path in plan.tracks:
        read_bed(path)


def _with_own_copies(plan: Plan, sources: list[Source], folder: Path) -> Plan:
    paths, builds = [], {plan.build: "--build"}
    for number, source in enumerate(sources):
        if number and Path(f"{source.path}.tbi").exists():
            paths.append(source.path)
            builds[source.build(next(source.chunks()))] = source.name
            continue
        index = (
            Index.open(source.path) if source.table.about else build_index(source, folder / f"table{number}.parquet")
        )
        if not index.spans:
            raise Refusal(f"{source.path}: it has no positions, so no locus can be cut from it.")
        paths.append(index.path if source.table.about else Path(index.path.name))
        builds[index.build] = source.name
    if len(known := {build: name for build, name in builds.items() if build}) > 1:
        raise Refusal(
            "The builds differ: " + ", and ".join(f"{name} says {build}" for build, name in known.items()) + "."
        )
    tracks = [Path(f"track{number}", path.name) for number, path in enumerate(plan.tracks, 1)]
    for path, copy in zip(plan.tracks, tracks, strict=True):
        with reading(path):
            (folder / copy).parent.mkdir(exist_ok=True)
            shutil.copyfile(path, folder / copy)
    return plan.model_copy(
        update={"gwas": paths[0], "qtls": tuple(paths[1:]), "tracks": tuple(tracks), "build": next(iter(known), None)}
    )


def run(study: Study, *, jobs: int | None = None, scheduler: str | None = None) -> None:
    """Does whatever is not done yet, and tries the loci that failed again."""
    plan, annotations = study.plan, annotations_of(study.plan)
    if not (found := study.outline()):
        study.write(OUTLINE, found := outline(plan))
    tasks: Tasks = {
        f"loci/{number}.json": partial(analyse, plan, site)
        for number, site in enumerate(found.sites, 1)
        if not (done := study.locus(number)) or done.has_failed
    }
    tiles = [tile for tile in found.tiles if plan.polyfun and annotations and not tile.long_range_ld(plan.build)]
    names = [f"tiles/{number}.json" for number in range(len(tiles))]
    tasks |= {
        name: partial(regress, plan, tile)
        for name, tile in zip(names, tiles, strict=True)
        if not (study.folder / name).exists()
    }
    for finished, (name, result) in enumerate(_results(tasks, jobs, scheduler), 1):
        study.write(name, result)
        progress(
            "Fine-mapping and comparing" if name.startswith("loci") else "Summing LD scores", finished / len(tasks)
        )
    if tasks or not study.is_finished:
        labels = [annotation.label for annotation in annotations.values()]
        study.write(
            LEARNING,
            learn(labels, list(study.loci().values()), filter(None, (study.read(name, TileResult) for name in names))),
        )


def _results(tasks: Tasks, jobs: int | None, scheduler: str | None) -> Iterator[tuple[str, Record]]:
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
    except (OSError, ValueError):
        raise Refusal(f"No Dask scheduler answers at {address}.") from None
    with client:
        yield client.get_executor(pure=False)
