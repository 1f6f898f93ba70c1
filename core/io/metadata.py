"""What a GWAS-SSF file's companion yaml says about it."""

from dataclasses import dataclass
from pathlib import Path

import yaml

from locuslens.core.data.findings import Refusal
from locuslens.core.data.region import Build, build_named_in
from locuslens.core.io.files import open_text, reading


@dataclass(frozen=True)
class Metadata:
    build: Build | None = None
    n: float | None = None
    is_binary: bool = False


def read_metadata(statistics: Path) -> Metadata:
    path = Path(f"{statistics}-meta.yaml")
    if not path.is_file():
        return Metadata()
    with reading(path), open_text(path) as text:
        try:
            said = yaml.safe_load(text)
            samples = said.get("samples") or []
            return Metadata(
                build_named_in(str(said.get("genome_assembly"))),
                sum(float(sample.get("sample_size") or 0) for sample in samples) or None,
                any(sample.get("case_control_study") for sample in samples),
            )
        except (yaml.YAMLError, AttributeError, TypeError, ValueError):
            raise Refusal("this is not GWAS-SSF metadata.") from None
