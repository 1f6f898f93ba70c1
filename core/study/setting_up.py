"""Starting a study: checking its files, and indexing them."""

import hashlib
import shutil
from importlib.metadata import version
from pathlib import Path

from locuslens.core.data.findings import Refusal
from locuslens.core.io.dataset import with_companions
from locuslens.core.io.files import reading, slug, stem
from locuslens.core.io.indexed import Index, build_index
from locuslens.core.io.interpret import strength
from locuslens.core.io.panel import holds_genotypes, main_file
from locuslens.core.io.source import NO_POSITIONS, Source
from locuslens.core.io.tracks import read_tracks
from locuslens.core.study.folder import PLAN, Study
from locuslens.core.study.records import ScanPlan

_MOST_TRACKS = 20
_WEAK_Z = 1.645


def study_of(plan: ScanPlan, studies: Path) -> Study:
    """Where the study of these files as they are now, with these settings, is or would be."""
    plan = _complete(plan)
    _check(plan, _sources(plan))
    files = with_companions([plan.gwas, *plan.qtls, *plan.tracks, *_panels(plan)])
    state = [version("locuslens"), plan.model_dump_json(), *((f.stat().st_size, f.stat().st_mtime_ns) for f in files)]
    return Study(studies / f"{slug(plan.title)}-{hashlib.sha256(repr(state).encode()).hexdigest()[:10]}")


def set_up(plan: ScanPlan, studies: Path) -> Study:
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


def _complete(plan: ScanPlan) -> ScanPlan:
    several = {name: tuple(path.absolute() for path in getattr(plan, name)) for name in ("qtls", "tracks")}
    title = plan.title or stem(plan.gwas)
    return plan.model_copy(update={"title": title, "gwas": plan.gwas.absolute(), "ld": plan.ld.absolute(), **several})


def _sources(plan: ScanPlan) -> list[Source]:
    return [Source.open(plan.gwas, columns=plan.columns), *map(Source.open, plan.qtls)]


def _panels(plan: ScanPlan) -> list[Path]:
    return [path for name in (*range(1, 23), "X") if (path := main_file(plan.panel(str(name)))).is_file()]


def _check(plan: ScanPlan, sources: list[Source]) -> None:
    if not (panels := _panels(plan)):
        raise Refusal(f"There is no panel at {plan.ld}.")
    if not holds_genotypes(panels[0]):
        raise Refusal(f"{plan.ld}: a scan takes genotypes, as PLINK, VCF, BCF or BGEN files.")
    if not 0 < plan.threshold <= 1:
        raise Refusal(f"The threshold is a p-value, such as 5e-8; got {plan.threshold:g}.")
    if plan.polyfun and "gene" in sources[0].places:
        raise Refusal("PolyFun takes one trait's statistics, and the first file holds genes.")
    if len({source.name for source in sources[1:]}) < len(plan.qtls):
        raise Refusal("A QTL file's name stands for its cell type, so each needs a different one.")
    if (tracks := sum(len(read_tracks(path)) for path in plan.tracks)) > _MOST_TRACKS:
        raise Refusal(f"Priors are learned from at most {_MOST_TRACKS} tracks; these files hold {tracks}.")


def _check_uncut(source: Source) -> None:
    """A locus of such a file may have too few rows to show it. Any whole file has a weak p in its first lines."""
    rows = 0
    with reading(source.path):
        for text in source.chunks():
            if strength(text, source.titles, 1).between(0, _WEAK_Z, inclusive="neither").any():
                return
            rows += len(text)
        if rows >= 20:
            raise Refusal("every p in it is under 0.1, so it was cut at a threshold. A scan needs every variant.")


def _with_own_copies(plan: ScanPlan, sources: list[Source], folder: Path) -> ScanPlan:
    paths, builds = [], {plan.build: "--build"}
    for number, source in enumerate(sources):
        _check_uncut(source)
        if number and Path(f"{source.path}.tbi").exists():
            paths.append(source.path)
            builds[source.build(next(source.chunks()))] = source.name
            continue
        index = (
            Index.open(source.path) if source.table.about else build_index(source, folder / f"table{number}.parquet")
        )
        if not index.spans:
            raise Refusal(f"{source.path}: {NO_POSITIONS}")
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
