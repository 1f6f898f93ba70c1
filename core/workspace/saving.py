"""From files of any size and format to a locus's own folder, which holds just its region of each."""

import csv
import gzip
import json
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import MAX_VARIANTS, Locus
from locuslens.core.data.region import Build, Region
from locuslens.core.data.trait import TraitType
from locuslens.core.io.chain import builds_of, panel_chain, region_before, region_lifted
from locuslens.core.io.files import reading, stem
from locuslens.core.io.formats import usual_name
from locuslens.core.io.gff import read_features
from locuslens.core.io.interpret import interpret
from locuslens.core.io.load import aligned, load_locus, naming_builds
from locuslens.core.io.metadata import OWN_LINE
from locuslens.core.io.panel import Panel, read_panel, write_panel
from locuslens.core.io.people import People
from locuslens.core.io.predictions import lines_within, with_predictions
from locuslens.core.io.source import Source
from locuslens.core.io.sumstats import SummaryStatistics, read_sumstats
from locuslens.core.io.tracks import read_genetic_map, read_pips, read_tracks, read_weights
from locuslens.core.runtime.jobs import progress
from locuslens.core.workspace.loci import FORMAT, MANIFEST

_TRACK_MARGIN = 1_000_000


@dataclass(frozen=True)
class PanelFile:
    path: Path
    samples: Path | None = None
    population: str | None = None
    size: int | None = None


@dataclass(frozen=True)
class TraitFile:
    path: Path
    name: str
    build: Build | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    gene: str | None = None
    """Which to take from a file of several."""
    n: float | None = None
    cases: float | None = None
    type: TraitType | None = None
    ld: PanelFile | None = None
    more: Mapping[str, Any] = field(default_factory=dict)
    """Further keys of its entry in the manifest."""


@dataclass(frozen=True)
class LocusPlan:
    title: str
    traits: Sequence[TraitFile]
    region: Region | None = None
    """In the build of the first trait's file."""
    chain: Path | None = None
    tracks: Sequence[Path] = ()
    weights: Sequence[Path] = ()
    pips: Path | None = None
    genes: Path | None = None
    recombination: Path | None = None
    consequences: Path | None = None
    more: Mapping[str, Any] = field(default_factory=dict)
    """Further keys of the manifest."""

    def is_lifted(self, trait: TraitFile) -> bool:
        if self.chain is None:
            return False
        if None in builds_of(self.chain):
            raise Refusal(f"{self.chain.name} must be named after its two builds, as hg19ToHg38.over.chain.gz is.")
        if trait.build is None:
            raise Refusal(f"Give the genome build of {trait.name}, since that decides whether the chain file lifts it.")
        return trait.build == builds_of(self.chain)[0]

    @property
    def build(self) -> Build | None:
        """The one that all its traits end up in."""
        ends = {builds_of(self.chain)[1] if self.chain and self.is_lifted(t) else t.build: t.name for t in self.traits}
        if len(known := {build: name for build, name in ends.items() if build}) > 1:
            listed = " and ".join(f"{name} in {build}" for build, name in known.items())
            raise Refusal(f"The traits are in different builds: {listed}. Add a chain file from one to the other.")
        return next(iter(known), None)

    def region_of(self, trait: TraitFile) -> Region | None:
        if not self.region or not self.chain or self.is_lifted(trait) == self.is_lifted(self.traits[0]):
            return self.region
        return (region_before if self.is_lifted(trait) else region_lifted)(self.region, self.chain)


def write_locus(plan: LocusPlan, folder: Path) -> None:
    manifest: dict[str, Any] = {"format": FORMAT, "title": plan.title[:200], "build": plan.build, **plan.more}
    entries, loci = zip(*(_write_trait(plan, at, folder) for at in range(len(plan.traits))), strict=True)
    for number, panel in enumerate(dict.fromkeys(trait.ld for trait in plan.traits if trait.ld), 1):
        users = [at for at, trait in enumerate(plan.traits) if trait.ld == panel]
        near = pd.concat(loci[at].variants for at in users)
        with naming_builds(loci[users[0]], panel.path):
            people, chain = (
                People.read(panel.samples, panel.population),
                panel_chain(panel.path, plan.chain, plan.build),
            )
            loaded = read_panel(panel.path, near, size=panel.size, people=people, chain=chain)
        written = None if loaded.variants is None else write_panel(loaded, folder / f"panel{number}")
        for at in users:
            progress(f"Aligning {plan.traits[at].name}")
            joined = aligned(loci[at], loaded, _whole_file(plan, at) if written is None else None, ask=True)
            ld, manifest["build"] = joined.ld, manifest["build"] or joined.build
            assert ld is not None
            own = written or write_panel(Panel(panel.path, ld, None), folder / f"panel{number}-{at + 1}")
            entries[at].update({"ld": own.name} | ({"panel_size": panel.size} if panel.size else {}))
            if loaded.findings:  # of the people who were chosen, which the saved panel no longer shows
                entries[at]["panel_notes"] = [finding.message for finding in loaded.findings]
    if plan.pips:
        read_pips(plan.pips, loci[0]).rename_axis("variant_id").rename("pip").to_csv(folder / "pips.tsv", sep="\t")
        entries[0]["pips"] = "pips.tsv"
    if plan.consequences:
        _write_consequences(plan.consequences, loci, entries, folder)
    manifest["traits"] = {f"trait{at}": entry for at, entry in enumerate(entries, 1)}
    manifest |= _write_tracks(plan, loci[0], folder)
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")


