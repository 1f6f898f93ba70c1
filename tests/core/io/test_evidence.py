"""What a file says is held against its other columns, the panel and the genome."""

import gzip
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from locuslens.core import Refusal, colocalize, finemap, load_locus
from locuslens.core.io.sumstats import read_sumstats
from locuslens.core.workspace import LocusPlan, PanelFile, TraitFile, Workspace, write_locus
from locuslens.core.workspace.sources.forms import r_genotypes
from tests.helpers import REFERENCE, base_table, codes, write

PANEL = REFERENCE / "SYNGR1" / "genotypes.bed"
EQTL = REFERENCE / "SYNGR1" / "eqtl.tsv.gz"
MUNGED = {"variant_id": "SNP", "chromosome": "CHR", "base_pair_location": "BP", "other_allele": "A1"}
MUNGED |= {"effect_allele": "A2", "effect_allele_frequency": "FRQ", "beta": "BETA", "standard_error": "SE", "n": "N"}


@pytest.fixture(scope="module")
def gwas():
    return pd.read_csv(REFERENCE / "SYNGR1" / "gwas_shared.tsv.gz", sep="\t")


def reasons(first, ld=PANEL):
    return " ".join(colocalize(first, load_locus(EQTL, ld=ld)).verdict.reasons)


def saved(tmp_path, trait):
    workspace = Workspace(tmp_path / "workspace")
    with workspace.new_locus("mine") as (key, folder):
        write_locus(LocusPlan("mine", [trait]), folder)
    return workspace.datasets()[key].first.load()


def test_mungesumstats__is_read_by_its_frequencies_also_once_saved(gwas, tmp_path):
    path = write(gwas[list(MUNGED)].rename(columns=MUNGED), tmp_path / "munged.tsv")
    for locus in (load_locus(path, ld=PANEL), saved(tmp_path, TraitFile(path, "munged", ld=PanelFile(PANEL)))):
        assert locus.variants["effect_allele"].tolist() == gwas["effect_allele"].tolist()
        assert locus.column("panel_frequency") == pytest.approx(locus.column("frequency"), abs=0.01)
        assert "effect_allele_swapped" in codes(locus)


def test_a_maf_beside_a_major_effect_allele__is_not_taken_for_mungesumstats(gwas, tmp_path):
    is_minor = gwas["effect_allele_frequency"] < 0.5
    table = gwas[list(MUNGED)].rename(columns=MUNGED)
    table = table.assign(A1=table["A1"].where(is_minor, table["A2"]), A2=table["A2"].where(is_minor, table["A1"]))
    table = table.assign(FRQ=0.5 - (table["FRQ"] - 0.5).abs())
    locus = load_locus(write(table, tmp_path / "a.tsv"), ld=PANEL)
    assert (locus.variants["effect_allele"].tolist(), len(locus.trait.assumptions)) == (table["A1"].tolist(), 1)


def test_plinks_chromosome_25__stays_x_once_saved(tmp_path):
    table = base_table().drop(columns="variant_id").assign(chromosome=25).rename(columns={"chromosome": "CHR"})
    assert saved(tmp_path, TraitFile(write(table, tmp_path / "a.tsv"), "a")).region.chromosome == "X"


def test_a_bare_a1__is_said_to_be_assumed_until_frequencies_confirm_it(gwas, tmp_path):
    table = gwas.rename(columns={"effect_allele": "A1", "other_allele": "A2", "effect_allele_frequency": "freq"})
    assert "assumes" not in reasons(load_locus(write(table, tmp_path / "a.tsv"), ld=PANEL))
    path = write(table.drop(columns="freq"), tmp_path / "a.tsv")
    for locus in (load_locus(path, ld=PANEL), saved(tmp_path, TraitFile(path, "a", ld=PanelFile(PANEL)))):
        assert "This assumes that A1 is the effect allele of a." in reasons(locus)
        assert "effect_allele_assumed" in codes(finemap(locus))
    assert "assumes" not in reasons(load_locus(path, ld=PANEL, columns={"effect_allele": "A1"}))


def test_mirrored_frequencies__are_asked_about_and_either_answer_is_taken(gwas, tmp_path):
    table = gwas.assign(effect_allele=gwas["other_allele"], other_allele=gwas["effect_allele"])
    path = write(table, tmp_path / "a.tsv")
    with pytest.raises(Refusal, match=r"mirrors the panel's.*effect_allele=other_allele.*maf=effect_allele_frequency"):
        load_locus(path, ld=PANEL)
    right = load_locus(path, ld=PANEL, columns={"effect_allele": "other_allele"})
    assert right.variants["effect_allele"].tolist() == gwas["effect_allele"].tolist()
    assert not right.findings
    as_titled = load_locus(path, ld=PANEL, columns={"maf": "effect_allele_frequency"})
    assert as_titled.variants["effect_allele"].tolist() == gwas["other_allele"].tolist()
    # Where nobody can be asked, or there is no panel, the direction is withheld.
    assert "No direction can be given" in reasons(load_locus(path, ld=PANEL, ask=False))
    assert "No direction can be given" in reasons(load_locus(path), None)


