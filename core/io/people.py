"""Which people of a genotype file to use."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from locuslens.core.data.findings import Refusal, some
from locuslens.core.io.cells import is_number
from locuslens.core.io.files import open_text, reading

Roster = list[tuple[str, frozenset[str]]]
"""Each person's id, and whatever else the genotypes' own files say of them."""
_FEWEST = 3


@dataclass(frozen=True)
class People:
    listed: Mapping[str, frozenset[str]] | None = None
    """Every word of a file of samples, with the words on its line. So a plain list and a table both serve."""
    population: str | None = None

    @classmethod
    def read(cls, samples: str | Path | None, population: str | None = None) -> Self:
        if samples is None:
            return cls(None, population)
        with reading(Path(samples)), open_text(Path(samples)) as text:
            lines = [frozenset(line.translate(str.maketrans(',;"', "   ")).split()) for line in text]
        return cls({word: line for line in lines for word in line}, population)

    def among(self, roster: Roster) -> list[int]:
        labels = self._labels(roster)
        if self.listed is not None and len(labels) < _FEWEST:
            examples = ", ".join(person for person, _ in roster[:2])
            raise Refusal(f"only {len(labels)} of its people (such as {examples}) are in the list of samples.")
        chosen = [at for at, own in labels.items() if not self.population or self.population.upper() in own]
        if self.population and len(chosen) < _FEWEST:
            known = list(self.populations(roster))
            cure = f"It has {some(known, 8)}." if known else "Give a table of samples and their populations."
            raise Refusal(f"it has no population called {self.population!r}. {cure}")
        return chosen

    def populations(self, roster: Roster) -> dict[str, int]:
        """Each label that several people share, and how many do."""
        sizes = Counter(label for own in self._labels(roster).values() if len(own) < 50 for label in own)
        return {
            label: size
            for label, size in sorted(sizes.items(), key=lambda entry: (-entry[1], entry[0]))
            if size >= _FEWEST and not is_number(label) and label not in ("MALE", "FEMALE", "M", "F")
        }

    def _labels(self, roster: Roster) -> dict[int, set[str]]:
        listed = self.listed or {}
        return {
            at: {word.upper() for word in own | listed.get(person, frozenset())}
            for at, (person, own) in enumerate(roster)
            if self.listed is None or person in listed
        }
