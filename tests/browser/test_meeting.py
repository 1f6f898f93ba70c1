import re
import socket
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
import requests
from playwright.sync_api import expect

from locuslens.core.workspace.folder import Workspace
from locuslens.core.workspace.meetings import Meetings, SavedView
from tests.browser.conftest import Visitor, running
from tests.helpers import own_locus

HOSTILE = '=cmd() <img src=x onerror="window.broken=1"></script><b>bold</b>'


def add(visitor, title, note=""):
    visitor.page.get_by_role("button", name="Add to meeting").click()
    form = visitor.page.locator("#add-to-meeting")
    form.get_by_label("Title").fill(title)
    form.get_by_label("Note").fill(note)
    form.get_by_role("button", name="Add", exact=True).click()
    expect(visitor.page.locator("#notice")).to_contain_text("Added to Group meeting")
    visitor.settle()


def numbers(visitor):
    return visitor.text("#summary h1, .member, .verdict, #table tbody:visible"), visitor.plot("plot.layout.xaxis.range")


def download(visitor, name, folder):
    with visitor.page.expect_download() as arriving:
        visitor.page.get_by_text(name, exact=True).click()
    arriving.value.save_as(path := folder / arriving.value.suggested_filename)
    return path


def with_meeting(folder, **fields):
    meetings = Meetings(Workspace(folder))
    view = SavedView(**{"title": "First", "query": "locus=SYNGR1"} | fields)
    return meetings, meetings.create("Monday", [view])


