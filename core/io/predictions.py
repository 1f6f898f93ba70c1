"""What VEP or SnpEff says that variants do to proteins: VEP's tables, and VCFs with a CSQ or ANN field."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from locuslens.core.annotation.protein import trimmed
from locuslens.core.data.findings import Finding, Refusal
from locuslens.core.data.genes import Change, Gene
from locuslens.core.data.locus import Locus
from locuslens.core.data.region import Region, chromosome_name
from locuslens.core.io.files import GENOTYPE_RATIO, open_text, reading
from locuslens.core.io.table import column_key
from locuslens.core.runtime.jobs import progress

Prediction = dict[str, str]
"""For one allele and one transcript, under VEP's names for the fields."""

_TERMS = {
    "frameshift": "frameshift",
    "stop_gained": "stop_gained",
    "splice_acceptor_variant|splice_donor_variant": "splice_site",
    "start_lost": "start_lost",
    "stop_lost": "stop_lost",
    "inframe_|protein_altering": "inframe_indel",
    "missense": "missense",
    "synonymous|_retained": "synonymous",
}
"""Patterns of the Sequence Ontology's terms, the most severe first."""
_VEP_NAMES = {
    column_key(name): name
    for name in (
        *("Location", "Allele", "Feature", "Consequence", "Protein_position", "Amino_acids", "Existing_variation"),
        *("Extra", "SYMBOL", "MANE", "MANE_SELECT", "CANONICAL", "HGVSp"),
    )
}
_SNPEFF_NAMES = {"Annotation": "Consequence", "Gene_Name": "SYMBOL", "Feature_ID": "Feature", "HGVS.p": "HGVSp"}
_AMINO_ACIDS = dict(
    zip(
        re.findall("...", "AlaArgAsnAspCysGlnGluGlyHisIleLeuLysMetPheProSerThrTrpTyrValSecTer"),
        "ARNDCQEGHILKMFPSTWYVU*",
        strict=True,
    )
)


def with_predictions(locus: Locus, path: Path) -> Locus:
    """The file must be in the build that the locus is in now."""
    found = defaultdict[int, list[Prediction]](list)
    with reading(path), open_text(path, GENOTYPE_RATIO) as lines:
        for row, prediction in _Matcher(locus).predictions(lines):
            found[row].append(prediction)
        if not found:
            raise Refusal(f"none of its variants, by position and allele, is in {locus.trait.label}. Check the build.")
    genes = {
        name.split(".")[0]: gene
        for gene in locus.genes(locus.region) or ()
        for name in (gene.transcript.name, gene.transcript.ensembl)
        if name
    }
    changes = {locus.ids[row]: change for row, own in found.items() if (change := _chosen(own, genes))}
    names = {locus.ids[row]: " ".join(one.get("Existing_variation", "") for one in own) for row, own in found.items()}
    rsids = {name: rsid[0] for name, text in names.items() if (rsid := re.search(r"\brs\d+", text))}
    message = f"{path.name} has consequences for {len(found):,} of the {len(locus):,} variants of {locus.trait.name}."
    findings = (*locus.findings, Finding("consequences_matched", "note", message))
    return replace(locus, predictions=changes, other_rsids=rsids | dict(locus.other_rsids), findings=findings)


def lines_within(path: Path, region: Region) -> str:
    """The header and the region's lines, without any genotypes."""
    kept, is_vcf = [], False
    with reading(path), open_text(path, GENOTYPE_RATIO) as lines:
        for line in lines:
            is_vcf |= line.startswith("#CHROM")
            place = re.match(r"([^\t]+)\t(\d+)\t", line) if is_vcf else re.search(r"\t([\w.]+):(\d+)[-\t]", line)
            if place is None or (
                chromosome_name(place[1]) == region.chromosome and region.start <= int(place[2]) <= region.end
            ):
                kept.append("\t".join(line.rstrip("\n").split("\t")[: 8 if is_vcf else None]) + "\n")
    return "".join(kept)


