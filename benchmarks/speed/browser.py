"""The page: how soon the server answers a control, and how soon the plot is repainted."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import orjson
import requests
from playwright.sync_api import sync_playwright

from benchmarks.speed import rivals
from benchmarks.speed.timing import milliseconds, ratio, seconds, table

# Each misses the cache. Dropping a variant runs the data checks and the trust checks again too.
CHANGES = {
    "a limit or a prior": ("max_causal=5", "priors=tss", "priors=coding"),
    "the data": ("drop=rs7", "drop=rs8", "drop=rs9"),
}
PRELUDE = """
const plot = document.querySelector("#plot-card .js-plotly-plot"), began = performance.now();
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
"""
SHOW = f"""async (query) => {{ {PRELUDE}
history.pushState(null, "", "?" + query); dispatchEvent(new PopStateEvent("popstate"));
do await painted(); while (["true", "filling"].includes(document.body.dataset.busy));
const failed = document.querySelector(".refusal") || document.body.dataset.busy === "failed";
return failed ? [] : [(performance.now() - began) / 1000]; }}"""
MOVE = f"""async ([control, value]) => {{ {PRELUDE}
await new Promise((done) => (plot.once("plotly_afterplot", done), dash_clientside.set_props({{control}}, {{value}})));
await painted(); return (performance.now() - began) / 1000; }}"""
REDRAW = f"""async () => {{ const shown = document.querySelector("#plot-card .js-plotly-plot");
const figure = structuredClone([shown.data, shown.layout]); {PRELUDE}
await Plotly.react(plot, ...figure); await painted(); return (performance.now() - began) / 1000; }}"""


@contextmanager
def serving(workspace):
    """The address and the process id of a server with an empty cache."""
    command = [Path(sys.executable).with_name("locuslens"), "--no-browser", "--port", "0", "--workspace", workspace]
    with (
        tempfile.TemporaryDirectory() as cache,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=os.environ | {"LOCUSLENS_CACHE": cache}
        ) as server,
    ):
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0], server.pid
        finally:
            server.terminate()


@contextmanager
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield chromium.new_page(viewport={"width": 1366, "height": 768})


def ask(address, query):
    parts = requests.post(address + "show", json={"query": query}, timeout=120).content.splitlines()
    return {key: value for part in parts for key, value in orjson.loads(part).items()}


class Tab:
    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        page.wait_for_selector("#plot-card .scatterlayer .point")

    def seconds_to_show(self, query):
        return self.page.evaluate(SHOW, query)

    def moved_and_redrawn(self, control, value):
        """From a control to the repainted plot; and Plotly's redraw of that same figure, alone."""
        moved = self.page.evaluate(MOVE, [control, value])
        self.page.wait_for_timeout(500)
        return moved, self.page.evaluate(REDRAW)


def report(cases):
    row = table("The server's answer", "Change", "Variants", "Ours (ms)", "Fastest peer's SuSiE ÷ ours (worst locus)")
    for size, group in cases.items():
        with serving(group[0].workspace) as (address, _):
            for case in group:
                ask(address, f"locus={case.key}")
            for name, changes in CHANGES.items():
                queries = [[f"locus={case.key}&{change}" for change in changes] for case in group]
                ours = [
                    np.median([seconds(lambda query=query: ask(address, query)) for query in own]) for own in queries
                ]
                theirs = [min(rivals.peers(case).get(rivals.SUSIE, {}).values(), default=None) for case in group]
                row(name.capitalize(), f"{size:,}", milliseconds(ours), ratio(theirs, ours) if all(theirs) else "–")

    row = table(
        "From a control to the repainted plot", "Control", "Variants", "Ours (ms)", "Bare redraw (ms)", "Ours ÷ bare"
    )
    for size, group in cases.items():
        with serving(group[0].workspace) as (address, _), browser() as page:
            tab, times = Tab(page, address), {"Refit": [], "From the cache": []}
            for case in group:
                tab.seconds_to_show(f"locus={case.key}&priors=tss")
                for own in times.values():
                    own += [tab.moved_and_redrawn("fold.tss", fold) for fold in (2, 3, 4, 5, 6)]
            for name, own in times.items():
                moved, bare = np.transpose(own)
                row(name, f"{size:,}", milliseconds(moved), milliseconds(bare), f"{np.median(moved / bare):.2f}")
