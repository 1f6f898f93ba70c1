from dataclasses import replace

import numpy as np
import pytest

from locuslens.core import GENE_ANNOTATIONS, Locus, Refusal, prior_weights, read_bed, read_weights
from locuslens.core.data.genes import genes_in
from locuslens.core.data.region import Region
from tests.helpers import base


def at(chromosome, positions, build="GRCh37"):
    locus = Locus.from_arrays(z=np.ones(len(positions)), chromosome=chromosome, position=positions)
    return replace(locus, build=build)


@pytest.mark.parametrize(("build", "position"), [("GRCh37", 10_463_118), ("GRCh38", 10_352_442)])
def test_tyk2_p1104a_is_coding_in_both_builds(build, position):
    assert [gene.name for gene in genes_in(Region("19", position, position), build)] == ["TYK2"]
    assert GENE_ANNOTATIONS["coding"].score(at("19", [position, position + 250], build)).tolist() == [1, 0]


def test_an_exon_is_either_coding_or_untranslated_to_the_base():
    (gene,) = (gene for gene in genes_in(Region("2", 204_732_000, 204_739_000), "GRCh37") if gene.name == "CTLA4")
    locus = at("2", np.arange(gene.start - 5, gene.end + 5))
    coding, utr = (GENE_ANNOTATIONS[key].score(locus) for key in ("coding", "utr"))
    assert coding.sum() == 3 * 224  # 223 amino acids and a stop
    assert (coding + utr).tolist() == [any(a <= x <= b for a, b in gene.exons) for x in locus.position]


def test_a_promoter_lies_upstream_on_the_genes_own_strand():
    (gene,) = genes_in(Region("9", 117_560_000, 117_560_000), "GRCh37")
    assert (gene.name, gene.strand) == ("TNFSF15", "-")
    assert GENE_ANNOTATIONS["promoter"].score(at("9", [gene.end + 1500, gene.end - 1500])).tolist() == [1, 0]


def test_an_eqtl_is_drawn_to_its_own_genes_start():
    locus = at("22", [39_745_995, 39_795_784])  # the starts of SYNGR1 and TAB1
    assert GENE_ANNOTATIONS["tss"].score(locus) == pytest.approx([1, 1], abs=0.01)
    own = GENE_ANNOTATIONS["tss"].score(replace(locus, trait=replace(locus.trait, gene="SYNGR1")))
    assert own[0] > 0.99 > 0.5 > own[1]


def test_gene_priors_never_guess_the_build():
    with pytest.raises(Refusal, match="genome build"):
        prior_weights(base(), {GENE_ANNOTATIONS["coding"]: 5})


def test_bed_is_half_open_and_folds_multiply(tmp_path):
    (tmp_path / "a.bed").write_text("track name=peaks\nchr1\t1000000\t1002000\tpeak\nchr2\t0\t9000000\n")
    (tmp_path / "b.bed").write_text("1 1001999 1003000\n")
    weights = prior_weights(base(), {read_bed(tmp_path / "a.bed"): 3, read_bed(tmp_path / "b.bed"): 5})
    assert weights[:5] / weights[0] == pytest.approx([1, 3, 15, 5, 1])


def test_given_weights_are_joined_by_id_and_rule_nothing_out(tmp_path):
    (tmp_path / "w.tsv").write_text("SNP\tSNPVAR\ns3\t8\ns1\t0\ns2\t2\nelsewhere\t100\n")
    weights = prior_weights(base(), {read_weights(tmp_path / "w.tsv"): np.e})
    assert weights[:4] / weights[2] == pytest.approx([1e-4, 0.25, 1, 0.25])


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (read_bed, "chr1\t5\n", "line 1 lacks"),
        (read_bed, "chr1\t1\t2\nchr1\t9\t5\n", "line 2"),
        (read_bed, "", "no intervals"),
        (read_weights, "variant_id\tweight\ns1\t-1\n", "line 2 has a weight of -1"),
        (read_weights, "a\tb\n1\t2\n", "column named weight"),
    ],
)
def test_bad_files_are_refused_by_name(tmp_path, reader, text, cause):
    (tmp_path / "bad.txt").write_text(text)
    with pytest.raises(Refusal, match=f"bad.txt: .*{cause}"):
        reader(tmp_path / "bad.txt")
