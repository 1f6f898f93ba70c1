from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from locuslens.core import Locus, finemap
from locuslens.core.data.region import Region
from locuslens.core.io.dataset import Dataset, TraitEntry
from locuslens.core.workspace.loci import samples
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.figures.genes import gene_track
from locuslens.dashboard.figures.stack import Frame
from locuslens.dashboard.figures.style import Screen
from locuslens.dashboard.pages import explorer
from locuslens.dashboard.scene import Scene
from locuslens.dashboard.view import View
from tests.helpers import base, peak

SAMPLES = samples()


def test_a_view_round_trips_through_the_url():
    view = View(locus="a&b=c", priors=("tss", "coding"), fold={"tss": 2.5}, zoom=(5, 9), truth=True, index="1:5:A:<G>")
    assert View.parse(view.query) == (view, [])


def test_a_mangled_link_keeps_what_it_can_and_names_the_rest(cache):
    scene = Scene.open("?locus=TYMP&coverage=80&max_causal=99&trait=gone&zoom=9,1&fold.tss=nan", Engine(SAMPLES, cache))
    assert (scene.view.locus, scene.view.coverage, scene.view.max_causal, scene.view.trait) == (
        "TYMP",
        80,
        10,
        "disease",
    )
    assert "max_causal, zoom, fold.tss and 1 more" in scene.link_findings[0].message


def test_a_signal_keeps_its_number_when_a_stronger_one_goes(cache):
    datasets = {"b": Dataset("B", {"t": TraitEntry.of(base(peak(30, 8.5) + peak(170)))})}
    scene = Scene.open("", Engine(datasets, cache))
    assert {number: found.lead for number, found in scene.signals.items()} == {1: 29, 2: 169}
    weaker_only = finemap(scene.whole.within(Region("1", 1_120_000, 1_199_000)))
    assert list(scene.numbered(weaker_only)) == [2]


@pytest.mark.parametrize("tab", explorer.TABS)
@pytest.mark.parametrize("query", ["", "method=susie", "priors=coding", "zoom=900000000,900000100", "window=1"])
def test_awkward_loci_still_draw(cache, tab, query):
    bare = Locus.from_arrays(z=[5.0], name="one variant, no LD")
    for traits in ([bare], [base(), bare], [base(np.zeros(200)), base()]):
        datasets = {"d": Dataset("D", {str(k): TraitEntry.of(locus) for k, locus in enumerate(traits)})}
        scene = Scene.open(f"tab={tab}&{query}", Engine(datasets, cache))
        summary, content = explorer.summary(scene), explorer.render(scene, Screen())
        assert summary[1].children.endswith(".")
        assert content.plot["data"]


@pytest.mark.parametrize("region", [Region("22", 50_800_000, 51_120_000), Region("6", 31_000_000, 33_000_000)])
def test_gene_labels_never_overlap_or_leave_the_plot(region):
    frame = Frame(region, Screen())
    labels = [
        (y, x, 3.4 * frame.bases_per_pixel * len(text.replace("<i>", "").replace("</i>", "")))
        for trace in gene_track(replace(base(), build="GRCh37"), set(), frame).traces
        if trace["mode"] == "text"
        for x, y, text in zip(trace["x"], trace["y"], trace["text"], strict=True)
    ]
    assert len(labels) > 12
    assert all(region.start <= x - half and x + half <= region.end for _, x, half in labels)
    assert all(a[0] != b[0] or abs(a[1] - b[1]) > a[2] + b[2] for a, b in combinations(labels, 2))
