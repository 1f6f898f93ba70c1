import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from locuslens.core import Refusal, colocalize, finemap, load_locus
from locuslens.core.runtime.jobs import Cancelled, watcher
from locuslens.core.study import scan
from locuslens.core.study.outline import outline
from locuslens.core.study.records import ScanPlan
from locuslens.core.study.scan import run
from locuslens.core.study.setting_up import set_up
from locuslens.core.study.simulated import StudyDesign, write_study

pytestmark = pytest.mark.xdist_group("scan")


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    design = StudyDesign(loci=6, variants=200, genes=2, cells=("T cells",), shared=0.5, seed=3)
    return write_study(design, tmp_path_factory.mktemp("files"))


@pytest.fixture(scope="module")
def plan(simulated):
    return simulated.plan.model_copy(update={"polyfun": False})


@pytest.fixture(scope="module")
def local(plan, tmp_path_factory):
    run(study := set_up(plan, tmp_path_factory.mktemp("studies")), jobs=1)
    return study


def assert_same(first, second):
    assert first.loci().keys() == second.loci().keys()
    for one, other in zip(first.loci().values(), second.loci().values(), strict=True):
        assert [(s.variants, s.trust) for s in one.credible_sets] == [
            (s.variants, s.trust) for s in other.credible_sets
        ]
        assert [(p.verdict, p.jlim_p) for p in one.coloc] == [(p.verdict, p.jlim_p) for p in other.coloc]
        assert [p.h4 for p in one.coloc] == pytest.approx([p.h4 for p in other.coloc], abs=1e-5)


def rewritten(plan, folder, change):
    change(pd.read_csv(plan.gwas, sep="\t")).to_csv(path := folder / "changed.tsv", sep="\t", index=False)
    return plan.model_copy(update={"gwas": path})


def test_a_scan_gives_what_each_locus_gives_alone_and_in_the_explorer(simulated, plan, local):
    assert len(local.loci()) == 6
    assert all(set(locus.credible_sets[0].variants) & simulated.causal for locus in local.loci().values())
    number, result = next(entry for entry in local.loci().items() if entry[1].is_shared)
    given = {"ld": plan.ld, "region": result.site.region}
    disease = load_locus(plan.gwas, cases=plan.cases, **given)
    for locus in (disease, local.dataset(number).first.load()):
        fit = finemap(locus)
        np.testing.assert_allclose(fit.pip[fit.credible_sets[0].variants], result.credible_sets[0].pip, atol=1e-6)
    assert len(result.coloc) == 2
    for pair in result.coloc:
        coloc = colocalize(disease, load_locus(plan.qtls[0], gene=pair.gene, **given))
        assert (pair.verdict, pair.jlim_p) == (coloc.verdict.call, coloc.of("jlim")[0].p_value)


def test_an_interrupted_scan_resumes_where_it_stopped(plan, local, tmp_path, monkeypatch):
    def stop_half_way(doing, share):
        if doing.startswith("Fine-mapping") and share >= 0.5:
            raise Cancelled

    token = watcher.set(stop_half_way)
    with pytest.raises(Cancelled):
        run(set_up(plan, tmp_path), jobs=1)
    watcher.reset(token)
    analysed, analyse = [], scan.analyse
    monkeypatch.setattr(scan, "analyse", lambda *given: analysed.append(given) or analyse(*given))
    run(study := set_up(plan, tmp_path), jobs=1)
    assert len(analysed) == 3
    assert_same(study, local)


def test_a_changed_file_starts_a_new_study(plan, tmp_path):
    first = set_up(rewritten(plan, tmp_path, lambda table: table), tmp_path)
    assert set_up(rewritten(plan, tmp_path, lambda table: table[1:]), tmp_path) != first


def test_the_command_reports_a_bad_locus_and_the_mhc_and_goes_on(plan, cli, tmp_path):
    def spoil(table):
        mhc = table["chromosome"] == 6
        frequency = table["effect_allele_frequency"].mask(table["chromosome"] == 2, 7)
        return table.assign(effect_allele_frequency=frequency, position=table["position"] - 10_000_000 * mhc)

    options = ["--ld", plan.ld, "--qtl", *plan.qtls, "--cases", 30_000, "--workspace", tmp_path, "--jobs", 2, "--json"]
    status, out, err = cli("scan", rewritten(plan, tmp_path, spoil).gwas, *options)
    loci = json.loads(out)["loci"]
    assert status == 0
    assert [len(locus["coloc"]) for locus in loci] == [2, 0, 2, 2, 2, 0]
    assert [loci[at]["findings"][0]["code"] for at in (1, 5)] == ["locus_failed", "set_aside"]
    assert "which cannot be right" in err


def test_distant_peaks_are_one_locus_only_if_they_are_in_ld(plan, tmp_path):
    """Half of the first locus moves 1 Mb on, and the second locus to 1.5 Mb past that."""
    bim = pd.read_csv(plan.ld.with_suffix(".bim"), sep="\t", header=None)
    bim[3] += 1_000_000 * ((bim[0] == 1) & (bim.index % 2 == 1)) + 2_500_000 * (bim[0] == 2)
    bim[0] = bim[0].replace(2, 1)
    bim.to_csv(tmp_path / "panel.bim", sep="\t", header=False, index=False)
    for suffix in (".bed", ".fam"):
        shutil.copy(plan.ld.with_suffix(suffix), tmp_path)
    placed = bim.set_index(1)
    moved = rewritten(
        plan, tmp_path, lambda t: t.assign(chromosome=t["id"].map(placed[0]), position=t["id"].map(placed[3]))
    )
    sites = outline(set_up(moved.model_copy(update={"ld": tmp_path / "panel.bed"}), tmp_path).plan).sites
    assert [round((s.region.end - s.region.start) / 5e5) for s in sites if s.region.chromosome == "1"] == [3, 1]


