"""Which people of a genotype file to use."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from locuslens.core.data.findings import Finding, Refusal, some
from locuslens.core.io.cells import is_number
from locuslens.core.io.files import open_text, reading

Roster = list[tuple[str, frozenset[str]]]
"""Each person's id, and whatever else the genotypes' own files say of them."""
_FEWEST = 3
_TITLES = {"ID", "IID", "FID", "ID_1", "SAMPLE", "SAMPLES", "SAMPLE_ID", "SAMPLEID", "INDIVIDUAL", "EID"}
# The second line of an Oxford .sample file gives each column's type.
_COLUMN_TYPES = frozenset("0DCPB")


@dataclass(frozen=True)
class People:
    listed: Mapping[str, frozenset[str]] | None = None
    """Every word of a file of samples, with the words on its line. So a plain list and a table both serve."""
    population: str | None = None
    lines: tuple[frozenset[str], ...] = ()
    """The words of each person in that file."""
    file: str = ""

    @classmethod
    def read(cls, samples: str | Path | None, population: str | None = None) -> Self:
        if samples is None:
            return cls(None, population)
        with reading(Path(samples)), open_text(Path(samples)) as text:
            lines = [frozenset(line.translate(str.maketrans(',;"', "   ")).split()) for line in text]
        listed, lines = {word: line for line in lines for word in line}, [*dict.fromkeys(filter(None, lines))]
        if len(lines) == 1:  # all the ids in a row
            lines = [frozenset([word]) for word in lines[0]]
        elif lines and _TITLES & {word.upper().lstrip("#") for word in lines[0]}:
            lines = [line for line in lines[1:] if not line <= _COLUMN_TYPES]
        return cls(listed, population, tuple(lines), Path(samples).name)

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

    def findings(self, roster: Roster) -> tuple[Finding, ...]:
        """How many of the listed people the panel has, unless it has them all."""
        ids, label = {person for person, _ in roster}, (self.population or "").upper()
        labelled = [line for line in self.lines if label in map(str.upper, line)]
        asked = labelled or self.lines
        found = sum(not line.isdisjoint(ids) for line in asked)
        # A project's table of populations describes the people of a panel cut from it, and does not ask for the rest.
        describes = ids <= set(self.listed or ()) and self.populations([(person, frozenset()) for person in ids])
        if found == len(asked) or describes:
            return ()
        message = (
            f"{found:,} of the {len(asked):,} {f'{label} people' if labelled else 'people'} in {self.file} are in the "
            f"panel; the LD comes from those{f' of them who are {label}' if label and not labelled else ''}."
        )
        if 2 * found >= len(asked):
            return (Finding("samples_matched", "note", message),)
        remedy = f"Check that it spells ids as the panel does, such as {roster[0][0]}."
        return (Finding("samples_matched", "warning", message, remedy=remedy),)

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
