"""Mending what earlier releases stored. Each step can tell whether it is needed, so it runs whenever a locus opens."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from locuslens.core.io.files import replacing
from locuslens.core.io.plink import read_bim, write_bim


def migrate(folder: Path, manifest: dict[str, Any]) -> None:
    with suppress(OSError):  # a folder that is read-only still opens, with a warning about its frequencies
        if any(str(source.get("address")).endswith(".rds") for source in manifest.get("sources", [])):
            _unswap_alleles(folder / "panel1.bim")


def _unswap_alleles(bim: Path) -> None:
    """0.1.0 took the published panels' ids for chr_pos_REF_ALT. They are chr_pos_ALT_REF, and ALT is counted."""
    with bim.open(encoding="utf-8") as lines:
        first = lines.readline().split()
    if len(first) == 6 and first[1].endswith(f"_{first[5]}_{first[4]}"):
        variants = read_bim(bim)
        with replacing(bim) as mended:
            write_bim(
                variants.assign(effect_allele=variants["other_allele"], other_allele=variants["effect_allele"]), mended
            )