def test_a_gwas_is_not_cut_up_by_a_column_of_nearest_genes(plan, tmp_path):
    annotated = rewritten(
        plan, tmp_path, lambda table: table.assign(gene="G" + (table["position"] // 20_000).astype(str))
    )
    with pytest.raises(Refusal, match="may only name the nearest"):
        outline(set_up(annotated, tmp_path).plan)
    renamed = rewritten(plan, tmp_path, lambda table: table.assign(nearest_gene=table["id"]))
    assert len(outline(set_up(renamed, tmp_path).plan).sites) == 6


def test_a_panel_for_each_chromosome_and_a_tabix_qtl_file_give_the_same(plan, local, tmp_path):
    pysam = pytest.importorskip("pysam")
    for chromosome, suffix in product(range(1, 7), (".bed", ".bim", ".fam")):
        shutil.copy(plan.ld.with_suffix(suffix), tmp_path / f"chr{chromosome}{suffix}")
    table = pd.read_csv(plan.qtls[0], sep="\t").sort_values(["chromosome", "position"], kind="stable")
    table.to_csv(path := tmp_path / plan.qtls[0].name, sep="\t", index=False)
    packed = pysam.tabix_index(str(path), seq_col=1, start_col=2, end_col=2, line_skip=1)
    run(
        study := set_up(ScanPlan(**plan.model_dump() | {"ld": tmp_path / "chr{chr}", "qtls": [packed]}), tmp_path),
        jobs=1,
    )
    assert [path.name for path in study.folder.glob("*.parquet")] == ["table0.parquet"]
    assert_same(study, local)


def test_each_gene_of_a_qtl_file_is_a_locus(plan, tmp_path):
    genes = plan.model_copy(update={"gwas": plan.qtls[0], "qtls": (), "cases": None, "threshold": 1})
    sites = outline(set_up(genes, tmp_path).plan).sites
    assert sorted(site.gene for site in sites) == [f"GENE{n}{letter}" for n in range(1, 7) for letter in "AB"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"ld": "absent.bed"}, "no panel at"), ({"gwas": "absent.tsv"}, "absent.tsv"), ({"threshold": 8}, "a p-value")],
)
def test_bad_input_is_refused_before_anything_is_written(plan, tmp_path, change, cause):
    with pytest.raises(Refusal, match=cause):
        set_up(ScanPlan(**plan.model_dump() | change), tmp_path / "studies")
    assert not (tmp_path / "studies").exists()


def test_a_dask_cluster_gives_the_same_though_a_worker_is_killed(plan, local, tmp_path):
    from distributed import Client

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--scheduler-file", meeting_point, "--host", "127.0.0.1"]
        quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        process = stack.enter_context(subprocess.Popen([*command, *quiet], stderr=subprocess.DEVNULL))
        stack.callback(process.kill)
        return process

    meeting_point, study = str(tmp_path / "scheduler.json"), set_up(plan, tmp_path)
    with ThreadPoolExecutor(1) as thread, ExitStack() as stack:
        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny", "--name", name) for name in "01"]
        client = stack.enter_context(Client(scheduler_file=meeting_point, timeout=60, set_as_default=False))
        client.wait_for_workers(2, timeout=60)
        scanning = thread.submit(run, study, scheduler=client.scheduler.address)
        while not (busy := [address for address, tasks in client.processing().items() if tasks]):
            assert not scanning.done()
        workers[int(client.scheduler_info()["workers"][busy[0]]["name"])].kill()
        scanning.result(120)
    assert_same(study, local)


def test_a_row_repeated_under_a_second_gene_does_not_make_a_gwas_a_qtl_file(plan, tmp_path):
    def annotated(table):
        table = table.assign(gene="G" + (table["position"] // 20_000).astype(str))
        return pd.concat([table, table[::3].assign(gene="OTHER")]).sort_index()

    with pytest.raises(Refusal, match="may only name the nearest"):
        outline(set_up(rewritten(plan, tmp_path, annotated), tmp_path).plan)


@pytest.mark.parametrize("role", ["gwas", "qtls"])
def test_a_file_cut_at_a_p_value_is_refused(plan, tmp_path, role):
    cut = rewritten(plan, tmp_path, lambda table: table[(table["beta"] / table["standard_error"]).abs() > 5]).gwas
    with pytest.raises(Refusal, match=r"changed\.tsv: every p in it is under"):
        set_up(plan.model_copy(update={role: cut if role == "gwas" else (cut,)}), tmp_path)


def test_qtl_files_that_yield_nothing_do_not_pass_for_a_negative_result(plan, cli, tmp_path):
    table = pd.read_csv(plan.qtls[0], sep="\t")
    table.rename(columns={"gene": "Probe"}).to_csv(probes := tmp_path / "probes.tsv", sep="\t", index=False)
    table.assign(position=table["position"] + 10**6).to_csv(moved := tmp_path / "moved.tsv", sep="\t", index=False)
    _, _, err = cli("scan", plan.gwas, "--ld", plan.ld, "--qtl", probes, moved, "--workspace", tmp_path, "--jobs", 1)
    assert "6 of 6 pairs could not be compared, such as probes: 200 variants" in err
    assert "moved has no variant in any locus" in err


def test_a_p_of_0_does_not_stop_the_indexing(plan, tmp_path):
    def underflowed(table):
        z = (table["beta"] / table["standard_error"]).abs()
        return table.assign(p=(2 * stats.norm.sf(z)) * (z < z.max()))

    assert len(outline(set_up(rewritten(plan, tmp_path, underflowed), tmp_path).plan).sites) == 6
