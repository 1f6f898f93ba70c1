"""The studies that there are: the workspace's, and a simulated one that is made when first asked for."""

import shutil
from importlib.metadata import version
from pathlib import Path

from locuslens.core.data.findings import Refusal
from locuslens.core.io.dataset import Dataset
from locuslens.core.io.files import reading
from locuslens.core.runtime.cache import cache_folder
from locuslens.core.runtime.jobs import progress
from locuslens.core.study.folder import PLAN, Study
from locuslens.core.study.scan import run
from locuslens.core.study.setting_up import set_up
from locuslens.core.study.simulated import StudyDesign, write_study
from locuslens.core.workspace.folder import Workspace

PREFIX, DEMONSTRATION = "study:", "demonstration"
_DEMONSTRATION_FOLDER = f"demonstration-{version('locuslens')}"


def studies_folder(workspace: Workspace) -> Path:
    return workspace.folder / "studies"


def studies(workspace: Workspace) -> dict[str, Study]:
    """The newest first."""
    plans = sorted(studies_folder(workspace).glob(f"*/{PLAN}"), key=lambda path: -path.stat().st_mtime_ns)
    own = {path.parent.name: Study(path.parent) for path in plans}
    made = next(_demonstration_folder().glob(f"*/{PLAN}"), None)
    return own | ({DEMONSTRATION: Study(made.parent)} if made else {})


def locus_key(name: str, number: int) -> str:
    return f"{PREFIX}{name}:{number}"


def study_dataset(key: str, workspace: Workspace) -> Dataset:
    name, _, number = key.removeprefix(PREFIX).rpartition(":")
    if name not in (known := studies(workspace)) or not number.isdecimal():
        raise Refusal("That study is not in this workspace.")
    return known[name].dataset(int(number))


def make_demonstration(workspace: Workspace) -> None:
    if not (study := studies(workspace).get(DEMONSTRATION)):
        progress("Simulating the study")
        study = set_up(write_study(StudyDesign(), _demonstration_folder() / "files").plan, _demonstration_folder())
    run(study)


def delete(name: str, workspace: Workspace) -> None:
    if study := studies(workspace).get(name):
        with reading(study.folder):
            (study.folder / PLAN).unlink()
            shutil.rmtree(study.folder)


def _demonstration_folder() -> Path:
    return cache_folder() / _DEMONSTRATION_FOLDER
