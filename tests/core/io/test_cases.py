"""The simulated files of each reported fault, which lie beside the published data."""

import json

import numpy as np
import pandas as pd
import pytest

from locuslens.core import finemap, load_locus
from locuslens.core.io.sumstats import read_sumstats
from tests.helpers import sets_of


def test_every_layout_reads_as_the_truth(shared):
    folder = shared / "cases" / "layouts"
    truth = pd.read_csv(folder / "TRUTH.tsv", sep="\t")
    paths = [path for path in folder.iterdir() if path.suffix != ".yaml"]
    assert len(paths) > 30
    for path in paths:
        read = read_sumstats(path).variants
        sign = np.where(read["effect_allele"] == truth["other_allele"], -1, 1)
        expected = {
            "z": sign * truth["beta"] / truth["standard_error"],
            "beta": sign * truth["beta"],
            "frequency": abs((sign < 0) - truth["effect_allele_frequency"]),
            "n": truth["n"],
        }
        for name, values in expected.items():
            assert read[name].isna().all() or read[name].tolist() == pytest.approx(list(values), abs=0.01), path.name
        assert not read["chromosome"].iloc[0] or read["position"].equals(truth["base_pair_location"]), path.name


@pytest.mark.parametrize(
    ("case", "statistics", "ld", "cause"),
    [
        *(("n_is_study_count", f"k{k}.meta", "panel.bed", "rs900230") for k in (2, 12, 30)),
        ("eqtlgen_layout", "cis.txt", "panel.bed", "rs900108"),
        ("ieugwasr_matrix_labels", "stats.tsv", "matrix.ld", "rs900088"),
        *(("regenie_test_rows", f"{name}.regenie", "panel.bed", "rs900100") for name in ("rec", "gxe")),
    ],
)
def test_one_set_holds_the_cause(shared, case, statistics, ld, cause):
    folder = shared / "cases" / case
    (found,) = sets_of(finemap(load_locus(folder / statistics, ld=folder / ld)))
    assert cause in found


def test_plinks_files_in_any_pairing(shared):
    folder = shared / "cases" / "plink_ld"
    matrices = ["panel.ld", "kept.ld", "p2.vcor", "p2.unphased.vcor1", "bin.ld.bin", "hail_upper.tsv", "pf_cache.npz"]
    for statistics in ("alt.tsv", "gw.y.glm.linear", "four.meta", "inter.assoc.linear"):
        for ld in ("panel.bed", *matrices):
            fit = finemap(load_locus(folder / statistics, ld=folder / ld))
            assert sets_of(fit) == [{"1:1050000:A:G"}], (statistics, ld)
    assert not read_sumstats(folder / "q.qassoc").variants["effect_allele"].any()


@pytest.mark.parametrize(
    ("case", "first"), [("mungesumstats_a2", "gwas.tsv"), ("cojo_conditional_file", "cond.cma.cojo")]
)
def test_the_allele_raises_both(shared, cli, case, first):
    folder = shared / "cases" / case
    for ld in (["--ld", folder / "panel.bed"], []):
        told = json.loads(cli("coloc", folder / first, folder / "eqtl.tsv", *ld, "--json")[1])
        assert told["verdict"] == "shared"
        assert any(reason.endswith("raises eqtl.") for reason in told["reasons"])