def test_three_views_give_the_same_numbers_after_a_restart(visitor, serve, tmp_path):
    queries = [
        "?priors=tss&fold.tss=7&zoom=39600000,39800000&index=22:39659773:C:T&drop=22:39747671:T:A",
        "?locus=TYMP&method=dap&coverage=80",
        "?tab=coloc&p12=1e-06&window=100",
    ]
    saved = []
    with running("--workspace", tmp_path) as address:
        for at, query in enumerate(queries):
            visitor.open(address + query)
            add(visitor, f"View {at}")
            saved.append(numbers(visitor))
    assert len(set(map(str, saved))) == 3

    page = visitor.page
    visitor.open(serve("--workspace", tmp_path) + "meeting")
    visitor.press("Present")
    assert page.evaluate("Boolean(document.fullscreenElement)")
    for at, (texts, stretch) in enumerate(saved):
        expect(page.locator("#stage h2")).to_have_text(f"View {at}")
        visitor.settle()
        assert numbers(visitor) == (texts, stretch)
        assert page.get_by_text("Back to the saved view").count() == 0
        if at < 2:
            visitor.do(lambda: page.keyboard.press("ArrowRight"))

    visitor.do(lambda: page.keyboard.press("ArrowLeft"))
    visitor.do(lambda: page.keyboard.press("ArrowLeft"))
    visitor.slide("Max causal variants", "Home")
    assert numbers(visitor) != saved[0]
    visitor.press("Back to the saved view")
    assert numbers(visitor) == saved[0]

    page.get_by_role("button", name="Follow up").click()
    expect(page.get_by_role("button", name="Follow up")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Star 22:39659773:C:T").click()
    expect(page.locator("#slide")).to_contain_text("★ 22:39659773:C:T")
    page.locator("#stage").get_by_label("Note").press_sequentially("Ask for the full data")
    visitor.press("End")
    page.get_by_role("button", name="Move down").first.click()
    expect(page.get_by_label("Title", exact=True).first).to_have_value("View 1")
    expect(page.get_by_label("Note", exact=True).nth(1)).to_have_value("Ask for the full data")
    ((_, meeting),) = Meetings(Workspace(tmp_path)).all().items()
    assert [view.title for view in meeting.views] == ["View 1", "View 0", "View 2"]
    assert (meeting.views[1].decision, meeting.views[1].starred) == ("follow_up", ["22:39659773:C:T"])


def test_a_note_stays_text_on_the_page_in_tables_and_in_the_offline_report(visitor, serve, tmp_path):
    page, address = visitor.page, serve("--workspace", tmp_path)
    visitor.open(address)
    add(visitor, HOSTILE, HOSTILE)
    headline = visitor.text("#summary h1")
    visitor.open(address + "meeting")
    expect(page.get_by_label("Note", exact=True)).to_have_value(HOSTILE)
    sheet = openpyxl.load_workbook(download(visitor, "Decisions (xlsx)", tmp_path)).active
    assert [(cell.value, cell.data_type) for cell in (sheet["A2"], sheet["D2"])] == [(HOSTILE, "s")] * 2
    assert download(visitor, "Decisions (TSV)", tmp_path).read_text().count("'=cmd()") == 2
    report = download(visitor, "Report (HTML)", tmp_path)
    visitor.press("Present")
    assert visitor.text("#stage h2") == [HOSTILE]
    assert page.evaluate("window.broken") is None

    asked = []
    page.context.set_offline(True)
    page.on("request", lambda request: asked.append(request.url))
    page.goto(report.as_uri())
    page.wait_for_selector(".figure .scatterlayer .point")
    assert (visitor.text(".written"), visitor.text(".headline")) == ([HOSTILE], headline)
    assert page.evaluate("window.broken") is None
    assert re.search(r"DAP \(Wen.*95% coverage.*genotypes.bed\s+[0-9a-f]{64}", visitor.text(".methods")[0], re.S)
    assert [url for url in asked if not url.startswith("data:")] == [report.as_uri()]


def test_a_meeting_moves_to_an_empty_workspace(visitor, serve, tmp_path):
    key = own_locus(Workspace(tmp_path / "mine"))
    address = serve("--workspace", tmp_path / "mine")
    visitor.open(f"{address}?locus={key}&coverage=90")
    add(visitor, "Ours", "Unpublished")
    saved = numbers(visitor)
    visitor.open(address + "meeting")
    bundle = download(visitor, "Meeting with its data (zip)", tmp_path)
    assert "loci/1/genotypes.bed" in zipfile.ZipFile(bundle).namelist()

    visitor.open(serve("--workspace", tmp_path / "theirs") + "meeting")
    with visitor.page.expect_file_chooser() as chooser:
        visitor.page.get_by_text("Import a colleague's meeting").click()
    visitor.do(lambda: chooser.value.set_files(bundle))
    expect(visitor.page.get_by_label("Note", exact=True)).to_have_value("Unpublished")
    visitor.press("Present")
    assert numbers(visitor) == saved
    assert visitor.text(".context b") == ["My locus"]


def test_two_browsers_editing_one_note_lose_nothing(visitor, browser, serve, tmp_path):
    meetings, name = with_meeting(tmp_path)
    address = serve("--workspace", tmp_path) + "meeting"
    with browser.new_context() as context:
        other = Visitor(context.new_page())
        for one in (visitor, other):
            one.open(address)
        first, second = (one.page.get_by_label("Note", exact=True) for one in (visitor, other))
        first.fill("Replicate it")
        expect(first).to_have_attribute("data-state", "saved")
        second.fill("Drop it")
        expect(other.page.locator("dialog[open]")).to_contain_text("Replicate it")
        assert meetings.open(name).views[0].note == "Replicate it"
        other.page.get_by_role("button", name="Keep both").click()
        expect(second).to_have_attribute("data-state", "saved")
    assert meetings.open(name).views[0].note == "Replicate it\n\nDrop it"


def test_typing_goes_on_through_a_redraw_which_then_shows_others_changes(visitor, serve, tmp_path):
    meetings, name = with_meeting(tmp_path)
    visitor.open(serve("--workspace", tmp_path) + "meeting")
    page, note = visitor.page, visitor.page.get_by_label("Note", exact=True)
    note.press_sequentially("First. ")
    page.get_by_role("button", name="Follow up").click()
    note.focus()
    page.keyboard.type("Then a good deal more.", delay=60)
    expect(note).to_have_attribute("data-state", "saved")
    assert meetings.open(name).views[0].note == "First. Then a good deal more."

    with meetings.changing(name) as meeting:
        meeting.views[0].note = ""
    page.get_by_role("button", name="Drop").click()
    expect(note).to_have_value("")


def test_a_pin_shows_what_moved_and_back_undoes_it(visitor, address):
    visitor.open(address)
    visitor.press("Pin")
    visitor.slide("Max causal variants", "Home")
    (told,) = visitor.text("#pinned")
    assert "Max causal variants: 10 → 1" in told
    assert "Signal 2 is gone: 22:39660829:T:C" in told
    visitor.do(visitor.page.go_back)
    assert "Change any setting" in visitor.text("#pinned")[0]


def test_figures_are_saved_as_true_vectors_even_when_drawn_with_webgl(visitor, address, tmp_path):
    visitor.open(address + "?priors=tss")
    visitor.plot("Plotly.restyle(plot, {type: 'scattergl'}).then(() => null)")
    visitor.page.get_by_text("Export", exact=True).click()
    tags = [node.tag.split("}")[1] for node in ElementTree.parse(download(visitor, "Figure (SVG)", tmp_path)).iter()]
    assert (
        tags.count("path")
        >= visitor.plot("plot.data.filter(t => t.mode == 'markers').flatMap(t => t.x).length")
        > 1_084
    )
    assert "image" not in tags
    visitor.page.get_by_text("Export", exact=True).click()
    assert download(visitor, "Figure (PNG)", tmp_path).read_bytes().startswith(b"\x89PNG")


@pytest.fixture
def prefixed(serve, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with_meeting(tmp_path, note="Secret")
    return serve("--workspace", tmp_path, "--port", str(port), "--url", f"http://127.0.0.1:{port}/lab/lens")


def test_under_a_prefix_everything_works_with_the_token_and_nothing_without(visitor, browser, prefixed, tmp_path):
    base, token = prefixed.split("?token=")
    for path in ("", "_dash-layout", "variants.tsv", "report.html", "meeting.zip", "thumbnail.svg", "?token=wrong"):
        assert requests.get(base + path, timeout=10).status_code == 403
    for path in ("_dash-update-component", "show", "do/import/upload", "do/meeting/import"):
        assert requests.post(base + path, timeout=10).status_code == 403

    with browser.new_context() as context:
        page = context.new_page()
        page.goto(base + "?locus=TYMP")
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator(".context b")).to_contain_text("TYMP", timeout=20_000)
        assert page.url == base + "?locus=TYMP"

    asked = []
    visitor.page.on("request", lambda request: asked.append(request.url))
    visitor.open(prefixed)
    visitor.do(visitor.page.get_by_role("link", name="Meeting").click)
    expect(visitor.page.get_by_label("Note", exact=True)).to_have_value("Secret")
    assert "Secret" in Path(download(visitor, "Decisions (TSV)", tmp_path)).read_text()
    visitor.do(visitor.page.get_by_role("link", name="Import", exact=True).click)
    expect(visitor.page.locator("#drop")).to_be_visible()
    assert visitor.page.get_by_label("Path of a file").count() == 0
    assert all(url.startswith(base) for url in asked if url.startswith("http"))
