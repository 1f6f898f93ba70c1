import re

import pytest

from locuslens.core.workspace.sources.published import catalogue
from tests.mirror import serve_published


def titles(visitor):
    return [text.split("\n")[0] for text in visitor.text(".tile:not(.elsewhere) h3")]


def search(visitor, text):
    visitor.page.get_by_label("Search loci").fill(text)
    visitor.do(lambda: visitor.page.keyboard.press("Enter"))


def test_search_and_filters_touch_no_network(visitor, mirror, serve):
    visitor.open(serve())
    search(visitor, "pdgfb")
    assert titles(visitor) == ["SYNGR1"]
    search(visitor, "chr9:114,800,000")
    assert titles(visitor) == ["TNFSF15"]
    visitor.do(visitor.page.get_by_role("link", name="Loci", exact=True).click)
    visitor.choose("Disease", "Lupus")
    assert titles(visitor) == ["MAPK1 / UBE2L3", "IRF5", "STAT4", "UBE2L3"]
    visitor.choose("Data", "Simulated")
    assert titles(visitor) == ["MAPK1 / UBE2L3"]
    visitor.page.wait_for_function("document.querySelector('.thumbnail img').naturalWidth > 0")
    assert mirror.log == []


def test_from_an_atlas_row_to_a_locus_that_marks_the_variant(visitor, mirror, serve, tmp_path):
    page = visitor.page
    visitor.open(serve("--workspace", tmp_path / "w") + "atlas")
    assert len(visitor.text("#atlas-variants tbody tr")) == 34
    visitor.choose("Function", "Coding or splicing")
    assert len(visitor.text("#atlas-variants tbody tr")) == 12
    visitor.press("TYK2 P1104A")
    visitor.do(page.get_by_role("link", name="Build this locus").first.click)
    visitor.tick("monocytes (BLUEPRINT), 191 people")
    assert mirror.log == []
    page.get_by_role("button", name="Find the download size").click()
    page.get_by_role("button", name=re.compile(r"Download [\d.]+ MB and open")).click()
    page.wait_for_url(re.compile("locus=workspace"))
    visitor.settle()
    assert visitor.text("h1")[0].endswith("Shared with TYK2 in monocytes (BLUEPRINT).")
    assert re.search(
        r"Published, Type 1 diabetes\s+1.000.*Ours, Type 1 diabetes", visitor.text("#published")[0], re.DOTALL
    )


def test_a_failed_download_says_why(visitor, mirror, serve, tmp_path):
    visitor.open(serve("--workspace", tmp_path / "w"))
    visitor.do(visitor.page.get_by_role("button", name="Get 11 real autoimmune loci").click)
    assert "(404)" in visitor.text(".problem")[0]


@pytest.mark.xdist_group("published")
def test_one_button_gets_every_published_locus_and_each_opens(visitor, mirror, serve, shared, tmp_path):
    serve_published(mirror, shared)
    visitor.open(address := serve("--workspace", tmp_path / "w"))
    visitor.page.get_by_role("button", name="Get 11 real autoimmune loci").click()
    visitor.page.locator("progress").wait_for()
    visitor.page.locator("progress").wait_for(state="detached", timeout=180_000)
    for key in catalogue():
        assert "narrowed to" in visitor.page.request.post(f"{address}show", data={"query": f"locus={key}"}).text()
    visitor.open(f"{address}?locus=CARD9")
    assert visitor.text(".context b") == ["CARD9"]
    assert visitor.text(".signal .gene")[0].startswith("CARD9: the set holds rs4077515")
