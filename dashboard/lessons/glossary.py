"""The glossary, which lessons link to and every explanation draws on."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files


@dataclass(frozen=True)
class Term:
    name: str
    meaning: str

    @property
    def anchor(self) -> str:
        return re.sub(r"\W+", "-", self.name.lower()).strip("-")


@cache
def glossary() -> dict[str, Term]:
    """By name, in lower case."""
    text = (files("locuslens.dashboard.lessons") / "text" / "glossary.md").read_text(encoding="utf-8")
    entries = re.findall(r"^## (.+)\n+((?:.+\n)+)", text, re.MULTILINE)
    return {name.lower(): Term(name, " ".join(meaning.split())) for name, meaning in entries}


@lru_cache(maxsize=512)
def terms_in(text: str) -> list[Term]:
    """In the order that they come."""
    found = ((re.search(rf"(?i)(?<!\w){re.escape(name)}s?(?!\w)", text), term) for name, term in glossary().items())
    return [term for _, term in sorted(((at.start(), term) for at, term in found if at), key=lambda pair: pair[0])]


def with_links(markdown: str) -> str:
    """[[PIP]] and [[credible sets]] become links to the glossary that show the meaning when pointed at."""

    def link(found: re.Match[str]) -> str:
        term = glossary().get(found[1].lower()) or glossary()[found[1].lower().removesuffix("s")]
        return f'[{found[1]}](learn/glossary#{term.anchor} "{term.meaning}")'

    return re.sub(r"\[\[(.+?)\]\]", link, markdown)
