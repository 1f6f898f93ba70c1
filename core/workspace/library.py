"""Any locus that the explorer can show, by the name that its address gives it."""

from collections.abc import Mapping
from pathlib import Path

from locuslens.core.data.findings import look_up
from locuslens.core.io.dataset import Dataset
from locuslens.core.simulate import scenario
from locuslens.core.workspace import registry
from locuslens.core.workspace.folder import Workspace
from locuslens.core.workspace.loci import samples
from locuslens.core.workspace.references import with_references


def open_dataset(key: str, workspace: str | Path | None = None) -> Dataset:
    opened = Workspace(workspace)
    return with_references(find_dataset(key, opened, samples()), opened)


def find_dataset(key: str, workspace: Workspace, others: Mapping[str, Dataset]) -> Dataset:
    if key.startswith(scenario.PREFIX):
        return scenario.Scenario.parse(key).dataset
    if key.startswith(registry.PREFIX):
        return registry.study_dataset(key, workspace)
    return look_up({**others, **workspace.datasets()}, key, "locus")
