"""A study on disk. Each result is a file of its own, written whole, so that a scan can stop at any moment."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import Locus
from locuslens.core.io.dataset import Dataset, TraitEntry, with_companions
from locuslens.core.io.files import reading, replacing
from locuslens.core.io.panel import main_file
from locuslens.core.priors.annotations import Annotation, Track
from locuslens.core.priors.learned import Learned
from locuslens.core.study.loading import Key, Traits, annotations_of, load_traits, pair_name
from locuslens.core.study.priors.learn import PRIOR_LABELS
from locuslens.core.study.records import Learning, LocusResult, Outline, Record, ScanPlan

PLAN, OUTLINE, LEARNING = "study.json", "outline.json", "priors.json"


@dataclass(frozen=True)
class Study:
    folder: Path

    def read[Kind: Record](self, name: str, kind: type[Kind]) -> Kind | None:
        """None where that piece has not been done."""
        with reading(path := self.folder / name):
            try:
                return kind.model_validate_json(path.read_bytes())
            except FileNotFoundError:
                return None
            except ValidationError:
                raise Refusal("it is damaged, or from a newer LocusLens.") from None

    def write(self, name: str, record: Record) -> None:
        with reading(path := self.folder / name):
            path.parent.mkdir(exist_ok=True)
            with replacing(path) as partial:
                partial.write_text(record.model_dump_json(by_alias=True), encoding="utf-8")

    @cached_property
    def plan(self) -> ScanPlan:
        """Its own copies of files are named from its folder, which can therefore move."""
        if not (plan := self.read(PLAN, ScanPlan)):
            raise Refusal("That study is not in this workspace.")
        several = {name: tuple(self.folder / path for path in getattr(plan, name)) for name in ("qtls", "tracks")}
        return plan.model_copy(update={"gwas": self.folder / plan.gwas, **several})

    @property
    def title(self) -> str:
        try:
            return self.plan.title
        except Refusal:
            return self.folder.name

    @property
    def is_finished(self) -> bool:
        return (self.folder / LEARNING).exists()

    def outline(self) -> Outline | None:
        return self.read(OUTLINE, Outline)

    def locus(self, number: int) -> LocusResult | None:
        return self.read(f"loci/{number}.json", LocusResult)

    def each_locus(self) -> Iterator[tuple[int, LocusResult]]:
        """Those that are done, with their numbers."""
        numbers = sorted(int(path.stem) for path in self.folder.glob("loci/[0-9]*.json"))
        return ((number, found) for number in numbers if (found := self.locus(number)))

    def loci(self) -> dict[int, LocusResult]:
        return dict(self.each_locus())

    def learning(self) -> Learning:
        return self.read(LEARNING, Learning) or Learning(priors={})

    def dataset(self, number: int) -> Dataset:
        return _dataset(self, number, self.is_finished)


def trait_key(gene: str, cells: str) -> str:
    return f"{gene}@{cells}"


@lru_cache(maxsize=16)
def _dataset(study: Study, number: int, _is_finished: bool) -> Dataset:
    if not (result := study.locus(number)) or not result.lead:
        raise Refusal("The study has no result for that locus.")
    plan, site = study.plan, result.site
    loaded: Callable[[], Traits] = lru_cache(maxsize=1)(lambda: load_traits(plan, site))

    def qtl(key: Key) -> Callable[[], Locus]:
        return lambda: loaded().qtls[key]

    traits = {"trait": TraitEntry(site.gene or plan.title, lambda: loaded().first, is_simulated=plan.simulated)}
    for pair in sorted(result.coloc, key=lambda pair: (pair.verdict != "shared", -(pair.chance or 0))):
        if pair.chance is not None or pair.jlim_p is not None:
            key = pair.gene, pair.cells
            traits[trait_key(*key)] = TraitEntry(
                pair_name(*key), qtl(key), is_simulated=plan.simulated, gene=pair.gene or None
            )
    sources, chromosome = annotations_of(plan), site.region.chromosome
    annotations: dict[str, Annotation] = {
        key: track
        for key, track in sources.items()
        if isinstance(track, Track) and (track.table["chromosome"] == chromosome).any()
    }
    for name, prior in study.learning().priors.items():
        if chromosome in prior.log_weights:
            tables = np.array(prior.classes), np.array(prior.log_weights[chromosome])
            annotations[name] = Learned(f"{PRIOR_LABELS[name]} (learned)", tuple(sources.values()), *tables)
    files = [plan.gwas, main_file(plan.panel(chromosome)), *plan.qtls, *plan.tracks]
    return Dataset(f"{plan.title}, locus {number}", traits, annotations, files=lambda: with_companions(files))
