"""What all visitors share: the data, and the work already done or under way."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial

from locuslens.core import Cache, Refusal
from locuslens.core.io import Dataset
from locuslens.core.runtime import JobRegistry
from locuslens.core.workspace import Draft, Meetings, Workspace, find_dataset
from locuslens.dashboard.access import Access


class Engine:
    def __init__(
        self,
        datasets: Mapping[str, Dataset],
        cache: Cache,
        workspace: Workspace | None = None,
        access: Access | None = None,
    ) -> None:
        self._fixed, self.workspace = datasets, workspace or Workspace()
        self.meetings, self.access = Meetings(self.workspace), access or Access()
        self.cache, self.jobs = cache, JobRegistry()
        self.draft = lru_cache(maxsize=256)(partial(Draft, jobs=self.jobs))

    @property
    def datasets(self) -> dict[str, Dataset]:
        return {**self._fixed, **self.workspace.datasets()}

    def dataset(self, key: str) -> Dataset | None:
        """Also a simulation or a study's locus, which no menu lists."""
        with suppress(Refusal):
            return find_dataset(key, self.workspace, self._fixed)
        return None

    def has(self, key: str) -> bool:
        return self.dataset(key) is not None

    def is_simulated(self, key: str) -> bool:
        return bool((found := self.dataset(key)) and found.is_simulated)
