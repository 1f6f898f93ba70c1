"""The answer to each change of address. The server keeps nothing for any one visitor.

It goes by a plain route: as a Dash callback, its way there and back took longer than a fit and the redraw together.
"""

import logging
from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson
from pydantic import BaseModel, Field

from locuslens.core import Refusal
from locuslens.dashboard.components.cards import worded
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.figures.style import DARK, LIGHT, Screen
from locuslens.dashboard.pages.page import Page, Visit


class Question(BaseModel):
    """The browser's address, and the room that it has for a plot."""

    path: str = ""
    query: str = ""
    width: int = Field(default=Screen.width, le=20_000)
    height: float = Field(default=Screen.height, ge=100, le=20_000)
    dark: bool = False
    controls: bool = False
    """Whether they are to be redrawn too."""


def answer(question: Question, engine: Engine, pages: Mapping[str, Page]) -> bytes:
    screen = Screen(max(question.width, 300), int(question.height), DARK if question.dark else LIGHT)
    visit, told = Visit(engine, question.path, question.query.removeprefix("?"), screen), dict[str, Any]()
    try:
        if page := pages.get(question.path.split("/")[0]):
            told["controls"] = page.controls(visit) if question.controls else {}
            told |= vars(page.results(visit))
    except Exception as error:  # or the last good answer would stay up, under settings that it does not belong to
        if not isinstance(error, Refusal):
            logging.getLogger(__name__).exception("Could not answer a request")
        told["failure"] = worded(error)
    return orjson.dumps(told, _plain, orjson.OPT_SERIALIZE_NUMPY)


def _plain(value: Any) -> Any:
    return value.to_plotly_json() if hasattr(value, "to_plotly_json") else np.asarray(value).tolist()
