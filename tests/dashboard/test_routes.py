import pytest

from locuslens.core.io.files import LARGEST_FILE
from locuslens.core.workspace.loci import samples
from locuslens.dashboard.app import create_app
from locuslens.dashboard.engine import Engine

TOKEN = "a" * 32


@pytest.fixture
def engine(cache):
    made = Engine(samples(), cache)
    yield made
    made.draft(TOKEN).discard()


@pytest.fixture
def client(engine):
    return create_app(engine).server.test_client()


def upload(client, data=b"abc", **query):
    return client.post(
        "/do/import/upload", data=data, query_string={"draft": TOKEN, "name": "a.tsv", "size": 3, "offset": 0} | query
    )


def test_other_sites_are_refused(client):
    assert client.get("/variants.tsv", headers={"Host": "localhost:8050"}).status_code == 200
    assert client.get("/variants.tsv", headers={"Host": "elsewhere.example"}).status_code == 400
    for origin, status in (
        ("http://elsewhere.example", 403),
        ("http://localhost:1", 403),
        ("null", 403),
        ("http://localhost", 200),
    ):
        assert client.post(f"/do/import/cancel?draft={TOKEN}", headers={"Origin": origin}).status_code == status


def test_an_upload_is_listed_only_when_whole(client, engine):
    upload(client, size=6)
    assert not engine.draft(TOKEN).files
    assert "lost on the way" in upload(client, size=6, offset=4).text
    upload(client, b"def", size=6, offset=3)
    assert [path.read_bytes() for path in engine.draft(TOKEN).files.values()] == [b"abcdef"]
    assert "here already" in upload(client).text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"name": "../x"}, "cannot be a file's name"),
        ({"name": ".."}, "cannot be a file's name"),
        ({"name": "a\\b"}, "cannot be a file's name"),
        ({"draft": "../x"}, "link is damaged"),
        ({"size": LARGEST_FILE + 1}, "may hold 5 GB"),
        ({"size": 2}, "larger than"),
    ],
)
def test_bad_uploads_are_refused(client, engine, query, message):
    response = upload(client, **query)
    assert (response.status_code, message in response.text, engine.draft(TOKEN).files) == (400, True, {})


def test_removing_a_file_named_by_its_path_leaves_it_on_disk(client, engine, tmp_path):
    (path := tmp_path / "mine.tsv").write_text("x")
    client.post(f"/do/import/path?draft={TOKEN}", data={"path": str(path)})
    (key,) = engine.draft(TOKEN).files
    client.post(f"/do/import/remove?draft={TOKEN}", data={"file": key})
    assert (engine.draft(TOKEN).files, path.exists()) == ({}, True)