def _write_trait(plan: LocusPlan, at: int, folder: Path) -> tuple[dict[str, Any], Locus]:
    trait, region = plan.traits[at], plan.region_of(plan.traits[at])
    progress(f"Reading {trait.name}")
    source = Source.open(trait.path, columns=trait.columns)
    chosen = source.select(region, trait.gene, MAX_VARIANTS)
    with reading(trait.path):
        interpret(chosen.text, source.titles)  # so that a bad value is refused under its own line number
    file = folder / f"trait{at + 1}.tsv.gz"
    about = {"effect_allele": astuple(source.effect_allele), "remarks": source.remarks}
    with gzip.open(file, "wt", compresslevel=1, encoding="utf-8", newline="") as text:
        text.write(f"{OWN_LINE}{json.dumps(about)}\n")
        chosen.text.rename(columns=usual_name).to_csv(text, sep="\t", index=False)
    given: dict[str, Any] = {
        "n": trait.n or (None if "n" in chosen.text or "controls" in chosen.text else source.metadata.n),
        "cases": trait.cases,
        "type": trait.type or ("binary" if source.metadata.is_binary else None),
    }
    chain = plan.chain if plan.is_lifted(trait) else None
    try:
        locus = load_locus(file, chain=chain, build=trait.build, **given)
    except Refusal as refusal:
        raise Refusal(str(refusal).replace(str(file), str(trait.path)).replace(f"trait{at + 1}", trait.name)) from None
    entry = {"name": trait.name[:200], "file": file.name, "gene": chosen.gene} | given
    if locus.trait.case_fraction:
        entry["type"] = "binary"
    if chain:
        entry["chain"] = Path(shutil.copyfile(chain, folder / f"lift-{chain.name}")).name
    return {key: value for key, value in (entry | dict(trait.more)).items() if value is not None}, replace(
        locus, trait=replace(locus.trait, name=trait.name)
    )


def _write_consequences(path: Path, loci: Sequence[Locus], entries: Sequence[dict[str, Any]], folder: Path) -> None:
    """The first trait must have some of its variants. Another that has none does without."""
    with_predictions(loci[0], path)
    kept = folder / "consequences.txt"
    kept.write_text(lines_within(path, loci[0].region.widened(_TRACK_MARGIN)), encoding="utf-8")
    for locus, entry in zip(loci, entries, strict=True):
        with suppress(Refusal):
            with_predictions(locus, kept)
            entry["consequences"] = kept.name


def _whole_file(plan: LocusPlan, at: int) -> SummaryStatistics:
    """A matrix without ids, of LD or of annotations, follows the rows of the original file."""
    trait = plan.traits[at]
    return read_sumstats(trait.path, region=plan.region_of(trait), gene=trait.gene, columns=trait.columns)


def _write_tracks(plan: LocusPlan, locus: Locus, folder: Path) -> dict[str, Any]:
    around, annotations = locus.region.widened(_TRACK_MARGIN), dict[str, Any]()
    keys: dict[str, Any] = {"annotations": annotations}

    def write(table: pd.DataFrame, name: str, **options: Any) -> str:
        table.to_csv(folder / name, sep="\t", index=False, **options)
        return name

    def near(table: pd.DataFrame, start: str, end: str) -> pd.DataFrame:
        here = table[table["chromosome"] == around.chromosome]
        return here[(here[end] >= around.start) & (here[start] <= around.end)]

    for path in plan.tracks:
        tracks = read_tracks(path, partial(_whole_file, plan, 0))
        if not (here := {track.label: rows for track in tracks if len(rows := near(track.table, "start", "end"))}):
            raise Refusal(f"{stem(path)} has no interval within 1 Mb of {locus.region}.")
        for label, intervals in here.items():
            key = f"track{len(annotations) + 1}"
            file = write(intervals.assign(start=intervals["start"] - 1), f"{key}.bed", header=False)
            annotations[key] = {"kind": "track", "name": label, "file": file}
    for weights in map(read_weights, plan.weights):
        key = f"weights{len(annotations) + 1}"
        own = locus.variants[["id", "chromosome", "position"]].assign(weight=weights.given(locus)).dropna()
        annotations[key] = {"kind": "weights", "name": weights.label, "file": write(own, f"{key}.tsv")}
    if plan.genes:
        keys["genes"] = write(read_features(plan.genes, around), "genes.gff.gz", header=False, quoting=csv.QUOTE_NONE)
    if plan.recombination:
        if (genetic_map := near(read_genetic_map(plan.recombination), "position", "position")).empty:
            raise Refusal(f"{plan.recombination}: it has no position within 1 Mb of {locus.region}.")
        keys["recombination"] = write(genetic_map, "recombination.tsv")
    return keys
