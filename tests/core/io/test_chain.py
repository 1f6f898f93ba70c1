"""Up to base 1020, old base p is new base 1021 − p, on the other strand. Later ones move by 4000.

old 1001–1020  ACGGTCATTTGACCAGTCAG
new    1–20    CTGACTGGTCAAATGACCGT
"""

import numpy as np
import pandas as pd
import pytest

from locuslens.core import load_locus
from locuslens.core.io.chain import lifted_variants
from locuslens.core.io.genotypes import listed_variants
from locuslens.core.io.panel import read_panel
from tests.helpers import write, write_plink

GENOTYPES = np.random.default_rng(0).integers(0, 3, (30, 5))


@pytest.fixture
def chain(tmp_path):
    (path := tmp_path / "hg19ToHg38.over.chain").write_text(
        "chain 9 chr1 9000 + 20 1020 chr1 9000 - 8000 9000 1\n1000\n\n"
        "chain 9 chr1 9000 + 1020 2020 chr1 9000 + 5020 6020 2\n1000\n\n"
    )
    return path


def variants(*sites):
    table = pd.DataFrame(sites)
    return listed_variants(pd.Series(["1"] * len(sites)), table[0], "v" + table[0].astype(str), table[1], table[2])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((1002, "T", "C"), (19, "A", "G")),
        ((1004, "AAG", "GTC"), (15, "CTT", "GAC")),  # new 15–17 is GAC
        ((1005, "TGG", "T"), (15, "NCC", "N")),  # CC comes between new 15 and 16
        ((1005, "T", "TGG"), (15, "N", "NCC")),
        ((1005, "T", "TCA"), (15, "N", "NTG")),  # new 14–15, TG, is lost
        ((1004, "A", "GT"), (16, "NT", "NAC")),
        ((1004, "GT", ""), (16, "NAC", "")),
        ((1004, "I", "D"), (17, "I", "D")),
        ((1004, "<DEL>", "G"), (16, "<DEL>", "NC")),
        ((1019, "CCC", "AGT"), None),  # its last base goes elsewhere
        ((1030, "T", "TCA"), (5030, "T", "TCA")),
        ((1030, "GG", "TC"), (5030, "GG", "TC")),
    ],
)
def test_alleles_on_the_reverse_strand(chain, before, after):
    lifted, kept = lifted_variants(variants(before, (1001, "C", "A")), chain)
    found = tuple(lifted.loc[0, ["position", "effect_allele", "other_allele"]])
    assert (found if kept[0] else None) == after


def test_a_reversed_indel_keeps_its_statistic_and_is_not_joined_to_another(tmp_path, chain):
    # Reversed letter by letter, 1007 A>AT would be 14 T>AT, and 1012 AC>A would be 9 GT>T.
    table = variants((1002, "T", "C"), (1004, "AAG", "GTC"), (1007, "AT", "A"), (1012, "A", "AC"), (1016, "A", "G"))
    statistics = write(
        table[["chromosome", "position", "effect_allele", "other_allele"]].assign(z=2), tmp_path / "g.tsv"
    )
    sites = [(19, "A", "G"), (15, "CTT", "GAC"), (14, "AT", "T"), (9, "T", "GT"), (5, "T", "C")]
    panel = write_plink(tmp_path / "p", [("1", ".", *site) for site in sites], GENOTYPES)
    locus = load_locus(statistics, chain=chain, ld=panel)
    assert locus.has_ld.tolist() == [True, True, False, False, True]
    assert locus.ld.r_with(1)[[0, 4]] == pytest.approx(np.corrcoef(GENOTYPES.T)[1, [0, 4]], abs=1e-6)
    assert [len(finding.variants) for finding in locus.findings if finding.code == "indels_reversed"] == [2]


def test_a_lifted_panel_finds_variants_of_several_bases(tmp_path, chain):
    sites = [(1002, "T", "C"), (1004, "AAG", "GTC"), (1007, "AT", "A"), (1030, "GG", "TC"), (1040, "A", "G")]
    panel = write_plink(tmp_path / "p", [("1", ".", *site) for site in sites], GENOTYPES)
    wanted = [(19, "A", "G"), (15, "CTT", "GAC"), (13, "NA", "N")]
    found = read_panel(panel, variants(*wanted), chain=chain).variants
    assert [*found[["position", "effect_allele", "other_allele"]].itertuples(index=False, name=None)] == wanted
