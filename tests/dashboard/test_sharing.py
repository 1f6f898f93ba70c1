import hashlib
import io
from urllib.parse import urlencode

import numpy as np
import openpyxl
import pandas as pd
import pytest

from locuslens.core import Refusal
from locuslens.core.finemapping.changes import SetChange, set_changes
from locuslens.core.io.export import xlsx
from locuslens.core.simulate.scenario import Scenario
from locuslens.core.workspace.folder import Workspace
from locuslens.core.workspace.loci import samples
from locuslens.core.workspace.meetings import Meetings, SavedView
from locuslens.dashboard.cli import main
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.exports import EXPORTS
from locuslens.dashboard.scene import Scene
from tests.helpers import own_locus

CHANGED = (
    "method=dap&max_causal=3&coverage=80&priors=tss,enhancers&fold.tss=7&window=100&effect=normal&effect_sd=0.3"
    "&p12=1e-06&given=22:39660829:T:C&drop=22:39747671:T:A"
)


@pytest.fixture
def engine(cache, tmp_path):
    return Engine(samples(), cache, Workspace(tmp_path))


@pytest.mark.parametrize("query", ["", CHANGED, "own", urlencode({"locus": Scenario(causal=(9,), odds=(1.3,)).key})])
def test_the_script_gives_the_views_numbers(engine, query):
    query = f"locus={own_locus(engine.workspace)}" if query == "own" else query
    scene, made = Scene.open(query, engine), {}
    exec(EXPORTS["view.py"](query, engine), made)
    np.testing.assert_array_equal(made["fit"].pip, scene.fit.pip)
    assert made["fit"].headline == scene.fit.headline
    assert (made["coloc"].verdict.reasons if "coloc" in made else None) == (scene.coloc and scene.coloc.verdict.reasons)


def test_methods_are_written_from_the_settings_used(engine):
    methods = EXPORTS["report.html"](CHANGED, engine).split("<h2>Methods</h2>")[1].split("<script>")[0]
    genotypes = next(path for path in samples()["SYNGR1"].files() if path.suffix == ".bed" and "geno" in path.name)
    for said in (
        "DAP (Wen",
        "at most 3 causal variants",
        "80% coverage",
        "Near a TSS ×7",
        "SD 0.3",
        "Only variants in chr22:39.6",
        "p12 = 1e-06",
        "Conditioned on: 22:39660829:T:C",
        "Dropped by hand: 22:39747671:T:A",
        "(simulated)",
        hashlib.sha256(genotypes.read_bytes()).hexdigest(),
    ):
        assert said in methods


@pytest.mark.parametrize("name", ["variants.tsv", "tables.xlsx", "view.py", "report.html"])
def test_a_stale_link_never_exports_another_locus(engine, name):
    with pytest.raises(Refusal, match="locus could not be restored"):
        EXPORTS[name]("locus=workspace:gone", engine)


def test_the_command_reports_a_meeting_by_title_and_marks_a_lost_locus(tmp_path, capsys):
    views = [
        SavedView(title="Here", query="locus=TYMP&tab=methods"),
        SavedView(title="Gone", query="locus=x", note="Kept"),
    ]
    Meetings(Workspace(tmp_path)).create("Monday", views)
    options = ["--out", str(out := tmp_path / "monday.html"), "--workspace", str(tmp_path)]
    assert main(["report", "monday", *options]) == 0
    here, gone = out.read_text(encoding="utf-8").split("<script>")[0].split("2. Gone")
    assert "Credible sets" in here
    assert "Kept" in gone
    assert "data-figure" not in gone
    assert main(["report", "tuesday", *options]) == 2
    assert "There are: Monday, SYNGR1" in capsys.readouterr().err


def test_no_text_becomes_a_formula_or_a_link_in_a_workbook():
    texts = ["=cmd()", "{=SUM(1)}", "+1", "@x", "http://lab.test", "#N/A"]
    sheet = openpyxl.load_workbook(io.BytesIO(xlsx({"S": pd.DataFrame({"=a": texts, "n": 1.5})}))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (t, "s", None) for t in ["=a", *texts]
    ]
    assert sheet["B2"].value == 1.5


def test_sets_are_matched_by_their_variants_not_their_numbers():
    assert set_changes({1: ["a", "b", "c"], 2: ["x"]}, {1: ["y"], 2: ["b", "c", "d"]}) == [
        SetChange(None, 1, ["y"], []),
        SetChange(1, 2, ["d"], ["a"]),
        SetChange(2, None, [], ["x"]),
    ]
