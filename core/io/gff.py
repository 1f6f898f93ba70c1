"""Gene models from GTF and GFF3."""

import re
from functools import cache, reduce
from operator import itemgetter
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd

from locuslens.core.data.arrays import merged
from locuslens.core.data.findings import Refusal
from locuslens.core.data.genes import Gene, Transcript
from locuslens.core.data.region import Region, chromosome_name
from locuslens.core.io.cells import positions
from locuslens.core.io.files import open_text, reading

_COLUMNS = ["chromosome", "source", "kind", "start", "end", "score", "strand", "phase", "attributes"]
_LONGEST_GENE = 2_500_000


def read_features(path: Path, region: Region) -> pd.DataFrame:
    """The lines of every gene that could reach into the region."""
    lines, has_lines, name_of = {}, False, cache(chromosome_name)
    with reading(path), open_text(path) as text:
        for at, line in enumerate(text, 1):
            if "\t" not in line or line[0] == "#":
                continue
            if len(fields := line.rstrip("\n").split("\t", 8)) < 9:
                raise Refusal(f"line {at} does not have the nine fields of GTF or GFF3, parted by tabs.")
            has_lines = True
            if name_of(fields[0]) == region.chromosome:
                lines[at] = fields
        if not has_lines:
            raise Refusal("it holds no lines of GTF or GFF3.")
        rows = pd.DataFrame(list(lines.values()), list(lines), _COLUMNS, dtype=str)
        rows = rows.assign(start=positions(rows["start"], "the start"), end=positions(rows["end"], "the end"))
        rows = rows[(rows["end"] >= region.start - _LONGEST_GENE) & (rows["start"] <= region.end + _LONGEST_GENE)]
        features = rows.astype({"start": np.int64, "end": np.int64})
        if not (features["kind"] == "exon").any():
            raise Refusal(f"it has no exon near {region}.")
    return features


def read_genes(path: str | Path, region: Region) -> tuple[Gene, ...]:
    features = read_features(Path(path), region)

    def attribute(*names: str) -> pd.Series[str]:
        """The first of these that a line has, whether written `name "value"` or `name=value`."""
        found = [
            features["attributes"].str.extract(rf'(?:^|;)\s*{name}[ =]"?([^";,]+)', expand=False) for name in names
        ]
        return reduce(lambda first, second: first.fillna(second), found)

    # In GFF3 an exon names only its transcript, which names its gene.
    own, parent = attribute("ID"), attribute("Parent")
    named = pd.DataFrame({"parent": parent, "name": attribute("gene_name", "Name", "ID")}).set_axis(pd.Index(own))
    named = named[named.index.notna() & ~named.index.duplicated()]
    owner = parent.map(named["parent"]).astype(str).fillna(parent)
    inherited = owner.map(named["name"]).astype(str)
    features = features.assign(
        gene=attribute("gene_name", "gene").fillna(inherited).fillna(attribute("gene_id")),
        gene_id=attribute("gene_id").fillna(owner).fillna(""),
        transcript=attribute("transcript_id", "Parent").fillna(""),
    )
    features["is_mane"] = features["transcript"].isin(
        pd.concat([own, features["transcript"]])[np.tile(features["attributes"].str.contains("MANE[_ ]Select"), 2)]
    )
    genes = []
    # GTF lists the stop codon apart from the coding sequence.
    parts = features[features["kind"].isin(["exon", "CDS", "stop_codon"])]
    for (name, strand), lines in parts.groupby(["gene", "strand"]):
        spans, is_exon = lines[["start", "end"]].to_numpy(), (lines["kind"] == "exon").to_numpy()
        if is_exon.any():
            forms = _transcripts(lines, is_forward=strand != "-")
            starts = np.unique([form.exons.max() if strand == "-" else form.exons.min() for form in forms])
            exons, stretches = spans[is_exon], (merged(spans[is_exon]), merged(spans[~is_exon]))
            ends = int(exons.min()), int(exons.max())
            ensembl = re.search(r"ENSG\d+", lines["gene_id"].iloc[0])
            identity = unquote(str(name)), str(strand)
            genes.append(Gene(*identity, *ends, starts, *stretches, forms[0], ensembl[0] if ensembl else ""))
    return tuple(sorted(genes, key=lambda gene: gene.start))


def _transcripts(lines: pd.DataFrame, *, is_forward: bool) -> list[Transcript]:
    """Those of one gene: MANE Select first, then by the length of the coding sequence."""
    names, kinds, phases, is_mane = (lines[name].to_numpy() for name in ("transcript", "kind", "phase", "is_mane"))
    spans, ranked = lines[["start", "end"]].to_numpy(), []
    for name in dict.fromkeys(names[kinds == "exon"]):
        is_own = names == name
        exons, coding = merged(spans[is_own & (kinds == "exon")]), merged(spans[is_own & (kinds != "exon")])
        if len(rows := np.flatnonzero(is_own & (kinds == "CDS"))):
            # A coding sequence whose start is unknown may begin inside a codon.
            phase = phases[rows[spans[rows, 0].argmin() if is_forward else spans[rows, 0].argmax()]]
            coding[(0, 0) if is_forward else (-1, 1)] += {"1": 1, "2": 2}.get(phase, 0) * (1 if is_forward else -1)
        ensembl = re.search(r"ENST\d+", name)
        form = Transcript(name or str(lines["gene"].iloc[0]), is_forward, exons, coding, ensembl[0] if ensembl else "")
        ranked.append(((is_mane[is_own].any(), np.diff(coding).sum(), np.diff(exons).sum()), form))
    return [form for _, form in sorted(ranked, key=itemgetter(0), reverse=True)]
