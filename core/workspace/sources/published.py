"""The published loci of the catalogue: fetched or copied, checked, and installed into the workspace."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from locuslens.core.data.findings import Refusal, look_up
from locuslens.core.data.genes import find_gene
from locuslens.core.data.places import coordinates
from locuslens.core.data.region import Region
from locuslens.core.io.files import reading
from locuslens.core.runtime.jobs import stage
from locuslens.core.workspace.folder import PUBLISHED, Workspace, scratch_folder
from locuslens.core.workspace.saving import LocusPlan, PanelFile, TraitFile, write_locus
from locuslens.core.workspace.search import mentions
from locuslens.core.workspace.sources.forms import FORMS
from locuslens.core.workspace.sources.web import Remote, address, checksum


@dataclass(frozen=True)
class Original:
    name: str
    address: str
    sha256: str
    bytes: int
    licence: str

    @property
    def remote(self) -> Remote:
        return Remote(address("LOCUSLENS_PUBLISHED", self.address), self.bytes, self.sha256)

    def copy_from(self, folder: Path) -> Path:
        """From anywhere under the folder, whatever it is called there."""
        with reading(folder):
            alike = (path for path in folder.rglob("*") if path.is_file() and path.stat().st_size == self.bytes)
            found = next((path for path in alike if checksum(path) == self.sha256), None)
            if found is None:
                raise Refusal(f"no file under it is {self.name}, with the checksum that it was published with.")
        return found


@dataclass(frozen=True)
class Published:
    key: str
    entry: dict[str, Any]
    originals: dict[str, Original]
    citation: str

    @property
    def story(self) -> str:
        return str(self.entry["story"])

    @property
    def diseases(self) -> list[str]:
        return [trait["name"] for trait in self.entry["traits"] if trait["type"] == "binary"]

    def might_hold(self, text: str) -> bool:
        """Before it is installed, it is known only by its words and by its gene, whose name it has."""
        with suppress(Refusal):
            own, region = find_gene(self.key, "GRCh38"), coordinates(text) or find_gene(text, "GRCh38")
            if own and region:
                return own.widened(100_000).overlaps(region)
        return mentions(text, self.key, self.story, *(trait["name"] for trait in self.entry["traits"]))

    def install(self, workspace: Workspace, folder: Path | None = None) -> None:
        """With a `folder`, the originals are taken from there, and the network is not touched."""
        with tempfile.TemporaryDirectory(dir=scratch_folder()) as scratch:

            def get(name: str) -> Path:
                original = self.originals[name]
                if folder is None:
                    return original.remote.download(original.sha256)
                return Path(shutil.copyfile(original.copy_from(folder), Path(scratch, name)))

            plan = self._plan({name: get(name) for name in self.originals}, Path(scratch))
            with workspace.new_locus(self.key, PUBLISHED + self.key) as (_, target):
                write_locus(plan, target)

    def _plan(self, paths: dict[str, Path], scratch: Path) -> LocusPlan:
        entry = self.entry

        def readable(part: dict[str, Any]) -> Path:
            return FORMS[part["form"]](paths[part["file"]], scratch) if "form" in part else paths[part["file"]]

        panel = entry.get("panel")
        ld = panel and PanelFile(readable(panel), paths.get(panel.get("samples")), panel.get("population"))
        traits = [
            TraitFile(
                readable(trait),
                trait["name"],
                trait.get("build", entry["build"]),
                trait.get("columns", {}),
                **{key: trait[key] for key in ("n", "cases", "type") if key in trait},
                ld=ld,
                more={key: trait[key] for key in ("sd", "gene", "cells") if key in trait},
            )
            for trait in entry["traits"]
        ]
        tracks = [
            Path(shutil.copyfile(paths[track["file"]], scratch / f"{track['name']}.bed"))
            for track in entry.get("tracks", [])
        ]
        sources = [
            {"address": one.remote.url, "sha256": one.sha256, "licence": one.licence} for one in self.originals.values()
        ]
        return LocusPlan(
            self.key,
            traits,
            Region.parse(entry["region"]) if "region" in entry else None,
            paths.get(entry.get("chain", "")),
            tracks,
            more={"story": self.story, "credit": self.citation, "sources": sources},
        )


@cache
def listing() -> Any:
    return yaml.safe_load((files("locuslens.data_samples") / "published.yaml").read_text(encoding="utf-8"))


@cache
def catalogue() -> dict[str, Published]:
    listed = listing()

    def published(key: str, entry: dict[str, Any]) -> Published:
        parts = [entry, entry.get("panel", {}), *entry["traits"], *entry.get("tracks", [])]
        names = [part[role] for part in parts for role in ("file", "samples", "chain") if role in part]
        originals = {name: Original(name, **listed["files"][name]) for name in names}
        return Published(key, entry, originals, ". ".join(listed["citations"][name] for name in entry["cite"]) + ".")

    return {key: published(key, entry) for key, entry in listed["loci"].items()}


def missing(workspace: Workspace, names: Sequence[str] = ()) -> list[Published]:
    """Of these, or of all, the ones that are not installed."""
    installed = workspace.datasets()
    wanted = [look_up(catalogue(), name.upper(), "published locus") for name in names] or catalogue().values()
    return [locus for locus in {locus.key: locus for locus in wanted}.values() if locus.key not in installed]


def download_size(loci: Sequence[Published]) -> int:
    return sum(one.remote.bytes_to_go for one in {one for locus in loci for one in locus.originals.values()})


def install(workspace: Workspace, names: Sequence[str] = (), folder: Path | None = None) -> list[str]:
    """Each locus is installed whole or not at all, and those before a failure stay."""
    loci = missing(workspace, names)
    for number, locus in enumerate(loci):
        with stage(locus.key, number, len(loci)):
            locus.install(workspace, folder)
    return [locus.key for locus in loci]
