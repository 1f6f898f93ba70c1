"""The answer to each change of address. The server keeps nothing for any one visitor.

It goes by a plain route: as a Dash callback, its way there and back took longer than a fit and the redraw together.
"""

import logging
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import orjson
from pydantic import BaseModel, Field

from locuslens.core import Refusal
from locuslens.dashboard.components.cards import worded
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.figures.style import DARK, LIGHT, Screen
from locuslens.dashboard.pages.page import Page, PlotFirst, Visit


class Question(BaseModel):
    """The browser's address, and the room that it has for a plot."""

    path: str = ""
    query: str = ""
    width: int = Field(default=Screen.width, le=20_000)
    height: float = Field(default=Screen.height, ge=100, le=20_000)
    dark: bool = False
    controls: bool = False
    """Whether they are to be redrawn too."""


def answer(question: Question, engine: Engine, pages: Mapping[str, Page]) -> Iterator[bytes]:
    """A line of JSON for each part, as soon as it is ready."""
    screen = Screen(max(question.width, 300), int(question.height), DARK if question.dark else LIGHT)
    visit = Visit(engine, question.path, question.query.removeprefix("?"), screen)
    try:
        if page := pages.get(question.path.split("/")[0]):
            if question.controls:
                yield _line(controls=page.controls(visit))
            if isinstance(found := page.results(visit), PlotFirst):
                yield _line(plot=found.plot)
                found = found.rest()
            yield _line(**vars(found))
    except Exception as error:  # or the last good answer would stay up, under settings that it does not belong to
        if not isinstance(error, Refusal):
            logging.getLogger(__name__).exception("Could not answer a request")
        yield _line(failure=worded(error))


def _line(**parts: Any) -> bytes:
    return orjson.dumps(parts, _plain, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)


def _plain(value: Any) -> Any:
    return value.to_plotly_json() if hasattr(value, "to_plotly_json") else np.asarray(value).tolist()
