"""What a header says: which column holds what, and how surely it names the effect allele."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from locuslens.core.data.findings import Refusal, look_up, some
from locuslens.core.data.trait import EffectAllele
from locuslens.core.io import formats
from locuslens.core.io.formats import ALLELE_PAIRS, COLUMNS, ESTIMATES, FORMATS, FREQUENCY_OF, Format
from locuslens.core.io.table import column_key

_OF_A_COHORT = (*ESTIMATES, "frequency", "maf", "n", "cases", "controls")
_NO_PROGRAM = Format("", "")
# Such as beta_cond, mtag_z or OR(R), but not an interval or a standard error.
_AN_EFFECT = re.compile(r"(?i)(?!.*(95|ci\b|se\b|lower|upper|allele))(.*[\W_])?(beta|b|or|z)([\W_].*)?")
_A_REMARK = re.compile(r"(min(or)?|maj(or)?|anc(estral)?|derived|ref(erence)?|alt(ernat\w+)?)(allele)?[xy1]?|a[a012]")


@dataclass(frozen=True)
class Header:
    fields: list[str]
    stated: Mapping[str, str]
    """The user's word on what a column holds, by meaning. It comes first, and "" is none."""
    cohort: str | None = None

    @cached_property
    def keys(self) -> list[str]:
        return [column_key(field) for field in self.fields]

    @cached_property
    def program(self) -> Format:
        return next((program for program in FORMATS if program.fits(self.keys)), _NO_PROGRAM)

    @cached_property
    def places(self) -> dict[str, int]:
        """Which field holds what."""
        for meaning, title in self.stated.items():
            look_up(COLUMNS, meaning, "kind of column")
            if title and column_key(title) not in self.keys:
                raise Refusal(f"there is no column called {title!r}.")
        found = {meaning: column_key(title) for meaning, title in self.stated.items() if title}
        for meaning, choices in self._names.items():
            if name := self._first(choices):
                found.setdefault(meaning, name)
        if self.stated.get("id"):
            found.setdefault("locator", found["id"])
        self._add_alleles(found)
        self._add_frequency(found)
        return {meaning: self.keys.index(key) for meaning, key in found.items() if self.stated.get(meaning) != ""}

    @property
    def titles(self) -> dict[str, str]:
        return {meaning: self.fields[at] for meaning, at in self.places.items()}

    @cached_property
    def constants(self) -> dict[str, str]:
        """What holds for every row. daner files carry their numbers of people in the names FRQ_A_5621 and FRQ_U_135."""
        counts = (re.fullmatch(r"frq([au])(\d+)", key) for key in self.keys)
        found = {"cases" if name[1] == "a" else "controls": name[2] for name in counts if name}
        # The program counts an allele of its own choosing, so neither ALT nor an id may stand in for that column.
        if "effect_allele" in self.program.names and not self.places.keys() & {"effect_allele", "other_allele"}:
            found |= dict.fromkeys(("effect_allele", "other_allele"), "")
        return found

    @cached_property
    def effect_allele(self) -> EffectAllele:
        titles = self.titles
        effect = titles.get("effect_allele") or titles.get("alt", "")
        other = titles.get("other_allele") or titles.get("ref", "")
        names = effect, other if other != effect else "", titles.get("frequency", "")
        if self.stated.get("effect_allele") or self.stated.get("other_allele"):
            return EffectAllele(*names, "user")
        if not effect:
            is_known = other or formats.COUNTS_THE_IDS_ALT & set(self.keys)
            return EffectAllele("the last allele in each id", "", names[2], "header" if is_known else "custom")
        if column_key(effect) in self.program.names.get("effect_allele", "").split():
            return EffectAllele(*names, "custom" if self.program.is_imitated else "header")
        if column_key(effect) != "a1":
            return EffectAllele(*names, "header")
        if self.keys[:5] == formats.MUNGESUMSTATS and column_key(names[2]) == "frq":
            return EffectAllele(*names, "frequency")
        return EffectAllele(*names, "header" if self._frequency_of("a1") else "custom")

    @property
    def names_the_effect_allele(self) -> bool:
        """In so many words, or by the user's word or a sure signature. Else it is ALT, A1 or the like by custom."""
        is_by_program = "effect_allele" in self.program.names and not self.program.is_imitated
        is_partner = "other_allele" in self.places and "effect_allele" not in self.places
        return bool(
            self.effect_allele.basis == "user" or self._first(COLUMNS["effect_allele"]) or is_by_program or is_partner
        )

    @property
    def unknown_columns(self) -> list[int]:
        """Less those that only remark on alleles which are known anyway, such as which is the minor one."""
        is_known = self.places.keys() & {"effect_allele", "alt"} or formats.COUNTS_THE_IDS_ALT & set(self.keys)
        return [
            at
            for at, key in enumerate(self.keys)
            if at not in self.places.values() and not (is_known and _A_REMARK.fullmatch(key))
        ]

    @property
    def is_gwas_ssf(self) -> bool:
        return self.keys[:4] == formats.GWAS_SSF

    @property
    def choice_of_results(self) -> str | None:
        """Which statistics were taken, where the file holds more than one set."""
        used = [self.fields[at] for meaning, at in self.places.items() if meaning in ESTIMATES]
        unused = [field for at, field in enumerate(self.fields) if at not in self.places.values()]
        if self.cohort or not used or not (rivals := [field for field in unused if _AN_EFFECT.fullmatch(field)]):
            return None
        whose = f", the result of {self.program.name}" if self._names.keys() & self._own_estimates else ""
        return f"it holds more than one set of statistics. Read: {some(used, 4)}{whose}. Not read: {some(rivals)}."

    def check(self) -> None:
        """Refuses a header that lacks a variant or a statistic, or leaves the effect allele open."""
        found = self.places.keys()
        has_spread = "se" in found or {"ci_lower", "ci_upper"} <= found
        if not found & {"z", "p", "log10p", "p_exponent"} and not (has_spread and found & {"beta", "odds_ratio"}):
            if scores := [field for field in self.fields if column_key(field).endswith("zscore")]:
                raise Refusal(f"it holds z-scores in {some(scores, 6)}. Choose one (--column z={scores[0]}).")
            header = ", ".join(self.fields[:12])[:200]
            seen = f"Its header reads: {header}." if found else "No line looks like a header."
            raise Refusal(f"there is no column of p-values, z-scores, or beta with standard_error. {seen}")
        if not found & {"id", "position"}:
            raise Refusal("there is no column that names or places the variants, such as rsid or base_pair_location.")
        hints_at_a2 = self.effect_allele.is_assumed and self._frequency_of("a2") and "a2" in self.keys
        if self._pair and (hints_at_a2 or not found & {"effect_allele", "alt"}):
            first, second = (self.fields[self.keys.index(key)] for key in self._pair)
            raise Refusal(
                f"the header does not say whether {first} or {second} is the effect allele, and programs differ. "
                f"Say which (--column effect_allele={first}, or --column effect_allele={second})."
            )

    @cached_property
    def _own_estimates(self) -> set[str]:
        """The statistics that the program has names of its own for. None once the user has asked for its other set."""
        own = self.program.names
        chosen = ((column_key(title), meaning) for meaning, title in self.stated.items() if title and meaning in own)
        if any(key in map(column_key, COLUMNS[meaning].split()) for key, meaning in chosen if meaning in ESTIMATES):
            return set()
        return {meaning for meaning in own if meaning in ESTIMATES and own[meaning]}

    @cached_property
    def _names(self) -> dict[str, str]:
        own = self.program.names
        if not self._own_estimates:
            own = {meaning: names for meaning, names in own.items() if meaning not in ESTIMATES or not names}
        # A column that calls itself the effect allele beats whatever a program left beside it.
        is_named = self._first(COLUMNS["effect_allele"]) or (self._pair and self._first(COLUMNS["other_allele"]))
        if is_named and "hmeffectallele" not in self.keys:
            own.pop("effect_allele", None)
        if self.cohort:
            prefix = column_key(self.cohort)
            generic = COLUMNS | {"frequency": f"{COLUMNS['frequency']} {FREQUENCY_OF['alt']} {FREQUENCY_OF['a1']}"}
            own |= {meaning: " ".join(prefix + name for name in generic[meaning].split()) for meaning in _OF_A_COHORT}
        return COLUMNS | own

    @cached_property
    def _pair(self) -> tuple[str, str] | None:
        return next((pair for pair in ALLELE_PAIRS if set(pair) <= set(self.keys)), None)

    def _first(self, choices: str) -> str | None:
        taken = {column_key(title) for title in self.stated.values()}
        return next((key for key in map(column_key, choices.split()) if key in self.keys and key not in taken), None)

    def _frequency_of(self, allele: str) -> str | None:
        daner = (key for key in self.keys if allele == "a1" and re.fullmatch(r"frqu\d+", key))
        return self._first(f"{FREQUENCY_OF.get(allele, '')} {next(daner, '')}")

    def _add_alleles(self, found: dict[str, str]) -> None:
        pair = self._pair or ()
        if found.get("other_allele") in pair:
            found.setdefault("effect_allele", pair[1 - pair.index(found["other_allele"])])
        if self._first("a1") and not (pair and "other_allele" in found):  # the effect allele by custom
            found.setdefault("effect_allele", "a1")
        if found.get("effect_allele") in pair:
            found.setdefault("other_allele", pair[1 - pair.index(found["effect_allele"])])
        elif pair and len(found.keys() & {"effect_allele", "other_allele"}) == 1 and "alt" not in found:
            found["ref"], found["alt"] = pair  # the allele without a column is whichever of these is left
        elif found.get("effect_allele") == "a1" and (omitted := self._first("omitted ax")):
            found.setdefault("other_allele", omitted)
        for effect, other in (("effect_allele", "other_allele"), ("other_allele", "effect_allele")):
            swapped = found.get(effect, "") in map(column_key, self._names[other].split())
            if swapped and (partner := self._first(self._names[effect])):
                found.setdefault(other, partner)

    def _add_frequency(self, found: dict[str, str]) -> None:
        """That of another allele still gives the MAF."""
        if self.cohort:
            return
        effect = found.get("effect_allele", "alt")
        if own := self._frequency_of(effect):
            is_explicit = self.stated.get("frequency") or found.get("frequency") in ("effectallelefrequency", "eaf")
            found["frequency"] = found["frequency"] if is_explicit else own
        elif "frequency" not in found and (any_allele := next(filter(None, map(self._frequency_of, FREQUENCY_OF)), "")):
            found.setdefault("maf", any_allele)


def cohorts_in(fields: list[str]) -> list[str]:
    """The cohorts that have columns of their own, such as GTEx_beta and GTEx_se."""
    keys = {column_key(field) for field in fields}
    names = [field[: -len("_beta")] for field in fields if field.lower().endswith("_beta")]
    has_se = [name for name in names if {column_key(name) + "se", column_key(name) + "sebeta"} & keys]
    return [name for name in has_se if "meta" not in name.lower()]
