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

_REGULATION = "regulation"
"""The key of that download's job. A job that gets sequences has their transcripts as its key."""


def sequence_offer(scene: Scene, rows: list[int]) -> Component | None:
    if not (transcripts := " ".join(unread_transcripts(scene, rows))):
        return None
    about = "Asks for the gene's coding sequence. No variant is sent."
    offer = action("Get amino acids from Ensembl", "loci/sequences", {"transcripts": transcripts}, title=about)
    return _offer(scene, transcripts, offer)


def regulation_offer(scene: Scene) -> Component | None:
    if scene.dataset.regulation.downloaded or not scene.locus.build:
        return None
    offer = action(f"Get peaks and links ({megabytes(regulation.download_size())})", "loci/regulation")
    return _offer(scene, _REGULATION, html.Div([offer, html.P(regulation.credit(), className="muted")]))


def _offer(scene: Scene, key: str, offer: Component) -> Component | None:
    if scene.engine.access.read_only or not scene.is_live:
        return None
    job = scene.engine.jobs.get(_job(key))
    # A job that has just ended well leaves this view out of date.
    if job and (job.is_running or (not job.failure and scene.is_outdated)):
        scene.deadline.is_missed = True
        return working(job, action("Cancel", "loci/cancel-fetch", {"key": key}))
    return html.Div([problem(job.failure) if job and job.failure else None, offer], className="offer")


def _job(key: str) -> tuple[str, str]:
    return "fetch", key


def _get_sequences(visit: Visit, sent: Mapping[str, str]) -> None:
    engine, transcripts = visit.engine, sent["transcripts"]
    engine.jobs.start(_job(transcripts), lambda: services.fetch_sequences(engine.workspace, transcripts.split()))


def _get_regulation(visit: Visit, _: Mapping[str, str]) -> None:
    visit.engine.jobs.start(_job(_REGULATION), lambda: regulation.install(visit.engine.workspace))


ACTIONS: dict[str, Callable[[Visit, Mapping[str, str]], None]] = {
    "sequences": _get_sequences,
    "regulation": _get_regulation,
    "cancel-fetch": lambda visit, sent: visit.engine.jobs.cancel(_job(sent["key"])),
}
