"""What all visitors share: the data, and the work already done or under way."""

from collections.abc import Mapping
from functools import lru_cache

from locuslens.core import Cache
from locuslens.core.background import Background
from locuslens.core.store.dataset import Dataset
from locuslens.core.store.drafts import Draft
from locuslens.core.store.workspace import Workspace


class Engine:
    def __init__(self, datasets: Mapping[str, Dataset], cache: Cache, workspace: Workspace | None = None) -> None:
        self._fixed, self.workspace = datasets, workspace or Workspace()
        self.cache, self.background = cache, Background()
        self.draft = lru_cache(maxsize=256)(Draft)

    @property
    def datasets(self) -> dict[str, Dataset]:
        return {**self._fixed, **self.workspace.datasets()}
