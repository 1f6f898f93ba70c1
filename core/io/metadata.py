"""What a file says of itself outside its table: in the lines above it, or in GWAS-SSF's companion yaml."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from locuslens.core.data.findings import Refusal
from locuslens.core.data.region import Build, build_named_in
from locuslens.core.io.files import open_text, reading

OWN_LINE = "##locuslens="
"""Starts the line on which a saved trait keeps what was known of its original's header."""
_ABOUT_THE_BUILD = re.compile(r"(?i)\W*(reference|contig|(genome|assembly|build|positions?)\w*)\b")


@dataclass(frozen=True)
class Metadata:
    build: Build | None = None
    n: float | None = None
    is_binary: bool = False
    cases: float | None = None
    is_zero_based: bool = False
    effect_allele: list[str] | None = None
    """The fields of an `EffectAllele`."""
    remarks: list[list[str]] | None = None
    """The code, severity and words of each finding about the header."""


def read_metadata(statistics: Path, preamble: list[str]) -> Metadata:
    if (path := Path(f"{statistics}-meta.yaml")).is_file():
        return _from_yaml(path)
    if preamble and preamble[0].startswith(OWN_LINE):
        try:
            return Metadata(**json.loads(preamble[0].removeprefix(OWN_LINE)))
        except ValueError, TypeError:
            raise Refusal(f"{statistics}: its first line is damaged.") from None
    sample = next((line for line in preamble if line.startswith("##SAMPLE=")), "")  # GWAS-VCF's
    totals = {kind: float(number) for kind, number in re.findall(r"Total(Cases|Controls)=(\d+)", sample)}
    build = build_named_in(" ".join(filter(_ABOUT_THE_BUILD.match, preamble)))
    is_binary = "StudyType=CaseControl" in sample
    has_size = len(totals) == 2 or not is_binary
    return Metadata(build, has_size * sum(totals.values()) or None, is_binary, totals.get("Cases"))


def _from_yaml(path: Path) -> Metadata:
    with reading(path), open_text(path) as text:
        try:
            said = yaml.safe_load(text)
            samples = said.get("samples") or []

            def total(key: str) -> float:
                return sum(float(sample.get(key) or 0) for sample in samples)

            return Metadata(
                build_named_in(str(said.get("genome_assembly"))),
                total("sample_size") or total("case_count") + total("control_count") or None,
                any(sample.get("case_control_study") for sample in samples),
                total("case_count") or None,
                str(said.get("coordinate_system")).startswith("0"),
            )
        except yaml.YAMLError, AttributeError, TypeError, ValueError:
            raise Refusal("this is not GWAS-SSF metadata.") from None
