"""Each bundled locus tells the story that it says it does."""

from pathlib import Path

import pytest

from locuslens.core import GENE_ANNOTATIONS, colocalize, finemap, prior_weights
from locuslens.core.workspace.loci import samples
from tests.helpers import sets_of

SAMPLES = samples()


def trait(locus, name="disease"):
    return SAMPLES[locus].traits[name].load()


@pytest.mark.parametrize("name", SAMPLES)
def test_every_true_variant_has_its_own_set_and_the_disease_is_labelled(name):
    disease = trait(name)
    assert "simulated" in disease.trait.label
    assert [len(found & set(disease.trait.causal)) for found in sets_of(finemap(disease))] == [1] * len(
        disease.trait.causal
    )


@pytest.mark.parametrize(
    ("locus", "gene", "limit", "call"),
    [
        ("SYNGR1", "SYNGR1", 10, "shared"),
        ("C1QTNF6", "IL2RB", 10, "distinct"),
        ("SYNGR1", "TAB1", 10, "cannot_tell"),
        ("CSF2RB", "CSF2RB", 10, "distinct"),
        ("TYMP", "ARSA", 10, "shared"),
        ("TYMP", "ARSA", 1, "cannot_tell"),
        ("MAPK1", "UBE2L3", 10, "cannot_tell"),
    ],
)
def test_verdicts(locus, gene, limit, call):
    assert colocalize(trait(locus), trait(locus, gene), max_causal=limit).verdict.call == call


def test_the_coding_prior_breaks_the_tie():
    disease = trait("C1QTNF6")
    causal = disease.ids.index(disease.trait.causal[0])
    informed = finemap(disease, weights=prior_weights(disease, {GENE_ANNOTATIONS["coding"]: 20}))
    assert finemap(disease).pip[causal] < 0.2
    assert informed.pip[causal] > 0.7


def test_syngr1_comes_first_and_all_leave_the_wheel_under_25_mb():
    assert next(iter(SAMPLES)) == "SYNGR1"
    assert sum(path.stat().st_size for path in (Path(__file__).parents[3] / "data_samples").rglob("*")) < 23e6