def test_a_maf_under_the_name_of_a_frequency__is_not_shown_as_the_effect_alleles(gwas, tmp_path):
    minor = 0.5 - (gwas["effect_allele_frequency"] - 0.5).abs()
    locus = load_locus(write(gwas.assign(effect_allele_frequency=minor), tmp_path / "a.tsv"), ld=PANEL)
    assert np.isnan(locus.column("frequency")).all()
    assert locus.column("maf") == pytest.approx(minor)


def test_an_unknown_column_of_alleles__is_asked_about(tmp_path):
    table = base_table().rename(columns={"effect_allele": "ALT", "other_allele": "REF"})
    path = write(table.assign(risk=np.resize(["A", "G"], 200)), tmp_path / "a.tsv")
    with pytest.raises(Refusal, match="risk holds alleles too"):
        read_sumstats(path)
    assert read_sumstats(path, columns={"effect_allele": "risk"}).variants["other_allele"].tolist()[:2] == ["G", "A"]
    assert len(read_sumstats(write(table.assign(risk="A"), path)).variants) == 200


@pytest.mark.parametrize("lacking", [[], ["p_value"], ["standard_error"]])
def test_odds_ratios_called_beta(gwas, tmp_path, lacking):
    table = gwas.assign(beta=np.exp(gwas["beta"])).drop(columns=lacking)
    path = write(table, tmp_path / "a.tsv")
    if lacking == ["p_value"]:
        with pytest.raises(Refusal, match="--column odds_ratio=beta"):
            read_sumstats(path)
    read = read_sumstats(path, columns={"odds_ratio": "beta"} if lacking == ["p_value"] else None)
    assert read.variants["beta"].to_numpy() == pytest.approx(gwas["beta"])
    assert read.trait.type == "binary"


def test_effects_turned_to_the_raising_allele__stay_betas(gwas, tmp_path):
    table = gwas.assign(beta=16 * gwas["beta"].abs(), standard_error=16 * gwas["standard_error"])
    assert 2 / 3 < table["beta"].median() < 1.5
    assert read_sumstats(write(table, tmp_path / "a.tsv")).variants["beta"].to_numpy() == pytest.approx(table["beta"])


def test_a_count_of_studies__is_no_sample_size(gwas, tmp_path):
    path = write(gwas.assign(n=12), tmp_path / "a.tsv")
    assert (load_locus(path).n, "sample_size_impossible" in codes(load_locus(path))) == (None, True)
    assert (load_locus(path, n=50_000).n, codes(load_locus(path, n=50_000))) == (50_000, set())
    assert load_locus(write(gwas, path), n=12).n == 50_000


def test_the_set_of_statistics_that_was_read__is_named_and_the_other_can_be_had(tmp_path):
    table = base_table().rename(columns={"effect_allele": "refA", "beta": "b", "standard_error": "se"})
    path = write(table.assign(bC=table["b"] / 2, bC_se=0.02).drop(columns="other_allele"), tmp_path / "a.cma.cojo")
    for locus in (load_locus(path), saved(tmp_path, TraitFile(path, "a"))):
        assert locus.z.max() == pytest.approx(4)
        assert "Read: bC and bC_se, the result of COJO's conditional analysis. Not read: b" in str(locus.findings[0])
    assert load_locus(path, columns={"beta": "b"}).z.max() == pytest.approx(8)


def test_several_tests(tmp_path):
    def read(*tests):
        parts = [base_table().assign(TEST=test, beta=lambda t, k=k: t["beta"] / k) for k, test in enumerate(tests, 1)]
        return read_sumstats(write(pd.concat(parts).drop(columns="p_value"), tmp_path / "a.tsv"))

    assert read("age", "ADD", "ADDxage", "ADD-INT_SNP").variants["z"].max() == pytest.approx(4)
    assert read(*["SEX"] * 40, "ADD").variants["z"].max() == pytest.approx(8 / 41)
    assert "of the REC test" in str(read("REC").findings[0])
    with pytest.raises(Refusal, match="none is the additive one"):
        read("ADD-INT_SNP", "ADD-INT_2DF")


def test_gwas_ssf__coordinates_cases_and_chromosome_25(tmp_path):
    path = write(base_table().assign(chromosome=25), tmp_path / "a.tsv")
    samples = "samples:\n- {sample_size: 20000, case_control_study: true, case_count: 2000, control_count: 18000}"
    (tmp_path / "a.tsv-meta.yaml").write_text(f"coordinate_system: 0-based\n{samples}")
    for locus in (load_locus(path), saved(tmp_path, TraitFile(path, "a"))):
        assert (locus.region.exact, locus.trait.case_fraction) == ("MT:1000001-1199001", 0.1)


