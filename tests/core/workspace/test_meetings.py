import json
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from locuslens.core import Refusal
from locuslens.core.workspace import bundle
from locuslens.core.workspace.folder import Workspace
from locuslens.core.workspace.meetings import Conflict, Meetings, SavedView
from tests.helpers import own_locus

WRITER = """
import itertools, sys
from locuslens.core.workspace.meetings import Meetings
from locuslens.core.workspace.folder import Workspace
meetings = Meetings(Workspace(sys.argv[1]))
for n in itertools.count(1):
    with meetings.changing(sys.argv[2]) as meeting:
        meeting.views[0].note = str(n)
    print(n, flush=True)
"""


@pytest.fixture
def meetings(tmp_path):
    return Meetings(Workspace(tmp_path))


def test_a_kill_in_mid_write_loses_no_saved_note(meetings, tmp_path):
    views = [SavedView(title="t", query="", note="x" * 20_000) for _ in range(100)]  # so that writing takes the time
    name = meetings.create("Monday", views)
    for pause in (0, 0.003, 0.011):
        with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, name], stdout=subprocess.PIPE) as writer:
            told = writer.stdout.readline()
            time.sleep(pause)
            writer.kill()
            saved = int((told + writer.stdout.read()).split()[-1])
        with meetings.changing(name) as meeting:
            assert int(meeting.views[0].note) in (saved, saved + 1)
            assert meeting.views[1:] == views[1:]


def test_changes_made_at_once_are_all_kept(meetings):
    name = meetings.create("Monday")

    def add(number):
        with meetings.changing(name) as meeting:
            meeting.add(title=str(number), query="")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(20)))
    assert sorted(int(view.title) for view in meetings.open(name).views) == list(range(20))


def test_an_edit_of_unseen_text_or_of_too_much_changes_nothing(meetings):
    name = meetings.create("Monday", [SavedView(title="t", query="", note="theirs")])
    with pytest.raises(Conflict), meetings.changing(name) as meeting:
        meeting.views[0].edit("note", "mine", was="")
    with pytest.raises(Refusal, match="at most 20000"), meetings.changing(name) as meeting:
        meeting.views[0].edit("note", "x" * 20_001, was="theirs")
    assert meetings.open(name).views[0].note == "theirs"


def test_a_damaged_meeting_is_named_and_the_others_open(meetings, tmp_path):
    name = meetings.create("Monday")
    (tmp_path / "meetings" / "torn.json").write_text("{")
    assert list(meetings.all()) == [name]
    assert "torn.json: this is not a meeting" in meetings.problems()[0].message
    with pytest.raises(Refusal, match="not in this workspace"):
        meetings.open(f"../meetings/{name}")


@pytest.fixture
def packed(meetings, tmp_path):
    """Writes a meeting of two loci, after `change` has had its way with the members."""
    mine = Workspace(tmp_path)
    keys = [own_locus(mine, title) for title in ("One", "Two")]
    (mine.folder_of(keys[0]) / "private.txt").write_text("not part of the locus")
    name = meetings.create("Monday", [SavedView(title=key, query=f"locus={key}") for key in keys])
    with (path := tmp_path / "meeting.zip").open("wb") as out:
        bundle.pack(meetings.open(name), mine, out)

    def write(change=lambda members: {}):
        with zipfile.ZipFile(path) as archive:
            members = {member: archive.read(member) for member in archive.namelist()}
        assert not any("private" in member for member in members)
        with zipfile.ZipFile(path, "w") as archive:
            for member, content in (members | change(members)).items():
                archive.writestr(member, content)
        return path

    return write


def test_a_second_import_adds_no_locus_and_replaces_no_meeting(packed, tmp_path):
    path = packed()
    for workspace in (Workspace(tmp_path / "theirs"), Workspace(tmp_path)):
        names = {bundle.unpack(path, workspace) for _ in range(2)}
        assert len(names) == len(workspace.datasets()) == 2
        assert {view.locus for name in names for view in Meetings(workspace).open(name).views} == {
            *workspace.datasets()
        }


def naming(path):
    return lambda members: {
        "loci/2/locus.json": members["loci/2/locus.json"].replace(b'"genotypes"', json.dumps(path).encode())
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda _: {"../outside.txt": b""}, "only plain names"),
        (lambda _: {"loci/1/..\\..\\outside.txt": b""}, "only plain names"),
        (naming("../1/genotypes"), "only plain names"),
        (naming("/data/genotypes"), "only plain names"),
        (lambda _: {"meeting.json": b'{"format": 2, "title": "x", "more": 1}'}, "format 2"),
        (
            lambda _: {
                "meeting.json": json.dumps({"title": "x", "views": [{"id": "a", "title": "", "query": ""}] * 2})
            },
            "same id",
        ),
        (lambda _: {"meeting.json": b"[]"}, "not a meeting"),
        (lambda _: {"loci/2/genotypes.bed": b"cut"}, "genotypes.bed"),
        (lambda _: {"meeting.json": b" " * (2**24 + 1)}, "over 16 MB"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(packed, tmp_path, change, cause):
    theirs = Workspace(tmp_path / "theirs")
    with pytest.raises(Refusal, match=cause):
        bundle.unpack(packed(change), theirs)
    assert not [path for path in theirs.folder.rglob("*") if path.is_file()]


def test_a_file_that_unpacks_past_the_limit_or_is_no_zip_is_refused(packed, tmp_path, monkeypatch):
    path = packed()
    monkeypatch.setattr(bundle, "LARGEST", 1_000)
    with pytest.raises(Refusal, match="unpacks to over"):
        bundle.unpack(path, Workspace(tmp_path / "theirs"))
    path.write_text("a note")
    with pytest.raises(Refusal, match="not a meeting file"):
        bundle.unpack(path, Workspace(tmp_path / "theirs"))
