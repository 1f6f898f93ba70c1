import numpy as np
import pandas as pd
import pytest

from locuslens.core import Refusal, finemap, load_locus
from tests.helpers import IDS, REFERENCE, R, base_table, reference, write, write_plink


@pytest.fixture
def statistics(tmp_path):
    return write(base_table(), tmp_path / "b.tsv")


def correlations(locus):
    return locus.ld.r(slice(None))


def test_plink_genotypes_follow_the_files_effect_allele(tmp_path):
    genotypes = np.random.default_rng(0).integers(0, 3, (21, 3))
    variants = [("chr1", "x", 1_000_000, "A", "G"), ("1", "y", 1_001_000, "G", "A"), ("1", "z", 1_003_000, "A", "G")]
    panel = write_plink(tmp_path / "panel.v1", variants, genotypes)
    for name in (panel, f"{panel}.bed"):
        locus = load_locus(write(base_table().head(4), tmp_path / "b.tsv"), ld=name)
        assert locus.has_ld.tolist() == [True, True, False, True]
        assert locus.ld.r_with(0)[[1, 3]] == pytest.approx(np.corrcoef(genotypes.T)[0, 1:] * [-1, 1], abs=1e-6)
        assert locus.column("panel_frequency")[1] == pytest.approx(1 - genotypes[:, 1].mean() / 2)


def test_recoding_and_shuffling_the_file_changes_no_pip(tmp_path):
    table = pd.read_csv(REFERENCE / "SYNGR1" / "gwas_shared.tsv.gz", sep="\t")
    flipped = table.iloc[::2].rename(columns={"effect_allele": "other_allele", "other_allele": "effect_allele"})
    flipped = flipped.assign(beta=-flipped["beta"], effect_allele_frequency=1 - flipped["effect_allele_frequency"])
    mixed = pd.concat([table.iloc[1::2], flipped]).sample(frac=1, random_state=0)
    locus = load_locus(write(mixed, tmp_path / "mixed.tsv"), ld=REFERENCE / "SYNGR1" / "genotypes", in_sample=True)
    assert finemap(locus).pip == pytest.approx(finemap(reference("SYNGR1", "gwas_shared")).pip[mixed.index], abs=1e-4)


@pytest.mark.parametrize("options", [{"sep": " "}, {"sep": "\t"}, {"sep": ","}, {"sep": ";", "decimal": ","}])
@pytest.mark.parametrize("labels", [{"header": False}, {"header": True}, {"header": True, "index": True}])
def test_text_matrices(tmp_path, statistics, options, labels):
    matrix = write(pd.DataFrame(R, IDS, IDS), tmp_path / "r.ld", float_format="%.6f", **options, **labels)
    assert correlations(load_locus(statistics, ld=matrix)) == pytest.approx(R, abs=1e-5)


def test_a_labelled_matrix_is_joined_by_id(tmp_path):
    by_p = base_table().sort_values("p_value")
    locus = load_locus(write(by_p, tmp_path / "b.tsv"), ld=write(pd.DataFrame(R, IDS, IDS), tmp_path / "r.ld"))
    assert correlations(locus) == pytest.approx(R[np.ix_(by_p.index, by_p.index)], abs=1e-6)


def test_a_bare_matrix_stays_in_step_when_rows_are_dropped(tmp_path):
    table = base_table()
    table.loc[5, ["beta", "p_value"]] = np.nan
    np.save(tmp_path / "r.npy", R)
    locus = load_locus(write(table, tmp_path / "b.tsv"), ld=tmp_path / "r.npy", region="1:1000000-1009000")
    kept = [0, 1, 2, 3, 4, 6, 7, 8, 9]
    assert correlations(locus) == pytest.approx(R[np.ix_(kept, kept)], abs=1e-6)


def test_a_bare_matrix_of_another_size_is_refused_with_both(tmp_path, statistics):
    np.save(tmp_path / "r.npy", R[1:, 1:])
    with pytest.raises(Refusal, match=r"r\.npy: .*199 rows.* 200"):
        load_locus(statistics, ld=tmp_path / "r.npy")


def test_a_pickled_matrix_is_not_opened(tmp_path, statistics):
    np.save(tmp_path / "r.npy", R.astype(object))
    with pytest.raises(Refusal, match="plain numbers"):
        load_locus(statistics, ld=tmp_path / "r.npy")


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        ("bed", b"text", "not a PLINK"),
        ("bed", b"\x6c\x1b\x01", "has 3 bytes"),
        ("bim", b"1 a 0\n", "six fields"),
        ("fam", None, "No such file"),
    ],
)
def test_broken_plink_files_are_named(tmp_path, statistics, suffix, content, cause):
    write_plink(tmp_path / "p", [("1", "s1", 1_000_000, "A", "G")], np.array([[0], [1], [2]]))
    broken = tmp_path / f"p.{suffix}"
    broken.unlink() if content is None else broken.write_bytes(content)
    with pytest.raises(Refusal, match=rf"p\.{suffix}: .*{cause}"):
        load_locus(statistics, ld=tmp_path / "p")


def test_a_panel_from_elsewhere_is_refused(statistics):
    with pytest.raises(Refusal, match=r"chr22:39.*chr1:1,000,000.*GRCh37 or GRCh38"):
        load_locus(statistics, ld=REFERENCE / "SYNGR1" / "genotypes")


def test_a_chain_file_lifts_positions_and_reversed_alleles(tmp_path, statistics):
    chain = tmp_path / "hg19ToHg38.over.chain"
    forward = "chain 9 chr1 9000000 + 999000 1001500 chr1 9000000 + 1999000 2001500 1\n2500\n\n"
    reverse = "chain 9 chr1 9000000 + 1001500 1002500 chr1 9000000 - 0 1000 2\n1000\n\n"
    chain.write_text(forward + reverse)
    locus = load_locus(statistics, chain=chain)
    assert locus.position.tolist() == [2_000_000, 2_001_000, 8_999_501]
    assert (locus.variants["effect_allele"].tolist(), locus.build) == (["A", "A", "T"], "GRCh38")
    assert len(locus.findings[-1].variants) == 197
    with pytest.raises(Refusal, match="lifts from GRCh37, but b is in GRCh38"):
        load_locus(statistics, chain=chain, build="GRCh38")
    with pytest.raises(Refusal, match="not a chain file"):
        load_locus(statistics, chain=statistics)


def test_real_irf5_lifts_to_its_published_positions(shared):
    statistics, chain = (
        shared / "published/IRF5/SLE_Bentham2015.tsv",
        shared / "published/annotation/hg19ToHg38.over.chain.gz",
    )
    locus = load_locus(statistics, chain=chain, ld=shared / "published/IRF5/1kg_eur405_b38")
    assert (locus.position == load_locus(statistics, columns={"position": "pos_b38"}).position).all()
    assert len(finemap(locus).credible_sets) == 2
