"""Agreement with coloc, susieR and CAVIAR."""

import numpy as np
import pytest

from locuslens.core import ColocPriors, EffectPrior, colocalize, finemap, load_locus, prior_weights, read_weights
from tests.helpers import REFERENCE, expected, reference

genes = pytest.mark.parametrize("gene", ["SYNGR1", "CSF2RB"])
TRAITS = ["eqtl", "gwas_shared", "gwas_distinct"]


@genes
@pytest.mark.parametrize("trait", TRAITS)
def test_abf(gene, trait):
    fit, theirs = finemap(reference(gene, trait), "abf"), expected(gene)["abf"][trait]
    assert fit.pip == pytest.approx(theirs["pip"], abs=1e-6)
    assert fit.posterior.log_bf[0] == pytest.approx(theirs["log_bf"], rel=1e-6, abs=1e-6)


@genes
@pytest.mark.parametrize(
    "case", [*TRAITS, "eqtl_max_causal_1", "eqtl_max_causal_3", "eqtl_weighted", "gwas_shared_weighted"]
)
def test_susie(gene, case):
    locus = reference(gene, next(trait for trait in TRAITS if case.startswith(trait)))
    weights = prior_weights(locus, {read_weights(REFERENCE / gene / "weights.tsv.gz"): np.e})
    fit = finemap(
        locus,
        "susie",
        max_causal=int(case[-1]) if "max" in case else 10,
        weights=weights if "weighted" in case else None,
    )
    theirs = expected(gene)["susie"][case]
    assert fit.pip == pytest.approx(theirs["pip"], abs=0.02)
    assert len(fit.credible_sets) == len(theirs["sets"])
    for members, purity in zip(theirs["sets"], theirs["min_abs_r"], strict=True):
        (ours,) = (found for found in fit.credible_sets if found.lead in members)
        assert set(members) <= set(ours.variants)
        tied_at_the_edge = fit.posterior.alpha[ours.signal, list(set(ours.variants) - set(members))]
        assert tied_at_the_edge == pytest.approx(fit.posterior.alpha[ours.signal, members].min(), rel=1e-3)
        assert ours.purity == pytest.approx(purity, abs=1e-4)


@genes
@pytest.mark.parametrize("limit", [1, 2, 3])
def test_caviar(gene, limit):
    theirs = expected(gene)["caviar"]
    whole = reference(gene, theirs["trait"])
    locus = whole.take(np.isin(np.arange(len(whole)), theirs["variants"]))
    fit = finemap(locus, "caviar", max_causal=limit, effect=EffectPrior("original"))
    assert fit.pip == pytest.approx(theirs[f"pip_max_causal_{limit}"], abs=1e-5)


@genes
@pytest.mark.parametrize(
    ("case", "p12"), [("gwas_shared", 1e-5), ("gwas_distinct", 1e-5), ("gwas_shared_p12_1e6", 1e-6)]
)
def test_coloc_abf(gene, case, p12):
    first = reference(gene, case.removesuffix("_p12_1e6"))
    (result,) = colocalize(first, reference(gene, "eqtl"), "abf", priors=ColocPriors(p12=p12)).results
    assert result.posterior == pytest.approx(expected(gene)["coloc_abf"][case], abs=1e-6)


@genes
@pytest.mark.parametrize("trait", ["gwas_shared", "gwas_distinct"])
def test_coloc_susie(gene, trait):
    first, second = reference(gene, trait), reference(gene, "eqtl")
    coloc, theirs = colocalize(first, second, "susie"), expected(gene)["coloc_susie"][trait]
    assert len(coloc.results) == len(theirs)
    for row in theirs:
        leads = first.ids.index(row["lead_1"]), second.ids.index(row["lead_2"])
        (ours,) = (
            r
            for r in coloc.results
            if (abs(first.ld.r(np.array([*map(first.ids.index, r.leads)]), np.array(leads)).diagonal()) > 0.95).all()
        )
        assert ours.posterior == pytest.approx({h: row[h] for h in ours.posterior}, abs=0.02)
    assert coloc.verdict.call == trait.removeprefix("gwas_")


def test_coloc_abf__real_tnfsf15(shared):
    folder = shared / "published" / "TNFSF15"
    crohns, eqtl = (
        load_locus(folder / name, ld=folder / "1kg_eur405_b38")
        for name in ("TNFSF15_CD_deLange_2017.sumstat", "TNFSF15.BLUEPRINT_monocyte.sumstat")
    )
    coloc = colocalize(crohns, eqtl, "abf")
    assert (coloc.results[0].variants, round(coloc.results[0].posterior["H4"], 3)) == (4551, 0.965)
    assert coloc.verdict.kind == "same_haplotype"
    assert "The risk haplotype lowers TNFSF15 expression." in coloc.verdict.reasons
