import json
from dataclasses import replace

import numpy as np
import pytest

from locuslens.core import GENE_ANNOTATIONS, Locus, Refusal, annotation_table, load_locus
from locuslens.core.annotation import consequences_of
from locuslens.core.annotation.protein import chance_of_altering
from locuslens.core.io import records
from tests.core.annotation.genome import CODING, SITES, Genome
from tests.helpers import base

KNOWN = {
    "rs2241880": ("2", 234_183_368, 233_274_722, "AG", "ATG16L1", 300),
    "rs4077515": ("9", 139_266_496, 136_372_044, "CT", "CARD9", 12),
    "rs3810936": ("9", 117_552_885, 114_790_605, "TC", "TNFSF15", 201),
    "rs34536443": ("19", 10_463_118, 10_352_442, "GC", "TYK2", 1104),
    "rs2476601": ("1", 114_377_568, 113_834_946, "AG", "PTPN22", 620),
}
STRANDS = pytest.mark.parametrize("strand", ["+", "-"])


def annotated(genome, folder, variants, **changes):
    locus = load_locus(**genome.files(folder, variants) | changes)
    rows = dict(zip(locus.ids, records(annotation_table(locus)), strict=True))
    return [rows[f"v{row}"] for row in range(len(variants))]


def either_way(rng, position, ref, alt):
    return (position, ref, alt) if rng.random() < 0.5 else (position, alt, ref)


@pytest.mark.parametrize("build", ["GRCh37", "GRCh38"])
@pytest.mark.parametrize("name", KNOWN)
def test_known_variants_get_their_gene_and_codon_offline(name, build):
    chromosome, *positions, alleles, gene, codon = KNOWN[name]
    locus = Locus.from_arrays(z=[5], chromosome=chromosome, position=[positions[build == "GRCh38"]])
    locus = replace(
        locus, build=build, variants=locus.variants.assign(effect_allele=alleles[0], other_allele=alleles[1])
    )
    (row,) = records(annotation_table(locus))
    assert (row["gene"], row["consequence"], row["codon"], row["protein_change"]) == (gene, "coding", codon, None)
    # Only rs3810936 is synonymous, which its place in the codon already makes likely.
    assert (GENE_ANNOTATIONS["protein"].score(locus)[0] > 0.5) == (name != "rs3810936")


@STRANDS
def test_each_part_of_a_gene_is_named(tmp_path, strand):
    places = {
        500: "intergenic",
        2500: "promoter" if strand == "+" else "intergenic",
        3010: "5_prime_UTR" if strand == "+" else "3_prime_UTR",
        3031: "coding",
        3102: "splice_site",
        3103: "intron",
        3399: "splice_site",
        3900: "3_prime_UTR" if strand == "+" else "5_prime_UTR",
        3951: "intergenic" if strand == "+" else "promoter",
    }
    rows = annotated(Genome.random(0, strand), tmp_path, [(at, "A", "C") for at in places], fasta=None)
    assert [row["consequence"] for row in rows] == [*places.values()]
    assert ({row["gene"] for row in rows}, rows[0]["gene_distance"]) == ({"MINE"}, 2501)
    assert rows[3]["codon"] == (1 if strand == "+" else 70)


@STRANDS
@pytest.mark.parametrize("seed", range(3))
def test_every_substitution_agrees_with_translating_the_whole_gene(tmp_path, seed, strand):
    genome, rng = Genome.random(seed, strand), np.random.default_rng(seed)
    changes = [(at, genome.at(at), rng.choice([*{*"ACGT"} - {genome.at(at)}])) for at in SITES]
    rows, before = annotated(genome, tmp_path, [either_way(rng, *change) for change in changes]), genome.protein()
    for number, (change, row) in enumerate(zip(changes, rows, strict=True)):
        codon = number // 3 if strand == "+" else len(before) - 1 - number // 3
        was, now = before[codon], genome.protein(*change)[codon]
        kinds = {"synonymous": was == now, "stop_gained": now == "*", "stop_lost": was == "*", "start_lost": not codon}
        kind = next((kind for kind, holds in kinds.items() if holds), "missense")
        assert (row["consequence"], row["codon"], row["protein_change"]) == (kind, codon + 1, f"{was}{codon + 1}{now}")


@STRANDS
@pytest.mark.parametrize("seed", range(3))
def test_indels_agree_with_translating_the_whole_gene(tmp_path, seed, strand):
    genome, rng = Genome.random(seed, strand), np.random.default_rng(seed)
    changes = []
    for at in (at for start, end in CODING for at in range(start + 9, end - 15)):
        size, anchor = rng.integers(1, 7), genome.at(at)
        inserted = "".join(rng.choice(list("ACGT"), size))
        changes.append((at, genome.at(at, size + 1), anchor) if rng.random() < 0.5 else (at, anchor, anchor + inserted))
    rows, before = annotated(genome, tmp_path, [either_way(rng, *change) for change in changes]), genome.protein()
    for (at, ref, alt), row in zip(changes, rows, strict=True):
        short, long = sorted((ref, alt), key=len)
        # Where the genome spells the longer allele, a deletion cannot be told from a duplication.
        readings = [(short, long), *([(long, short)] if genome.at(at, len(long)) == long else [])]
        afters = [genome.protein(at, *reading) for reading in readings]
        first = next(at for at, letter in enumerate(before) if any(after[at] != letter for after in afters))
        is_shifted = (len(long) - len(short)) % 3
        ending = "fs" if is_shifted else "del/dup" if len(readings) == 2 else "ins"
        assert row["consequence"] == ("frameshift" if is_shifted else "inframe_indel")
        assert row["protein_change"] == f"{before[first]}{first + 1}{ending}"


