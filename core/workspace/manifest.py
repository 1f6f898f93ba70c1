"""What each key of a locus's `locus.json` may hold."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from locuslens.core.data.findings import Refusal
from locuslens.core.data.region import Build
from locuslens.core.data.trait import TraitType


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class _Trait(_Part):
    name: str
    file: str | None = None
    ld: str | None = None
    chain: str | None = None
    pips: str = ""
    phenotype: str | None = None
    consequences: str | None = None
    n: float | None = None
    cases: float | None = None
    sd: float | None = None
    panel_size: int | None = None
    type: TraitType | None = None
    gene: str | None = None
    cells: str | None = None
    in_sample: bool = False
    simulated: bool = False
    causal: list[str] = []
    panel_notes: list[str] = []
    cohorts: list[_Trait] = []


class _Annotation(_Part):
    kind: Literal["track", "weights"]
    name: str
    file: str


class _Manifest(_Part):
    title: str
    traits: dict[str, _Trait]
    build: Build | None = None
    story: str = ""
    credit: str = ""
    genes: str | None = None
    recombination: str = ""
    annotations: dict[str, _Annotation] = {}


def check_manifest(manifest: dict[str, Any]) -> None:
    try:
        _Manifest.model_validate(manifest)
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(f"this is not a locus manifest ({'.'.join(map(str, first['loc']))}: {first['msg']}).") from None
