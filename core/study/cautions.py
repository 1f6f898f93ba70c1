"""What a reader should know before taking a study's counts at their word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from locuslens.core.data.findings import Finding, Refusal
from locuslens.core.io.panel import main_file
from locuslens.core.io.source import Source
from locuslens.core.study.folder import PLAN, Study
from locuslens.core.study.loading import pair_name
from locuslens.core.study.records import LocusResult


def cautions_of(study: Study, loci: Sequence[LocusResult]) -> list[Finding]:
    return [
        Finding("study", "warning", text) for part in (_of_files, _of_loci, _of_pairs) for text in part(study, loci)
    ]


def _of_files(study: Study, loci: Sequence[LocusResult]) -> Iterator[str]:
    analysed, scanned = [locus for locus in loci if locus.lead], (study.folder / PLAN).stat().st_mtime_ns
    panels = {main_file(study.plan.panel(locus.site.region.chromosome)) for locus in analysed}
    if any(not panel.exists() or panel.stat().st_mtime_ns > scanned for panel in panels):
        yield "The panel has changed or moved since this scan began, so a locus may not open as it is listed here."
    compared = {pair.cells for locus in analysed for pair in locus.coloc}
    for path in study.plan.qtls if analysed and study.is_finished else ():
        with suppress(Refusal):
            if (name := Source.open(path).name) not in compared:
                yield f"{name} has no variant in any locus. Check that it is in the build of the first file."


def _of_loci(_: Study, loci: Sequence[LocusResult]) -> Iterator[str]:
    warned: dict[str, dict[str, Finding]] = defaultdict(dict)
    for locus in loci:
        for finding in locus.findings:
            if finding.severity == "warning":
                warned[finding.code][locus.site.gene or str(locus.site.region)] = finding
    for places in sorted(warned.values(), key=len, reverse=True):
        place, finding = next(iter(places.items()))
        yield f"At {len(places):,} of {len(loci):,} loci, such as {place}: {finding}"


def _of_pairs(_: Study, loci: Sequence[LocusResult]) -> Iterator[str]:
    pairs = [pair for locus in loci for pair in locus.coloc]
    if lost := [pair for pair in pairs if pair.h4 is None and pair.jlim_p is None]:
        name, why = pair_name(lost[0].gene, lost[0].cells), lost[0].reasons[0]
        example = why if why.startswith(name) else f"{name}: {why}"
        yield f"{len(lost):,} of {len(pairs):,} pairs could not be compared, such as {example}"
