"""The page's components as plain HTML, so that a report shows just what the explorer does. All text is escaped."""

from html import escape
from typing import Any

from dash import dcc
from dash.development.base_component import Component
from plotly.io.json import to_json_plotly

_KEPT = {"className": "class", "id": "id", "title": "title", "colSpan": "colspan", "rowSpan": "rowspan"}


def markup(node: Any) -> str:
    if isinstance(node, list | tuple):
        return "".join(map(markup, node))
    if not isinstance(node, Component):
        return "" if node is None else escape(str(node))
    props = node.to_plotly_json()["props"]
    if isinstance(node, dcc.Graph):
        return f'<div class="figure" data-figure="{escape(to_json_plotly(props["figure"]))}"></div>'
    if node._namespace != "dash_html_components" or {"action", "saves"} & {*(props.get("className") or "").split()}:
        return ""  # controls, which need a server
    tag = {"Button": "span", "A": "span"}.get(node._type, node._type.lower())
    named = {name: props[prop] for prop, name in _KEPT.items() if isinstance(props.get(prop), str | int)}
    if style := props.get("style"):
        named["style"] = ";".join(f"{_dashed(name)}:{value}" for name, value in style.items())
    opening = "".join(f' {name}="{escape(str(value))}"' for name, value in named.items())
    if tag == "details":
        opening += " open"
    return f"<{tag}{opening}>{markup(props.get('children'))}</{tag}>"


def _dashed(name: str) -> str:
    return "".join(f"-{letter.lower()}" if letter.isupper() else letter for letter in name)