class _Matcher:
    """Ties the lines of a file to the rows of a locus."""

    def __init__(self, locus: Locus) -> None:
        self.chromosome, self.sites = locus.region.chromosome, defaultdict[int, list[tuple[int, str, str]]](list)
        columns = locus.position, locus.variants["effect_allele"], locus.variants["other_allele"]
        for row, (position, effect, other) in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
            self.sites[position].append((row, effect, other))

    def predictions(self, lines: Iterable[str]) -> Iterator[tuple[int, Prediction]]:
        formats, titles = dict[str, list[str]](), list[str]()
        for number, line in enumerate(lines, 1):
            if found := re.match(r'##INFO=<ID=(\w+),.*?(Allele ?\|[^"\']*)', line):
                names = map(str.strip, found[2].split("|"))
                formats[found[1]] = [_SNPEFF_NAMES.get(name, name) for name in names]
            elif line.startswith(("##", '"##')) or not line.strip():
                continue
            elif not titles:
                titles = [_VEP_NAMES.get(column_key(title), title) for title in line.split("\t")]
                if not (formats and titles[0] == "#CHROM") and not {"Location", "Allele", "Consequence"} <= {*titles}:
                    raise Refusal(
                        "this is not VEP's table, parted by tabs, nor a VCF with VEP's CSQ or SnpEff's ANN field."
                    )
            else:
                progress("Reading consequences")
                cells = line.rstrip("\n").split("\t", 8 if formats else -1)
                try:
                    yield from self._of_vcf(cells, formats) if formats else self._of_table(titles, cells)
                except ValueError, KeyError:
                    raise Refusal(f"line {number} lacks some of the columns, or has no position.") from None

    def _of_table(self, titles: list[str], cells: list[str]) -> Iterator[tuple[int, Prediction]]:
        cells = [cell.strip('" ') for cell in cells]
        fields = {title: cell for title, cell in zip(titles, cells, strict=False) if cell != "-" or title == "Allele"}
        chromosome, span = fields["Location"].rsplit(":", 1)
        if chromosome_name(chromosome) != self.chromosome:
            return
        start, allele = int(span.split("-")[0]), fields["Allele"]
        fields |= dict(re.findall("([^;=]+)=([^;]*)", fields.get("Extra", "")))
        # VEP leaves out the base before an indel. It lists an insertion at that base, and a deletion at the next.
        for row, *alleles in self.sites.get(start - (allele == "-"), []):
            is_indel = len(alleles[0]) != len(alleles[1])
            bare = [part or "-" for part in trimmed(*alleles)[1:]] if is_indel else alleles
            is_whole = not is_indel or allele != "-" or len("".join(bare)) - 2 == int(span.split("-")[-1]) - start
            if allele in bare and is_whole:
                yield row, fields | {"Allele": alleles[bare.index(allele)]}

    def _of_vcf(self, cells: list[str], formats: dict[str, list[str]]) -> Iterator[tuple[int, Prediction]]:
        chromosome, position, name, ref, alts, _, _, info = cells[:8]
        for row, *alleles in (
            self.sites.get(int(position), []) if chromosome_name(chromosome) == self.chromosome else ()
        ):
            for alt in (alt for alt in alts.split(",") if {ref, alt} == {*alleles}):
                # SnpEff writes the allele as the VCF does. VEP leaves out the base before an indel.
                spellings = (alt, alt[1:] or "-") if len(ref) != len(alt) else (alt,)
                for key, values in re.findall("([^;=]+)=([^;]*)", info):
                    for value in values.split(",") if key in formats else ():
                        fields = dict(zip(formats[key], value.split("|"), strict=False))
                        if "," not in alts or fields["Allele"] == spellings[-("Gene_ID" not in fields)]:
                            names = f"{name} {fields.get('Existing_variation', '')}"
                            yield row, fields | {"Allele": alt, "Existing_variation": names}


def _chosen(predictions: list[Prediction], genes: dict[str, Gene]) -> Change | None:
    """The most severe on our own transcripts or, failing those, on MANE's, the canonical ones, or any."""

    def gene_of(one: Prediction) -> Gene | None:
        return genes.get(one.get("Feature", "").split(".")[0])

    def standing(one: Prediction) -> tuple[bool, bool, bool]:
        return bool(gene_of(one)), bool(one.get("MANE_SELECT") or one.get("MANE")), one.get("CANONICAL") == "YES"

    # A neighbouring gene's transcript must not speak for the gene that the variant is in.
    within = [
        one for one in predictions if not re.fullmatch("(up|down)stream_gene_variant", one.get("Consequence", ""))
    ]
    best = max(map(standing, within), default=None)
    for pattern, kind in _TERMS.items():
        for one in within:
            if standing(one) == best and re.search(pattern, one.get("Consequence", "")):
                gene, (codon, label) = gene_of(one), _protein_change(one, kind)
                name = gene.name if gene else one.get("SYMBOL", "")
                return Change(name, kind, codon, label, "" if kind == "synonymous" else one["Allele"])
    return None


def _protein_change(prediction: Prediction, kind: str) -> tuple[int | None, str | None]:
    """From VEP's position and amino acids, or else from HGVS such as p.Thr300Ala."""
    if (number := re.match(r"\d+", prediction.get("Protein_position", ""))) and prediction.get("Amino_acids"):
        was, *_, now = prediction["Amino_acids"].split("/") * 2
        ending = {"frameshift": "fs", "inframe_indel": "ins" if len(now.strip("-")) > len(was.strip("-")) else "del"}
        return int(number[0]), f"{was[0].strip('-') if kind in ending else was}{number[0]}{ending.get(kind, now)}"
    hgvs = unquote(prediction.get("HGVSp", "")).partition("p.")[2].strip("()")
    hgvs = re.sub("|".join(_AMINO_ACIDS), lambda name: _AMINO_ACIDS[name[0]], hgvs)
    if not (parts := re.fullmatch(r"(\D+)(\d+)(.*)", hgvs)):
        return None, None
    return int(parts[2]), parts[1] + parts[2] + {"frameshift": "fs", "synonymous": parts[1]}.get(kind, parts[3])
