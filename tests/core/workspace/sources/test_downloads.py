import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from locuslens.core import Refusal, colocalize, finemap
from locuslens.core.runtime.jobs import Cancelled, watcher
from locuslens.core.workspace import atlas
from locuslens.core.workspace.folder import Workspace
from locuslens.core.workspace.sources import published, web
from locuslens.core.workspace.sources.download_request import DownloadRequest
from tests.mirror import NEW_LAYOUT, OLD_LAYOUT, small_catalogue


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture(params=["published", "indexed", "unindexed"])
def route(request, mirror, workspace, tmp_path, monkeypatch):
    """A way to get a locus, and the end of the address of its statistics."""
    if request.param == "published":
        mirror.files |= small_catalogue(tmp_path, monkeypatch)
        return lambda: published.install(workspace)[0], "gwas.tsv"
    disease, path = ("RA", NEW_LAYOUT) if request.param == "indexed" else ("T1D", OLD_LAYOUT)
    return lambda: DownloadRequest("rs34536443", disease).quote().fill(workspace), path


def lead_of(workspace, key):
    fit = finemap(workspace.datasets()[key].first.load())
    return [(int(fit.locus.position[found.lead]), bool(fit.locus.z[found.lead] > 0)) for found in fit.credible_sets]


@pytest.mark.parametrize("faults", [[], [500, 503], ["cut", "cut"], ["slow"]], ids=str)
def test_passing_faults_are_ridden_out(route, mirror, workspace, faults, monkeypatch):
    get, path = route
    mirror.faults[path] = list(faults)
    monkeypatch.setattr(web, "TIMEOUT", 0.4 if "slow" in faults else 30)
    assert lead_of(workspace, get()) == [(10_352_442, True)]
    assert not mirror.faults[path]


def test_retry_after_is_honoured(route, mirror):
    get, path = route
    mirror.faults[path] = [429]
    get()
    first, second, *_ = (at for at, method, asked, _ in mirror.log if method == "GET" and asked.endswith(path))
    assert second - first >= 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (404, r"does not offer .*\(404\)"),
        (500, r"in 4 tries: it has a fault \(500\)"),
        ("cut", "the connection was cut"),
    ],
)
def test_a_lasting_fault_is_named_and_leaves_nothing_installed(route, mirror, workspace, fault, message):
    get, path = route
    mirror.faults[path] = [fault] * 4
    with pytest.raises(Refusal, match=message):
        get()
    assert not workspace.folder.exists()
    mirror.faults.clear()
    assert lead_of(workspace, get()) == [(10_352_442, True)]


def test_too_many_requests_for_good(mirror, monkeypatch):
    monkeypatch.setattr(web, "_LONGEST_PAUSE", 0.5)
    mirror.faults["harmonised_list.txt"] = [429]
    with pytest.raises(Refusal, match="asks to be left alone"):
        DownloadRequest("TYK2", "RA").quote()


def test_wrong_bytes_are_refused_and_not_kept(route, mirror, workspace):
    get, path = route
    mirror.faults[path] = ["garbled"]
    with pytest.raises(Refusal, match=r"checksum|damaged"):
        get()
    assert not workspace.folder.exists()
    assert lead_of(workspace, get()) == [(10_352_442, True)]


def test_cancelling_installs_nothing(route, workspace):
    def cancel(doing, _):
        if "ownloading" in doing and ("vcf" in doing and "tbi" not in doing):
            raise Cancelled

    token = watcher.set(cancel)
    with pytest.raises(Cancelled):
        route[0]()
    watcher.reset(token)
    assert not workspace.folder.exists()


@pytest.mark.parametrize(
    ("disease", "where"), [("RA", "19:50000000"), ("RA", "20:9000000"), ("T1D", "19:10000000-10253000")]
)
def test_an_empty_region(mirror, workspace, disease, where):
    with pytest.raises(Refusal, match=r"no variants (lie )?in chr"):
        DownloadRequest(where, disease).quote().fill(workspace)
    assert not workspace.folder.exists()


