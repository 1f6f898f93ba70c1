"""Matrices as programs write them: in any form, signed for any allele, or squared."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.reference.simulated_loci import simulate
from locuslens.core import LD, Locus, Refusal, finemap, load_locus
from locuslens.core.workspace import LocusPlan, PanelFile, TraitFile, Workspace, write_locus
from tests.helpers import R, base_table, codes, write

SIGNS = np.resize([1, 1, -1], 30)
TRUE = R[:30, :30]
OTHERWISE = TRUE * SIGNS * SIGNS[:, None]
IDS = [f"rs{k}" for k in range(30)]


@pytest.fixture
def statistics(tmp_path):
    """No signal, so that only the files' own labels can give the signs."""
    return write(base_table(np.full(200, 0.01)).head(30).assign(variant_id=IDS), tmp_path / "a.tsv")


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("shape", ["square", "triangle"])
def test_plinks_binary_matrices(statistics, tmp_path, kind, shape):
    (TRUE if shape == "square" else TRUE[np.tri(30, dtype=bool)]).astype(kind).tofile(path := tmp_path / "a.ld.bin")
    assert load_locus(statistics, ld=path).ld.r(slice(None)) == pytest.approx(TRUE, abs=1e-6)
    path.write_bytes(path.read_bytes()[:-24])
    with pytest.raises(Refusal, match="cut short"):
        load_locus(statistics, ld=path)


def test_hails_upper_triangle(statistics, tmp_path):
    (path := tmp_path / "a.txt").write_text("".join("\t".join(map(str, TRUE[k, k:])) + "\n" for k in range(30)))
    assert load_locus(statistics, ld=path).ld.r(slice(None)) == pytest.approx(TRUE, abs=1e-6)


def test_labels_and_columns_that_name_the_counted_allele__also_once_saved(statistics, tmp_path):
    counted, other = np.where(SIGNS > 0, "A", "G"), np.where(SIGNS > 0, "G", "A")
    labels = [f"{name}_{a}_{b}" for name, a, b in zip(IDS, counted, other, strict=True)]
    pd.DataFrame(OTHERWISE, labels, labels).to_csv(tmp_path / "ieugwasr.ld", sep="\t")
    pairs = [(IDS[a], counted[a], IDS[b], counted[b], OTHERWISE[a, b]) for a in range(30) for b in range(a)]
    write(pd.DataFrame(pairs, columns=["ID_A", "MAJ_A", "ID_B", "MAJ_B", "UNPHASED_R"]), tmp_path / "plink2.vcor")
    workspace = Workspace(tmp_path / "workspace")
    for path in (tmp_path / "ieugwasr.ld", tmp_path / "plink2.vcor"):
        with workspace.new_locus("a") as (key, folder):
            write_locus(LocusPlan("a", [TraitFile(statistics, "a", ld=PanelFile(path))]), folder)
        for locus in (load_locus(statistics, ld=path), workspace.datasets()[key].first.load()):
            assert locus.ld.r(slice(None)) == pytest.approx(TRUE, abs=1e-6)


def false_sets(truth, r, **given):
    try:
        fit = finemap(Locus.from_arrays(z=truth.z, n=truth.n, ld=LD.from_matrix(r), **given))
    except Refusal as refusal:
        return 0, str(refusal)
    return sum(not set(found.variants) & set(truth.causal) for found in fit.credible_sets), codes(fit)


def test_squared_and_minor_allele_matrices__give_no_more_false_sets_than_clean_ones():
    counts, resigned = np.zeros(3, dtype=int), 0
    for seed in range(12):
        truth = simulate(seed, 300)
        r, frequency = truth.panel_ld(), truth.study_haplotypes.mean(axis=0)
        minor = np.where(truth.panel_genotypes.mean(axis=0) > 1, -1, 1)
        clean, said = false_sets(truth, r, frequency=frequency)
        assert isinstance(said, set)
        assert "ld_resigned" not in said
        assert "probably r², not r" in false_sets(truth, r**2)[1]
        by_frequency, said = false_sets(truth, r * minor * minor[:, None], frequency=frequency)
        resigned += "ld_resigned" in said
        counts += [clean, by_frequency, false_sets(truth, r * minor * minor[:, None])[0]]
    assert counts[1:].max() <= counts[0]
    assert resigned == 11  # in the other, no associated variant has a major effect allele


def test_plinks_default_matrix_beside_a_bim__is_signed_anew_and_r_squared_there_is_refused(tmp_path):
    truth, rng = simulate(1, 300), np.random.default_rng(0)
    r, frequency = truth.panel_ld(), truth.study_haplotypes.mean(axis=0)
    turned = rng.random(300) < 0.5  # the statistics count other alleles than the .bim lists first
    table = pd.DataFrame({"chr": 1, "pos": np.arange(300) + 1, "ea": np.where(turned, "G", "A"), "n": truth.n})
    table = table.assign(oa=np.where(turned, "A", "G"), z=truth.z * (1 - 2 * turned), eaf=abs(turned - frequency))
    (tmp_path / "p.bim").write_text("".join(f"1 v{k} 0 {k + 1} A G\n" for k in range(300)))

    def fit(matrix):
        np.savetxt(tmp_path / "p.ld", matrix, fmt="%.6f")
        return finemap(load_locus(write(table, tmp_path / "a.tsv"), ld=tmp_path / "p.ld"))

    minor = np.where(truth.panel_genotypes.mean(axis=0) > 1, -1, 1)
    default = fit(r * minor * minor[:, None])
    assert "signed for the minor allele" in str(default.findings[0])
    assert default.pip == pytest.approx(fit(r).pip, abs=0.02)
    with pytest.raises(Refusal, match="probably r²"):
        fit(r**2)
