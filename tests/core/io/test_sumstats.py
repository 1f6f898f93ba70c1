import gzip

import numpy as np
import pandas as pd
import pytest

from locuslens.core import Refusal
from locuslens.core.data.region import Region
from locuslens.core.io.sumstats import read_sumstats
from tests.helpers import base_table, write

CLEAN = base_table().iloc[95:105].to_csv(sep="\t", index=False, lineterminator="\n")


@pytest.fixture
def read(tmp_path):
    def from_text(text, **options):
        (tmp_path / "file.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_sumstats(tmp_path / "file.txt", **options)

    return from_text


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(CLEAN.replace("\t", ","), id="commas"),
        pytest.param(CLEAN.replace("\t", ", "), id="commas and spaces"),
        pytest.param(CLEAN.replace("\t", ";").replace(".", ","), id="semicolons and decimal commas"),
        pytest.param(" " + CLEAN.replace("\t", "   ").replace("\n", " \n "), id="runs of spaces"),
        pytest.param("\ufeff" + CLEAN.replace("\n", "\r\n"), id="BOM and CRLF"),
        pytest.param('Table 2, "top" hits\n\n' + CLEAN.replace("\n", "\n\t\t\n"), id="title and empty rows"),
        pytest.param(CLEAN.replace("\n", "\t\n"), id="trailing tabs"),
        pytest.param(CLEAN.replace("\tA\tG", "\ta\tg").replace("\n1\t", "\nchr1\t"), id="lower case and chr"),
        pytest.param("#" + CLEAN.replace("base_pair_location", "Base Pair Location"), id="header spelling"),
        pytest.param(CLEAN.replace("\t20000", "\t20,000"), id="grouped digits"),
        pytest.param(CLEAN + CLEAN, id="written twice"),
    ],
)
def test_as_people_save_it(read, text):
    pd.testing.assert_frame_equal(read(text).variants, read(CLEAN).variants)


def test_gzip(tmp_path, read):
    (tmp_path / "file.tsv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    pd.testing.assert_frame_equal(read_sumstats(tmp_path / "file.tsv.gz").variants, read(CLEAN).variants)
    (tmp_path / "file.tsv.gz").write_bytes(gzip.compress(CLEAN.encode())[:-30])
    with pytest.raises(Refusal, match="cut short"):
        read_sumstats(tmp_path / "file.tsv.gz")


def test_p_values_past_a_float_keep_their_size(read):
    variants = read("SNP P\na 1e-450\nb 2.5E-700\nc 1\n").variants
    assert variants["log10p"].tolist() == pytest.approx([450, 699.60206, 0])
    assert variants["z"].iloc[0] == pytest.approx(45.43, abs=0.01)


def test_a_p_of_zero_gives_way_to_beta_and_se(read):
    assert read("SNP BETA SE P\na 0.9 0.02 0\n").variants["log10p"].item() == pytest.approx(441.47, abs=0.01)


def test_p_values_alone_are_unsigned_and_odds_ratios_are_binary(read):
    assert not read("SNP P\na 0.01\n").trait.signed
    odds = read("SNP A1 OR P\na C 0.5 0.05\n")
    assert (odds.trait.signed, odds.trait.type) == (True, "binary")
    assert odds.variants[["beta", "z", "se"]].iloc[0].tolist() == pytest.approx([-0.6931, -1.96, 0.3537], abs=1e-4)


def test_rows_without_a_statistic_are_left_out_and_named(read):
    statistics = read("SNP BETA SE\na 1 1\nb NA #N/A\nc 0 0\nd 2 1\n")
    assert statistics.variants["id"].to_dict() == {0: "a", 3: "d"}
    assert statistics.findings[0].variants == ("b", "c")


def test_chromosome_x_has_one_name(read):
    assert set(read("CHR BP Z\n23 1 1\nX 2 1\nchrX 3 1\n").variants["chromosome"]) == {"X"}


def test_a_region_includes_both_ends(tmp_path):
    statistics = read_sumstats(write(base_table(), tmp_path / "b.tsv"), region=Region.parse("chr1:1,001,000-1,003,000"))
    assert statistics.variants["id"].tolist() == ["s2", "s3", "s4"]


def test_a_file_of_several_genes_needs_a_choice(read):
    text = "gene SNP Z\nA a 1\nB a 2\n"
    with pytest.raises(Refusal, match=r"2 genes \(A and B\)"):
        read(text)
    assert read(text, gene="B").variants["z"].tolist() == [2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("just some words\n", "no column of p-values"),
        ("BETA SE\n1 1\n", "names or places"),
        ("SNP Z\n", "no rows"),
        ("SNP Z\na 1\nb oops\n", "line 3 has 'oops' for Z"),
        ("SNP BETA P\na 1 0\nb 1 0.5\n", "line 2 has a p of 0"),
        ("SNP P\na 7.3\n", "line 2 has '7.3' for P"),
        ("SNP BETA SE\na 1 -1\n", "line 2 has '-1' for SE"),
        ("CHR BP Z\n1 3.95E+07 1\n", "line 2 has '3.95E\\+07' for BP"),
        ("SNP,Z\na,1\nb,1,5\n", "line 3 has more"),
        ("SNP allele1 allele2 BETA SE\na A G 1 1\n", "which|whether allele1 or allele2"),
        ("SNP Z\na 1\na 2\n", "more than once"),
        ("SNP Z\na 1\n".encode("utf-16"), "not UTF-8"),
        (bytes(range(256)), "a binary file"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, text, cause):
    with pytest.raises(Refusal, match=f"file.txt: .*({cause})"):
        read(text)


def test_a_file_past_the_limit_is_refused_before_its_end_is_read(read):
    rows = "".join(f"rs{k} 1\n" for k in range(250_000))
    with pytest.raises(Refusal, match="at most 100,000 variants"):
        read(f"SNP Z\n{rows}last oops\n", most=100_000)
    with pytest.raises(Refusal, match="a line has over"):
        read("x" * 2_000_000)


@pytest.mark.parametrize("options", [{"region": Region("1", 1, 9)}, {"most": 1}])
def test_a_file_of_bare_ids__says_why_it_has_no_regions(read, options):
    with pytest.raises(Refusal, match="gives no positions"):
        read("SNP A1 A2 Z\nrs1 A G 1\nrs2 A G 2\n", **options)


@pytest.mark.parametrize("as_odds", [False, True])
def test_rounded_effects__give_way_to_the_p_value(read, as_odds):
    exact = base_table()
    z, se = exact["beta"] / exact["standard_error"], 0.003 + exact.index.to_series() / 50_000
    columns = {"beta": z * se, "se": se}
    if as_odds:
        columns = {name: np.exp((z + side) * se) for name, side in (("OR", 0), ("L95", -1.96), ("U95", 1.96))}
    table = exact.drop(columns=["beta", "standard_error"]).assign(**{k: v.round(3) for k, v in columns.items()})
    strong = z.abs() > 1
    assert read(table.to_csv(index=False)).variants["z"][strong].tolist() == pytest.approx(z[strong].tolist())


def test_a_frequency_of_0__is_unknown(read):
    variants = read("SNP A1 A2 Z EAF\nrs1 A G 1 0\nrs2 A G 2 0.3\n").variants
    assert variants["maf"].isna().tolist() == [True, False]
