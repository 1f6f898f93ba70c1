"""Offers to fetch what annotation lacks: coding sequences, and peaks with enhancer links."""

from collections.abc import Callable, Mapping

from dash import html
from dash.development.base_component import Component

from locuslens.core.data import megabytes
from locuslens.core.workspace.sources import regulation, services
from locuslens.dashboard.components.cards import problem, working
from locuslens.dashboard.components.controls import action
from locuslens.dashboard.followup import unread_transcripts
from locuslens.dashboard.pages.page import Visit
from locuslens.dashboard.scene import Scene

_SEQUENCES, _REGULATION = "sequences", "regulation"


def sequence_offer(scene: Scene, rows: list[int]) -> Component | None:
    if not (transcripts := unread_transcripts(scene, rows)):
        return None
    about = "Asks for the gene's coding sequence. No variant is sent."
    offer = action(
        "Get amino acids from Ensembl", f"loci/{_SEQUENCES}", {"transcripts": " ".join(transcripts)}, title=about
    )
    return _offer(scene, _SEQUENCES, offer)


def regulation_offer(scene: Scene) -> Component | None:
    if scene.dataset.regulation.downloaded or not scene.locus.build:
        return None
    label = f"Get peaks and links ({megabytes(regulation.download_size())})"
    return _offer(
        scene,
        _REGULATION,
        html.Div([action(label, f"loci/{_REGULATION}"), html.P(regulation.credit(), className="muted")]),
    )


def _offer(scene: Scene, key: str, offer: Component) -> Component | None:
    if scene.engine.access.read_only or not scene.is_live:
        return None
    job = scene.engine.jobs.get(key)
    # A job that has just ended well leaves this view out of date.
    if job and (job.is_running or (not job.failure and scene.is_outdated)):
        scene.deadline.is_missed = True
        return working(job, action("Cancel", f"loci/cancel-{key}"))
    return html.Div([problem(job.failure) if job and job.failure else None, offer], className="offer")


def _get_sequences(visit: Visit, sent: Mapping[str, str]) -> None:
    visit.engine.jobs.start(
        _SEQUENCES, lambda: services.fetch_sequences(visit.engine.workspace, sent["transcripts"].split())
    )


def _get_regulation(visit: Visit, _: Mapping[str, str]) -> None:
    visit.engine.jobs.start(_REGULATION, lambda: regulation.install(visit.engine.workspace))


ACTIONS: dict[str, Callable[[Visit, Mapping[str, str]], None]] = {
    _SEQUENCES: _get_sequences,
    _REGULATION: _get_regulation,
    f"cancel-{_SEQUENCES}": lambda visit, _: visit.engine.jobs.cancel(_SEQUENCES),
    f"cancel-{_REGULATION}": lambda visit, _: visit.engine.jobs.cancel(_REGULATION),
}
