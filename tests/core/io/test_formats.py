"""Each program's own layout, with the trap that it sets."""

import csv
import gzip

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from locuslens.core import Refusal, finemap, load_locus
from locuslens.core.io.sumstats import read_sumstats
from tests.helpers import IDS, R, base_table, write

# Each says the same: on chromosome 1 at 500, allele T rather than C raises the trait by 0.2, with an se of 0.1.
LAYOUTS = {
    "PLINK 2": "#CHROM POS ID REF ALT A1 TEST OR LOG(OR)_SE\n1 500 v T C T ADD 1.221403 0.1\n1 500 v T C T AGE 9 1",
    "SAIGE": "CHR POS MarkerID Allele1 Allele2 AF_Allele2 BETA SE Tstat\n1 500 v C T 0.3 0.2 0.1 20",
    "METAL": "MarkerName Allele1 Allele2 FreqSE Effect StdErr HetPVal\n1:500 t c 9 0.2 0.1 0.9",
    "BOLT": "SNP CHR BP GENPOS ALLELE1 ALLELE0 BETA SE P_BOLT_LMM_INF\nv 1 500 0.4 T C 0.2 0.1 0.0455",
    "REGENIE": "CHROM GENPOS ID ALLELE0 ALLELE1 BETA SE LOG10P\n1 500 v C T 0.2 0.1 1.342",
    "old Catalog": "hm_chrom hm_pos hm_other_allele hm_effect_allele hm_beta chromosome base_pair_location "
    "effect_allele beta standard_error\n1 500 C T 0.2 1 77 C -0.2 0.1",
    "GTEx": "gene_id variant_id maf slope slope_se\ng chr1_500_C_T_b38 0.3 0.2 0.1",
    "Pan-UKB": "chr pos ref alt beta_AFR se_AFR beta_meta se_meta\n1 500 C T 9 9 0.2 0.1",
    "FinnGen meta": "#CHR POS REF ALT fg_beta all_inv_var_meta_beta all_inv_var_meta_sebeta\n1 500 C T 9 0.2 0.1",
    "intervals": "chr pos ea nea OR L95 U95\n1 500 T C 1.221403 1.004012 1.485864",
    "GWAS-VCF": "##fileformat=VCFv4.2\n" * 600 + "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT s\n"
    "1 500 v C T . PASS . SE:ES 0.1:0.2\n1 600 w C T . PASS AF=0.1 ES:SE:AF 1:1:0.1",
}


def saved(tmp_path, text, name="file.txt"):
    (tmp_path / name).write_text(text.replace(" ", "\t") + "\n")
    return tmp_path / name


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(tmp_path, name):
    row = read_sumstats(saved(tmp_path, LAYOUTS[name])).variants.iloc[0]
    assert row[["chromosome", "position", "effect_allele", "other_allele"]].tolist() == ["1", 500, "T", "C"]
    assert row[["beta", "se", "z", "log10p"]].tolist() == pytest.approx([0.2, 0.1, 2, 1.342], abs=1e-3)


def test_files_without_a_header(tmp_path):
    assert read_sumstats(saved(tmp_path, "rs1 3.5\nrs2 -1", "locus.z")).variants["z"].tolist() == [3.5, -1]
    row = read_sumstats(saved(tmp_path, "g chr1 9 9 + 3 491 v chr1 500 500 0.0455 -0.2 1")).variants.iloc[0]
    assert row[["position", "z"]].tolist() == pytest.approx([500, -2], abs=1e-3)


def test_what_the_header_cannot_tell_is_asked_for_and_then_used(tmp_path):
    path = saved(tmp_path, "rsid allele1 allele2 a.Zscore b.Zscore\nv C T 1 2")
    with pytest.raises(Refusal, match=r"--column z=a\.Zscore"):
        read_sumstats(path)
    with pytest.raises(Refusal, match="--column effect_allele=allele2"):
        read_sumstats(path, columns={"z": "b.Zscore"})
    row = read_sumstats(path, columns={"z": "b.Zscore", "effect_allele": "allele2"}).variants.iloc[0]
    assert row[["effect_allele", "other_allele", "z"]].tolist() == ["T", "C", 2]


def test_sample_sizes_in_a_daner_header_and_in_yaml(tmp_path):
    daner = read_sumstats(saved(tmp_path, "SNP FRQ_A_100 FRQ_U_300 OR SE\nv 0.1 0.1 1.2 0.1"))
    assert (daner.variants["n"].item(), daner.trait.case_fraction) == (400, 0.25)
    meta = "genome_assembly: GRCh38\nsamples:\n- {sample_size: 70, case_control_study: true}\n- sample_size: 30\n"
    (tmp_path / "s.tsv-meta.yaml").write_text(meta)
    ssf = read_sumstats(saved(tmp_path, "rsid beta standard_error\nv 1 1", "s.tsv"))
    assert (ssf.variants["n"].item(), ssf.build, ssf.trait.type) == (100, "GRCh38", "binary")


@pytest.mark.parametrize("suffix", ["parquet", "xlsx"])
def test_other_containers(tmp_path, suffix):
    table, path = base_table(), tmp_path / f"b.{suffix}"
    table.to_parquet(path) if suffix == "parquet" else table.to_excel(path, index=False, startrow=2)
    pd.testing.assert_frame_equal(
        read_sumstats(path).variants, read_sumstats(write(table, tmp_path / "b.tsv")).variants
    )
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(Refusal, match="cut short"):
        read_sumstats(path)


