import pytest

from locuslens.core import Refusal
from locuslens.core.workspace.folder import Workspace
from locuslens.core.workspace.loci import samples
from locuslens.dashboard.access import Access
from locuslens.dashboard.app import PAGES, create_app
from locuslens.dashboard.engine import Engine

ACTIONS = [f"/do/{page}/{name}" for page in PAGES for name in PAGES[page].actions]


@pytest.fixture
def client(cache, tmp_path):
    return lambda access: create_app(Engine(samples(), cache, Workspace(tmp_path / "ws"), access)).server.test_client()


def test_only_loopback_goes_without_a_token():
    assert not Access.of("127.0.0.1").token
    tokens = {Access.of(*given).token for given in [("0.0.0.0",), ("0.0.0.0",), ("127.0.0.1", "https://lab.test/x")]}
    assert [len(token) for token in tokens] == [48] * 3


def test_a_weak_token_or_a_bad_address_is_refused(monkeypatch):
    with pytest.raises(Refusal, match="--url"):
        Access.of("127.0.0.1", "lab.test/x")
    monkeypatch.setenv("LOCUSLENS_TOKEN", "1234")
    with pytest.raises(Refusal, match="at least 16"):
        Access.of("0.0.0.0")


def test_no_route_answers_without_the_token(client):
    visitor = client(access := Access.of("0.0.0.0"))
    paths = [rule.rule for rule in visitor.application.url_map.iter_rules() if not rule.arguments]
    paths += [*ACTIONS, "/variants.tsv", "/assets/app.js", "/meeting?token=é"]
    assert {visitor.open(path, method=method).status_code for path in paths for method in ("GET", "POST")} == {403}
    assert visitor.get(f"/variants.tsv?token={access.token}", follow_redirects=True).text.startswith("id\t")


def test_with_the_token_other_sites_and_local_paths_are_still_refused(client):
    visitor = client(access := Access.of("127.0.0.1", "https://lab.test/"))
    visitor.get(f"/?token={access.token}")
    assert visitor.get("/", headers={"Origin": "https://lab.test"}).status_code == 200
    assert visitor.get("/", headers={"Origin": "https://other.test"}).status_code == 403
    assert visitor.get(f"/?token={access.token}", headers={"Host": "other.test"}).status_code == 400
    assert "opens no paths" in visitor.post(f"/do/import/path?draft={'a' * 32}", data={"path": __file__}).text


def test_a_read_only_server_exports_and_changes_nothing(client, tmp_path):
    visitor = client(Access.of("127.0.0.1", read_only=True))
    assert {visitor.post(path).text for path in ACTIONS} == {"This server is read-only."}
    assert visitor.get("/tables.xlsx").status_code == 200
    assert not (tmp_path / "ws").exists()
