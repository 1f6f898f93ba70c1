import io
import json
import socket
import subprocess
import sys

import pandas as pd
import pytest

from tests.helpers import REFERENCE, base_table, expected, write

FOLDER = REFERENCE / "SYNGR1"
GWAS, EQTL = FOLDER / "gwas_shared.tsv.gz", FOLDER / "eqtl.tsv.gz"
LD = ("--ld", FOLDER / "genotypes", "--in-sample")


def test_finemap_json(cli):
    status, out, _ = cli("finemap", EQTL, *LD, "--weights", FOLDER / "weights.tsv.gz", "--method", "susie", "--json")
    result, theirs = json.loads(out), expected("SYNGR1")["susie"]["eqtl_weighted"]
    assert status == 0
    assert [variant["pip"] for variant in result["variants"]] == pytest.approx(theirs["pip"], abs=0.002)
    assert result["variants"][0]["position"] == 39_546_074
    assert set(result["credible_sets"][0]["variants"]) == {result["variants"][row]["id"] for row in theirs["sets"][0]}


def test_finemap_without_ld_uses_abf_and_says_so(cli):
    _, out, err = cli("finemap", GWAS, "--type", "binary")
    pips = pd.read_csv(io.StringIO(out), sep="\t")["pip"]
    assert pips.tolist() == pytest.approx(expected("SYNGR1")["abf"]["gwas_shared"]["pip"], abs=1e-6)
    assert err.startswith("ABF: One signal assumed")


def test_priors_and_their_folds(cli, tmp_path):
    (tmp_path / "peak.bed").write_text("chr22\t39747670\t39747671\n")

    def odds(*options):
        variants = json.loads(cli("finemap", GWAS, "--json", "--build", "hg19", *options)[1])["variants"]
        pip = {variant["position"]: variant["pip"] for variant in variants}
        return pip[39_747_671] / pip[39_747_780]

    assert odds("--track", f"{tmp_path / 'peak.bed'}:7") == pytest.approx(7 * odds())
    assert odds("--prior", "tss:100") > odds("--prior", "tss") > odds()


def test_coloc_json(cli):
    _, out, _ = cli("coloc", GWAS, EQTL, *LD, "--type1", "binary", "--sd2", "1", "--json")
    result = json.loads(out)
    assert result["verdict"] == "shared"
    assert [row["method"] for row in result["results"]][:5] == ["abf", *["susie"] * 4]
    assert result["results"][0]["H4"] == pytest.approx(expected("SYNGR1")["coloc_abf"]["gwas_shared"]["H4"], abs=1e-6)


def test_read_prints_gwas_ssf_and_keeps_text_from_becoming_a_formula(cli, tmp_path):
    table = base_table().replace({"variant_id": {"s1": "=cmd()"}})
    _, out, _ = cli("read", write(table, tmp_path / "b.tsv"), "--region", "1:1000000-1001000")
    printed = pd.read_csv(io.StringIO(out), sep="\t")
    assert printed["variant_id"].tolist() == ["'=cmd()", "s2"]
    assert (10 ** -printed["neg_log_10_p_value"]).tolist() == pytest.approx(table["p_value"].head(2).tolist())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["finemap", "nowhere.tsv"], "nowhere.tsv: No such file"),
        (["serve", "nowhere.tsv"], "nowhere.tsv: No such file"),
        (["finemap", FOLDER], "SYNGR1: Is a directory"),
        (["finemap", FOLDER / "genotypes.bed"], "genotypes.bed: this is a binary file"),
        (["finemap", GWAS, "--ld", "nothing"], "nothing: No such file"),
        (["finemap", GWAS, "--ld", GWAS], "gwas_shared.tsv.gz: "),
        (["finemap", GWAS, "--method", "susie"], "needs LD"),
        (["finemap", GWAS, "--method", "magic"], "invalid choice"),
        (["finemap", GWAS, "--prior", "magic"], "Choose from: protein, coding"),
        (["finemap", GWAS, "--n", "-5"], "sample size"),
        (["read", GWAS, "--region", "22"], "not a region"),
        (["read", GWAS, "--region", "1:1-2"], "no variants lie in"),
    ],
)
def test_refusals_are_one_line_and_status_2(cli, arguments, cause):
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        command = "import sys; from locuslens.dashboard.cli import main; sys.exit(main())"
        ran = subprocess.run(
            [sys.executable, "-c", command, "--port", port], capture_output=True, text=True, timeout=60
        )
    assert ran.returncode == 2
    assert f"Cannot listen on port {port}" in ran.stderr


def test_core_and_small_commands_do_not_import_dash_or_plotly():
    check = f"""
import importlib, pkgutil, sys
import locuslens.core
from locuslens.dashboard.cli import main
for module in pkgutil.walk_packages(locuslens.core.__path__, "locuslens.core."):
    importlib.import_module(module.name)
assert [main(command) for command in (["read", {str(GWAS)!r}], ["finemap", {str(GWAS)!r}], ["download"])] == [0, 0, 0]
print("loaded:", sorted({{"dash", "plotly", "flask"}} & set(sys.modules)), "locuslens.core.study.scan" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", check], text=True).endswith("loaded: [] True\n")


def test_configurations_trust_and_conditioning(cli):
    result = json.loads(cli("finemap", GWAS, *LD, "--method", "dap", "--json")[1])
    assert [found["trust"] for found in result["credible_sets"]] == ["solid", "solid"]
    assert max(result["causal_count"]) == result["causal_count"][2]
    first, second = (found["variants"] for found in result["credible_sets"])
    assert set(result["configurations"][0]["variants"]) <= {*first, *second}
    left = json.loads(cli("finemap", GWAS, *LD, "--condition", first[0], "--json")[1])
    assert [second[0] in found["variants"] for found in left["credible_sets"]] == [True]


def test_cohorts(cli):
    folder = REFERENCE.parents[1] / "data_samples" / "loci" / "LIF"
    a, b, c = ((folder / f"{name}_simulated.tsv.gz", folder / f"genotypes_{name}") for name in "ABC")
    result = json.loads(cli("finemap", a[0], "--ld", a[1], "--cohort", *b, "--cohort", *c, "--in-sample", "--json")[1])
    assert [len(found["variants"]) for found in result["credible_sets"]] == [1]
    assert 0 <= result["variants"][0]["i2"] <= 1
    assert cli("finemap", a[0], "--ld", a[1], "--cohort", b[0])[0] == 2


def test_another_programs_pips_stand_beside_ours(cli, tmp_path):
    (tmp_path / "theirs.snp").write_text("rsid prob\ns100 0.7\nelsewhere 0.2\n")
    _, out, _ = cli("finemap", write(base_table(), tmp_path / "b.tsv"), "--pips", tmp_path / "theirs.snp", "--json")
    assert {v["id"]: v["your_pip"] for v in json.loads(out)["variants"] if v["your_pip"]} == {"s100": 0.7}
