"""Where things are in the GWAS Catalog, the eQTL Catalogue, the 1000 Genomes Project and Ensembl."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from locuslens.core.data.findings import Refusal
from locuslens.core.data.region import Region, chromosome_name
from locuslens.core.io.files import open_text, reading
from locuslens.core.workspace.folder import Workspace
from locuslens.core.workspace.references import keep_sequence
from locuslens.core.workspace.sources import regulation
from locuslens.core.workspace.sources.published import catalogue
from locuslens.core.workspace.sources.web import Absent, Remote, address

_HIGH_COVERAGE = "data_collections/1000G_2504_high_coverage/working/20220422_3202_phased_SNV_INDEL_SV"


@dataclass(frozen=True)
class CatalogStudy:
    name: str
    accession: str
    cases: int
    controls: int
    caveat: str = ""

    def find(self) -> Remote:
        """The Catalog's list gives its file's name. Where a study has both layouts, the new one is indexed."""
        listing = Remote.find(address("LOCUSLENS_GWAS_CATALOG", "harmonised_list.txt")).download()
        with reading(listing), open_text(listing) as text:
            paths = re.findall(rf"GCST\d+-GCST\d+/{self.accession}/harmonised/[\w.-]+\.h\.tsv\.gz(?=\s|$)", text.read())
        if not paths:
            raise Refusal(f"The GWAS Catalog lists no harmonised file for {self.accession} ({self.name}).")
        return Remote.find(address("LOCUSLENS_GWAS_CATALOG", min(paths, key=len)))


@dataclass(frozen=True)
class EqtlSet:
    key: str
    study: str
    name: str
    cells: str
    n: int

    @property
    def label(self) -> str:
        return f"{self.cells} ({self.name})"

    def find(self) -> Remote:
        return Remote.find(address("LOCUSLENS_EQTL_CATALOGUE", f"{self.study}/{self.key}/{self.key}.all.tsv.gz"))


def studies() -> dict[str, CatalogStudy]:
    return {key: CatalogStudy(**entry) for key, entry in _listed()["diseases"].items()}


def eqtl_sets() -> dict[str, EqtlSet]:
    return {key: EqtlSet(key, **entry) for key, entry in _listed()["eqtls"].items()}


def populations() -> dict[str, str]:
    return dict(_listed()["populations"])


def find_genotypes(chromosome: str) -> Remote:
    """In GRCh38. The file includes relatives, whom the list of samples leaves out."""
    if not re.fullmatch(r"[1-9]|1\d|2[0-2]|X", chromosome):
        raise Refusal(f"The 1000 Genomes panel covers chromosomes 1 to 22 and X, not {chromosome}.")
    name = f"1kGP_high_coverage_Illumina.chr{chromosome}.filtered.SNV_INDEL_SV_phased_panel"
    name += ".v2.vcf.gz" if chromosome == "X" else ".vcf.gz"
    return Remote.find(address("LOCUSLENS_1000_GENOMES", f"{_HIGH_COVERAGE}/{name}"))


def find_samples() -> Remote:
    return Remote.find(
        address("LOCUSLENS_1000_GENOMES", "release/20130502/integrated_call_samples_v3.20130502.ALL.panel")
    )


def find_variant(name: str) -> Region | None:
    if not re.fullmatch(r"(?i)rs\d+", name):
        return None
    with suppress(Absent):
        for place in _ensembl(f"variation/human/{name.lower()}").get("mappings", []):
            if re.fullmatch(r"\d+|X", chromosome := chromosome_name(str(place.get("seq_region_name")))):
                return Region(chromosome, int(place["start"]), int(place["start"]))
    return None


def gene_symbol(gene: str) -> str:
    """The eQTL Catalogue names genes by their Ensembl ids."""
    return str(_ensembl(f"lookup/id/{gene}").get("display_name") or gene) if re.fullmatch(r"ENSG\d+", gene) else gene


def fetch_sequences(workspace: Workspace, transcripts: Iterable[str]) -> None:
    """Coding sequences, by Ensembl's names for their transcripts. It is told nothing of any variant."""
    for name in transcripts:
        if not re.fullmatch(r"ENST\d+", name):
            raise Refusal(f"{name!r} is not one of Ensembl's transcripts.")
        sequence = str(_ensembl(f"sequence/id/{name}", "type=cds&").get("seq"))
        if not re.fullmatch("[ACGTN]+", sequence):
            raise Refusal(f"Ensembl gave no coding sequence for {name}.")
        keep_sequence(workspace, name, sequence)


def check() -> Iterator[tuple[str, Refusal | None]]:
    """Whether each service still has what LocusLens expects of it, where it expects it."""

    def indexed(find: Callable[[], Remote]) -> Callable[[], object]:
        return lambda: Remote.find(f"{find().url}.tbi")

    def variant() -> None:
        if find_variant("rs34536443") != Region("19", 10_352_442, 10_352_442):
            raise Refusal("It does not place rs34536443 where GRCh38 has it.")

    originals = {one for locus in catalogue().values() for one in locus.originals.values()}
    questions: dict[str, Callable[[], object]] = {
        "Published loci": lambda: [Remote.find(one.remote.url) for one in originals],
        "Peaks and enhancer links": lambda: [Remote.find(one.remote.url) for one in regulation.originals().values()],
        **{f"GWAS Catalog, {study.name}": study.find for study in studies().values()},
        **{f"eQTL Catalogue, {one.label}": indexed(one.find) for one in eqtl_sets().values()},
        "1000 Genomes, genotypes": indexed(lambda: find_genotypes("19")),
        "1000 Genomes, samples": find_samples,
        "Ensembl": variant,
    }
    for name, ask in questions.items():
        try:
            ask()
        except Refusal as refusal:
            yield name, refusal
        else:
            yield name, None


def _ensembl(path: str, query: str = "") -> dict[str, Any]:
    url = address("LOCUSLENS_ENSEMBL", f"{path}?{query}content-type=application/json")
    try:
        return dict(json.loads(Remote(url, None).read()))
    except Refusal:
        raise
    except ValueError, TypeError:
        raise Refusal(f"{url} did not answer in JSON.") from None


@cache
def _listed() -> Any:
    return yaml.safe_load((files("locuslens.data_samples") / "services.yaml").read_text(encoding="utf-8"))
