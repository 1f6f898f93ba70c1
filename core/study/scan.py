"""Running a study. Running it again resumes it."""

from functools import partial

from locuslens.core.runtime.jobs import progress
from locuslens.core.study.executors import Tasks, results
from locuslens.core.study.folder import LEARNING, OUTLINE, Study
from locuslens.core.study.loading import annotations_of
from locuslens.core.study.outline import outline
from locuslens.core.study.priors.learn import learn
from locuslens.core.study.records import TileResult
from locuslens.core.study.work import analyse, regress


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
    for finished, (name, result) in enumerate(results(tasks, jobs, scheduler), 1):
        study.write(name, result)
        progress(
            "Fine-mapping and comparing" if name.startswith("loci") else "Summing LD scores", finished / len(tasks)
        )
    if tasks or not study.is_finished:
        labels = [annotation.label for annotation in annotations.values()]
        loci, stretches = (locus for _, locus in study.each_locus()), (study.read(name, TileResult) for name in names)
        study.write(LEARNING, learn(labels, loci, filter(None, stretches)))