def test_vcf_genotypes_with_several_alleles_haploid_calls_and_a_choice_of_people(tmp_path):
    head = "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b c d e\n"
    sites = (
        "chr1 1000000 . G C,A . . . GT 0|2 2/2 1|0 0|0 ./.\nchr1 1001000 . A G . . . GT:DP 1:9 0:9 0|1:9 1|1:9 0|0:9"
    )
    panel, statistics = saved(tmp_path, head + sites, "p.vcf"), write(base_table().head(2), tmp_path / "b.tsv")
    assert load_locus(statistics, ld=panel).column("panel_frequency") == pytest.approx([3 / 8, 0.5])
    locus = load_locus(statistics, ld=panel, samples=saved(tmp_path, "a\nb\nc\nd"))
    assert locus.ld.r_with(0)[1] == pytest.approx(np.corrcoef([1, 2, 0, 0], [0, 2, 1, 0])[0, 1], abs=1e-6)
    assert locus.ld.panel_size == 4


def test_ragged_triangles_pair_tables_and_polyfun_files_give_the_same_ld(tmp_path):
    table = base_table().head(30)
    statistics, r = write(table, tmp_path / "b.tsv"), R[:30, :30]
    triangle = saved(tmp_path, "\n".join(" ".join(f"{x:g}" for x in r[k, : k + 1]) for k in range(30)), "t.ld")
    pairs = [f"{IDS[a]} {IDS[b]} {r[a, b]}" for a in range(30) for b in range(a)]
    sparse.save_npz(tmp_path / "w.npz", sparse.coo_matrix(np.tril(R) - np.eye(200) / 2))
    names = "".join(f"{name}\t1\t{1_000_000 + 1000 * k}\tG\tA\n" for k, name in enumerate(IDS))
    (tmp_path / "w.gz").write_bytes(gzip.compress(f"rsid\tchromosome\tposition\tallele1\tallele2\n{names}".encode()))
    for path in (triangle, saved(tmp_path, "\n".join(["SNP_A SNP_B R", *pairs]), "p.ld"), tmp_path / "w.npz"):
        assert load_locus(statistics, ld=path).ld.r(slice(None)) == pytest.approx(r, abs=1e-5)
    with pytest.raises(Refusal, match="lacks 1 pair,"):
        finemap(load_locus(statistics, ld=saved(tmp_path, "\n".join(["SNP_A SNP_B R", *pairs[1:]]), "p.ld")))


ASKS = {"finemap_v14.z": {"effect_allele": "allele2"}, "paintor.locus": {"z": "hdl.Zscore"}}


def test_real_files_give_their_expected_first_row(shared):
    with (shared / "formats" / "EXPECTED.tsv").open(encoding="utf-8") as file:
        cases = [case for case in csv.DictReader(file, delimiter="\t") if case["neglog10p"]]
    assert len(cases) > 30
    for case in cases:
        path, options = shared / "formats" / case["file"], {"columns": ASKS.get(case["file"])}
        try:
            statistics = read_sumstats(path, **options)
        except Refusal as refusal:
            first_gene = str(refusal).split("genes (")[1].split(",")[0].split(" and ")[0]
            statistics = read_sumstats(path, gene=first_gene)
        row = statistics.variants.iloc[0]
        for theirs, ours in {
            "chrom": "chromosome",
            "pos": "position",
            "effect_allele": "effect_allele",
            "other_allele": "other_allele",
        }.items():
            assert not case[theirs] or str(row[ours]) == case[theirs], case["file"]
        for theirs, ours in {"beta": "beta", "se": "se", "neglog10p": "log10p"}.items():
            assert not case[theirs] or row[ours] == pytest.approx(
                float(case[theirs]), rel=1e-3, abs=0.003 * (ours == "log10p")
            ), case["file"]


@pytest.mark.parametrize(("statistics", "matrix"), [("caviar.z", "caviar.ld"), ("finemap_old.z", "finemap_old.ld")])
def test_real_inputs_of_other_programs_open_with_their_ld(shared, statistics, matrix):
    locus = load_locus(shared / "formats" / statistics, ld=shared / "formats" / matrix)
    assert locus.has_ld.all()
    assert not locus.unfit


def test_a_spreadsheets_error_cell_is_a_missing_value(tmp_path):
    pd.DataFrame({"SNP": ["a", "b"], "Z": ["#DIV/0!", 2]}).to_excel(tmp_path / "e.xlsx", index=False, engine="openpyxl")
    assert read_sumstats(tmp_path / "e.xlsx").variants["id"].tolist() == ["b"]


def test_a_vcf_call_that_is_no_genotype_is_refused(tmp_path):
    text = "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b c\n1 1000000 . G A . . . GT 0|1 1|1 G/A"
    with pytest.raises(Refusal, match="'G/A' is not a genotype call"):
        load_locus(write(base_table(), tmp_path / "b.tsv"), ld=saved(tmp_path, text, "p.vcf"))


@pytest.mark.parametrize("columns", [{"other_allele": "ALT"}, {"effect_allele": "REF"}])
def test_correcting_one_allele_makes_the_other_its_partner(tmp_path, columns):
    row = read_sumstats(saved(tmp_path, "CHR BP REF ALT Z\n1 5 A G 2", "a.txt"), columns=columns).variants.iloc[0]
    assert (row["effect_allele"], row["other_allele"]) == ("A", "G")


def test_the_eqtl_catalogue_gives_frequency_and_size_as_allele_counts(tmp_path):
    row = read_sumstats(
        saved(tmp_path, "variant maf pvalue ac an\nchr1_5_A_G 0.25 0.01 300 400", "a.txt")
    ).variants.iloc[0]
    assert (row["frequency"], row["n"]) == (0.75, 200)