def test_two_bases_at_once_can_change_two_amino_acids(tmp_path):
    genome = Genome.random(0, "+")
    genome.bases = genome.bases[:3033] + "AAAGGG" + genome.bases[3039:]
    (row,) = annotated(genome, tmp_path, [(3036, "TT", "AG")])
    assert (row["consequence"], row["protein_change"]) == ("missense", "KG2NW")


def test_a_deletion_that_runs_into_an_exon_is_not_called_harmless(tmp_path):
    genome = Genome.random(0, "+")
    inserted = genome.at(3795) + ("A" if genome.at(3796) != "A" else "C") * 8
    variants = [(at, genome.at(at, 11), genome.at(at)) for at in (3395, 3025, 3200)] + [
        (3795, genome.at(3795), inserted)
    ]
    rows = annotated(genome, tmp_path, variants)
    assert [row["consequence"] for row in rows] == ["splice_site", "start_lost", "intron", "intron"]


def test_ensembls_gff3_gives_the_gene_its_id_and_its_mane_transcript(tmp_path):
    lines = [
        ("gene", 3001, 3950, "ID=gene:ENSG07;Name=MINE;gene_id=ENSG07"),
        ("mRNA", 3001, 3950, "ID=transcript:ENST01;Parent=gene:ENSG07;tag=basic"),
        ("exon", 3001, 3950, "Parent=transcript:ENST01"),
        ("CDS", 3031, 3900, "ID=CDS:P1;Parent=transcript:ENST01"),
        ("mRNA", 3001, 3500, "ID=transcript:ENST02;Parent=gene:ENSG07;tag=basic,MANE_Select"),
        ("exon", 3001, 3500, "Parent=transcript:ENST02"),
        ("CDS", 3061, 3399, "ID=CDS:P2;Parent=transcript:ENST02"),
    ]
    (path := tmp_path / "genes.gff3").write_text(
        "".join("1\t.\t{}\t{}\t{}\t.\t+\t0\t{}\n".format(*line) for line in lines)
    )
    (gene,) = load_locus(Genome.random(0, "+").files(tmp_path, [(3064, "A", "C")])["path"], genes=path).own_genes
    assert (gene.name, gene.ensembl, gene.transcript.ensembl) == ("MINE", "ENSG07", "ENST02")


def test_alleles_that_the_sequence_lacks_stay_unknown(tmp_path):
    genome = Genome.random(0, "+")
    rows = annotated(genome, tmp_path, [(3031, "C", "G"), (3040, "I", "D")])
    assert [(row["consequence"], row["protein_change"]) for row in rows] == [("coding", None)] * 2


def test_the_chance_of_a_change_follows_the_genetic_code():
    assert (chance_of_altering(1, "A", "G"), chance_of_altering(2, "C", "T")) == (1, 0)
    assert chance_of_altering(0, "C", "T") == pytest.approx(11 / 13)  # CTA and CTG stay leucine


def test_the_prior_passes_over_synonymous_variants(tmp_path):
    genome = Genome.random(0, "+")
    genome.bases = genome.bases[:3033] + "GCT" + genome.bases[3036:]
    locus = load_locus(**genome.files(tmp_path, [(3034, "G", "A"), (3036, "T", "A"), (3101, genome.at(3101), "N")]))
    assert GENE_ANNOTATIONS["protein"].score(locus).tolist() == [1, 0, 1]
    assert consequences_of(locus).changes[0].allele == "A"


def test_a_genome_of_another_build_or_chromosome_is_refused(tmp_path):
    variants = [
        (at, Genome.random(1, "+").at(at), "A" if Genome.random(1, "+").at(at) != "A" else "C") for at in SITES[:60]
    ]
    files = Genome.random(0, "+").files(tmp_path, variants)
    with pytest.raises(Refusal, match="another genome build"):
        load_locus(**files)
    for text, message in ((">chr2\nACGT\n", "does not reach"), ("ACGT\n", "not FASTA")):
        (other := tmp_path / f"{len(text)}.fa").write_text(text)
        with pytest.raises(Refusal, match=message):
            load_locus(**files | {"fasta": other})


def test_without_a_build_all_is_unknown():
    assert annotation_table(base()).isna().all(axis=None)


def test_the_command_gives_changes_and_genes(cli, tmp_path):
    genome = Genome.random(0, "+")
    genome.bases = genome.bases[:3033] + "ACT" + genome.bases[3036:]
    files = genome.files(tmp_path, [(3034, "A", "G"), (5000, genome.at(5000), "N")])
    files["path"].write_text(files["path"].read_text().replace("v0\t0.01", "v0\t0.2"))
    status, out, _ = cli("finemap", files["path"], "--genes", files["genes"], "--fasta", files["fasta"], "--json")
    told = json.loads(out)
    assert (status, told["credible_sets"][0]["genes"]) == (0, ["MINE"])
    assert told["credible_sets"][0]["gene_evidence"][0]["reason"] == "the set holds T2A"
    assert [(one["codon"], one["protein_change"]) for one in told["variants"]] == [(2, "T2A"), (None, None)]
