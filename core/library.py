"""Any locus that the explorer can show, by the name that its address gives it."""

from collections.abc import Mapping
from pathlib import Path

from locuslens.core.findings import look_up
from locuslens.core.simulate import scenario
from locuslens.core.store.dataset import Dataset, samples
from locuslens.core.store.workspace import Workspace
from locuslens.core.study import shelf


def open_dataset(key: str, workspace: str | Path | None = None) -> Dataset:
    return find_dataset(key, Workspace(workspace), samples())


def find_dataset(key: str, workspace: Workspace, others: Mapping[str, Dataset]) -> Dataset:
    if key.startswith(scenario.PREFIX):
        return scenario.Scenario.parse(key).dataset
    if key.startswith(shelf.PREFIX):
        return shelf.study_dataset(key, workspace)
    return look_up({**others, **workspace.datasets()}, key, "locus")