@pytest.mark.parametrize("contig", ["OZ099911.1", "scaffold_A", "2L", "Z"])
def test_any_contig(tmp_path, contig):
    path = write(base_table().assign(chromosome=contig), tmp_path / "a.tsv")
    assert len(load_locus(path, region=f"{contig}:1,000,000-1,009,000")) == 10


@pytest.mark.parametrize(
    ("name", "above", "title"),
    [
        ("GCST1_buildGRCh38.tsv", "", "pos"),
        ("cd_build38.txt", "", "pos"),
        ("a.tsv", "", "pos_b38"),
        ("a.tsv", "##genomeReference=GRCh38\n", "pos"),
    ],
)
def test_a_build_in_a_name_or_a_header(tmp_path, name, above, title):
    (tmp_path / name).write_text(above + base_table().rename(columns={"base_pair_location": title}).to_csv(index=False))
    assert load_locus(tmp_path / name).build == "GRCh38"


def test_a_wrong_build__is_shown_by_the_positions_or_by_the_panel(tmp_path):
    wrong = load_locus(EQTL, build="GRCh38")
    assert (wrong.build, codes(wrong)) == ("GRCh37", {"wrong_build"})
    assert (load_locus(EQTL, build="GRCh37").findings, load_locus(EQTL).build) == ((), None)
    table = base_table().head(3)
    np.savetxt(tmp_path / "hg38.ld", np.eye(3))
    (tmp_path / "hg38.bim").write_text("".join(f"1 s{k + 1} 0 {1_000_000 + 1000 * k} A G\n" for k in range(3)))
    assert "wrong_build" in codes(load_locus(write(table, tmp_path / "a.tsv"), ld=tmp_path / "hg38.ld", build="GRCh37"))


def test_weights_for_few_variants__are_reported(cli, tmp_path):
    weights = write(pd.DataFrame({"variant_id": ["s1", "s2", "s3"], "weight": [1, 2, 3]}), tmp_path / "w.tsv")
    _, _, told = cli("finemap", write(base_table(), tmp_path / "a.tsv"), "--weights", weights)
    assert "warning: w.tsv has weights for 3 of the 200 variants" in told


def test_samples_that_the_panel_lacks__are_reported_also_once_saved(tmp_path):
    people = [line.split()[1] for line in PANEL.with_suffix(".fam").read_text().splitlines()]
    (samples := tmp_path / "keep.txt").write_text("\n".join([*people[:10], *(f"x{k}" for k in range(40))]))
    kept = saved(tmp_path, TraitFile(EQTL, "a", ld=PanelFile(PANEL, samples)))
    for locus in (load_locus(EQTL, ld=PANEL, samples=samples), kept):
        assert any(str(finding).startswith("10 of the 50 people") for finding in locus.findings)


def test_a_published_panel__counts_the_first_allele_of_its_ids_also_where_already_installed(tmp_path, monkeypatch):
    import rdata
    import xarray

    counts = np.array([[2, 0], [2, 1], [1, 0], [2, 0]], dtype=float)
    ids = ["chr1_1000000_A_G", "chr1_1001000_A_G"]
    monkeypatch.setattr(rdata, "read_rds", lambda _: xarray.DataArray(counts, {"a": list("pqrs"), "b": ids}))
    statistics, workspace = write(base_table().head(2), tmp_path / "a.tsv"), Workspace(tmp_path / "workspace")
    plan = LocusPlan("a", [TraitFile(statistics, "a", ld=PanelFile(r_genotypes(tmp_path / "p.rds", tmp_path)))])
    with workspace.new_locus("a") as (key, folder):
        write_locus(replace(plan, more={"sources": [{"address": "p.rds"}]}), folder)
    bim = workspace.folder_of(key) / "panel1.bim"
    right = bim.read_text()
    bim.write_text(right.replace("\tA\tG", "\tG\tA"))  # as 0.1.0 wrote it
    locus = Workspace(workspace.folder).datasets()[key].first.load()
    assert (locus.column("panel_frequency").tolist(), bim.read_text()) == ([7 / 8, 1 / 8], right)


def test_a_locus_saved_with_mirrored_frequencies__still_opens(gwas, tmp_path):
    (folder := tmp_path / "loci" / "old").mkdir(parents=True)
    table = gwas.assign(effect_allele_frequency=1 - gwas["effect_allele_frequency"])
    (folder / "trait1.tsv.gz").write_bytes(gzip.compress(table.to_csv(sep="\t", index=False).encode()))
    traits = {"trait1": {"name": "old", "file": "trait1.tsv.gz", "ld": str(PANEL)}}
    (folder / "locus.json").write_text(json.dumps({"format": 1, "title": "old", "traits": traits}))
    locus = Workspace(tmp_path).datasets()["workspace:old"].first.load()
    assert (len(locus), codes(locus)) == (len(gwas), {"effect_allele_disputed"})