def test_an_indexed_study_is_read_by_range_and_the_size_is_stated_first(mirror, workspace):
    quote = DownloadRequest("TYK2", "RA", eqtls=("QTD000021",)).quote()
    assert not [path for _, method, path, _ in mirror.log if method == "GET" and path.endswith(".gz")]
    before, stated = mirror.sent, sum(quote.sizes.values())
    key = quote.fill(workspace)
    assert 0.5 * stated < mirror.sent - before <= stated + 100_000 < len(mirror.files[NEW_LAYOUT])
    disease, *genes = (entry.load() for entry in workspace.datasets()[key].traits.values())
    assert (disease.ld.panel_size, disease.n) == (100, 97_173)
    verdicts = {gene.trait.gene: colocalize(disease, gene).verdict for gene in genes}
    assert {gene: verdict.call for gene, verdict in verdicts.items()} == {
        "TYK2": "shared",
        "ENSG00000000002": "distinct",
    }
    assert verdicts["TYK2"].reasons[-1] == "The risk allele lowers TYK2 in monocytes."
    (mark,) = atlas.landmarks(disease)
    assert (mark.row, mark.pips) == (99, {"Type 1 diabetes": 1, "Psoriasis": 0.996})


def test_an_unindexed_study_is_downloaded_once_and_resumed(mirror, workspace):
    size, mirror.faults[OLD_LAYOUT] = len(mirror.files[OLD_LAYOUT]), ["cut", 404]
    with pytest.raises(Refusal):
        DownloadRequest("rs777", "T1D").quote().fill(workspace)
    assert 0 < DownloadRequest("rs777", "T1D").quote().gwas.size < 0.6 * size
    for where in ("rs777", "TYK2"):
        DownloadRequest(where, "T1D").quote().fill(workspace)
    ranges = [asked for _, method, path, asked in mirror.log if (method, path) == ("GET", OLD_LAYOUT)]
    assert (len(ranges), ranges[0], ranges[1] == ranges[2]) == (3, None, True)
    mirror.files[OLD_LAYOUT] += mirror.files[OLD_LAYOUT]  # changed in place
    assert DownloadRequest("TYK2", "T1D").quote().gwas.size == 2 * size


def test_a_server_without_ranges_is_refused(mirror, workspace):
    mirror.faults[NEW_LAYOUT] = ["whole"]
    with pytest.raises(Refusal, match="does not serve parts of files"):
        DownloadRequest("TYK2", "RA").quote().fill(workspace)


def test_one_request_at_a_time(mirror):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda disease: DownloadRequest("TYK2", disease).quote(), ["RA", "T1D"] * 2))
    assert mirror.most_open == 1


def test_from_a_folder_needs_no_network_and_no_names(mirror, cli, tmp_path, monkeypatch):
    (given := tmp_path / "given" / "deep").mkdir(parents=True)
    small_catalogue(given, monkeypatch)
    shutil.move(given / "gwas.tsv", given / "renamed")
    arguments = ("download", "demo", "--workspace", tmp_path / "w", "--from")
    (given / "p.vcf").rename(tmp_path / "p.vcf")
    status, _, err = cli(*arguments, given.parent)
    assert (status, "no file under it is p.vcf" in err) == (2, True)
    assert cli(*arguments, tmp_path)[0] == 0
    assert (list(Workspace(tmp_path / "w").datasets()), mirror.log) == (["DEMO"], [])


def test_build_states_the_size_and_waits_for_yes(mirror, cli, workspace):
    arguments = ("build", "TYK2", "--disease", "RA", "--workspace", workspace.folder)
    assert ("Add --yes" in cli(*arguments)[2], workspace.datasets()) == (True, {})
    assert cli(*arguments, "--yes")[0] == 0
    assert [dataset.title for dataset in workspace.datasets().values()] == ["TYK2: Rheumatoid arthritis"]


def test_the_check_names_what_is_missing(mirror, cli):
    status, out, _ = cli("download", "--check")
    answers = dict(line.split("\t") for line in out.splitlines())
    assert (status, answers["GWAS Catalog, Rheumatoid arthritis"], answers["1000 Genomes, genotypes"]) == (
        2,
        "ok",
        "ok",
    )
    assert "lists no harmonised file" in answers["GWAS Catalog, Lupus"]
