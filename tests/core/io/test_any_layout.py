"""One truth, written as each program writes it and then mangled. It reads as the truth or as a question."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from locuslens.core import Refusal, load_locus
from tests.helpers import ROUNDS, haplotypes, write, write_plink

N, CASES = 20_000, 5_000
# title=value, with the values of `columns` below. Without any of the columns marked *, a file would say something else.
LAYOUTS = {
    "GWAS-SSF": "chromosome=chr base_pair_location=pos effect_allele=alt other_allele=ref beta=b standard_error=se "
    "effect_allele_frequency=f p_value=p",
    "hazard": "chromosome=chr base_pair_location=pos effect_allele=alt other_allele=ref hazard_ratio=or p_value=p "
    "standard_error=se",
    "METAL's leftovers": "chr=chr pos=pos *effect_allele=alt *other_allele=ref beta=b se=se MarkerName=rs Allele1=ref "
    "Allele2=alt Freq1=f_ref",
    "METAL": "MarkerName=id Allele1=minor Allele2=major Freq1=maf Effect=b_minor StdErr=se P-value=p Direction=text",
    "de Lange": "MarkerName=id Allele1=ref Allele2=alt Effect=b StdErr=se P.value=p Direction=text Pval_IBDseq=half "
    "Min_single_cohort_pval=half",
    "MungeSumstats": "SNP=rs CHR=chr BP=pos A1=ref A2=alt FRQ=f BETA=b SE=se P=p N=n",
    "COJO's input": "SNP=rs A1=alt A2=ref freq=f b=b se=se p=p N=n",
    "COJO": "Chr=chr SNP=rs bp=pos refA=alt freq=f b=b_input se=se p=p_input n=n freq_geno=f *bC=b *bC_se=se *pC=p",
    "MTAG": "SNP=rs CHR=chr BP=pos A1=alt A2=ref Z=z_input N=n FRQ=f *mtag_beta=b *mtag_se=se *mtag_z=z *mtag_pval=p",
    "PLINK 2": "#CHROM=chr POS=pos ID=id REF=ref ALT=alt A1=minor OMITTED=major A1_FREQ=maf TEST=add OBS_CT=n "
    "BETA=b_minor SE=se T_STAT=z_minor P=p ERRCODE=text",
    "PLINK's qassoc": "CHR=chr SNP=id BP=pos NMISS=n BETA=b_minor SE=se R2=half T=z_minor P=p",
    "PLINK's logistic": "CHR=chr SNP=id BP=pos A1=minor TEST=add NMISS=n OR=or_minor STAT=z_minor P=p",
    "PLINK's meta": "CHR=chr BP=pos SNP=rs A1=alt A2=ref N=studies P=p P(R)=p OR=or OR(R)=or Q=half I=half",
    "REGENIE": "CHROM=chr GENPOS=pos ID=rs ALLELE0=ref ALLELE1=alt A1FREQ=f N=n TEST=add BETA=b SE=se CHISQ=chisq "
    "LOG10P=log10p",
    "REGENIE's HTP": "Name=id Chr=chr Pos=pos Ref=ref Alt=alt Model=add Effect=or LCI_Effect=low UCI_Effect=high "
    "Pval=p AAF=f Num_Cases=cases Cases_Ref=half Num_Controls=controls",
    "SAIGE": "CHR=chr POS=pos MarkerID=rs Allele1=ref Allele2=alt AC_Allele2=ac AF_Allele2=f N=n BETA=b SE=se "
    "Tstat=score p.value=p",
    "BOLT-LMM": "SNP=rs CHR=chr BP=pos GENPOS=half ALLELE1=alt ALLELE0=ref A1FREQ=f BETA=b SE=se P_BOLT_LMM_INF=p",
    "fastGWA": "CHR=chr SNP=rs POS=pos A1=alt A2=ref N=n AF1=f BETA=b SE=se P=p",
    "GEMMA": "chr=chr rs=rs ps=pos n_miss=studies allele1=alt allele0=ref af=f beta=b se=se p_wald=p",
    "GWAMA": "rs_number=rs reference_allele=alt other_allele=ref eaf=f beta=b se=se z=z p-value=p n_studies=studies "
    "n_samples=n",
    "SNPTEST": "rsid=rs chromosome=chr position=pos alleleA=ref alleleB=alt all_total=n all_maf=maf all_OR=or_input "
    "frequentist_add_pvalue=p frequentist_add_beta_1=b frequentist_add_se_1=se",
    "eQTLGen": "Pvalue=p SNP=rs SNPChr=chr SNPPos=pos AssessedAllele=alt OtherAllele=ref Zscore=z NrCohorts=studies "
    "NrSamples=n",
    "OneK1K": "RSID=rs CHR=chr POS=pos A1=ref A2=alt A2_FREQ_ONEK1K=f A2_FREQ_HRC=f SPEARMANS_RHO=rho P_VALUE=p",
    "GTEx": "variant_id=id af=f pval_nominal=p slope=b slope_se=se",
    "Neale": "variant=id minor_allele=minor minor_AF=maf n_complete_samples=n AC=ac ytx=half beta=b se=se pval=p",
    "GBMI": "#CHR=chr POS=pos REF=ref ALT=alt all_meta_AF=f inv_var_meta_beta=b inv_var_meta_sebeta=se "
    "inv_var_meta_p=p N_case=cases N_ctrl=controls n_dataset=studies",
    "MVP": "SNP_ID=rs chrom=chr pos=pos ref=ref alt=alt *ea=minor af=maf num_samples=n or=or_minor pval=p",
    "deCODE": "Chrom=chr Pos=pos rsids=rs effectAllele=alt otherAllele=ref Beta=b Pval=p SE=se N=n ImpMAF=maf",
    "PGC": "CHROM=chr ID=rs POS=pos A1=alt A2=ref FCAS=f FCON=f BETA=b SE=se PVAL=p NCAS=cases NCON=controls",
}
SYNONYMS = [
    ("chr", "chrom", "chromosome"),
    ("pos", "bp", "position"),
    ("beta", "effect", "b"),
    ("se", "stderr", "standard_error"),
    ("p", "pval", "p_value"),
    ("n", "sample_size"),
]


@pytest.fixture(scope="module")
def truth(tmp_path_factory):
    rng = np.random.default_rng(0)
    phased = haplotypes(400)[:, :80] & (rng.random((800, 80)) < rng.uniform(0.2, 1, 80))
    phased = np.where(rng.random(80) < 0.3, 1 - phased, phased)
    genotypes = phased[::2] + phased[1::2]
    f, r = genotypes.mean(axis=0) / 2, np.corrcoef(genotypes.T)
    z, se = 12 * r[40] + np.linalg.cholesky(r) @ rng.standard_normal(80), (2 * f * (1 - f) * N * 0.1875) ** -0.5
    position, sign, b = 1_000_000 + 1000 * np.arange(80), np.where(f < 0.5, 1, -1), z * se
    table = pd.DataFrame({"pos": position, "f": f, "z": z, "se": se, "b": b, "chr": "1", "ref": "A", "alt": "G"})
    table = table.assign(
        rs=[f"rs{k}" for k in range(80)],
        id=[f"1:{at}:A:G" for at in position],
        minor=np.where(sign > 0, "G", "A"),
        major=np.where(sign > 0, "A", "G"),
        maf=np.minimum(f, 1 - f),
        f_ref=1 - f,
        ac=2 * N * f,
        p=2 * stats.norm.sf(abs(z)),
        log10p=-np.log10(2 * stats.norm.sf(abs(z))),
        chisq=z**2,
        score=z / se,
        rho=z / 100,
        b_minor=b * sign,
        z_minor=z * sign,
        or_minor=np.exp(b * sign),
        low=np.exp(b - 1.959964 * se),
        high=np.exp(b + 1.959964 * se),
        b_input=2 * b,
        z_input=2 * z,
        p_input=2 * stats.norm.sf(2 * abs(z)),
        or_input=np.exp(2 * b),
        **{"or": np.exp(b), "n": N, "cases": CASES, "controls": N - CASES, "studies": 12},
        **{"half": 0.5, "text": "+", "add": "ADD"},
    )
    listed = [("1", name, at, "G", "A") for name, at in zip(table["rs"], position, strict=True)]
    return table, write_plink(tmp_path_factory.mktemp("panel") / "panel", listed, genotypes)


def mangled(layout, rng):
    columns = [pair.split("=") for pair in layout.split()]
    results = [title for title, _ in columns if title.startswith("*")]
    for _ in range(rng.integers(4)):
        at = rng.integers(len(columns))
        title = columns[at][0]
        if results == [title]:
            continue
        results = [other for other in results if other != title]
        if rng.random() < 0.5:
            del columns[at]
        else:
            columns[at][0] = f"column{at}x{len(columns)}"
    for column in columns:
        title = column[0].removeprefix("*")
        synonyms = next((names for names in SYNONYMS if title.lower() in names), [title])
        title = rng.choice(synonyms) if rng.random() < 0.3 else title
        column[0] = rng.choice([title, title.upper(), title.lower().replace("_", ".")])
    return [columns[at] for at in rng.permutation(len(columns))] if rng.random() < 0.5 else columns


def assert_true(locus, table):
    """An assumption that is stated may be wrong, but then for every variant alike."""
    read = locus.variants
    placed = read["chromosome"].iloc[0]
    own = table.set_index("pos" if placed else "rs" if read["id"].iloc[0][0] == "r" else "id")
    own = own.loc[read["position" if placed else "id"]]
    assert len(read) == len(table)
    assert np.abs(locus.z) == pytest.approx(own["z"].abs().to_numpy(), abs=0.01)
    assert read["se"].isna().all() or read["se"].to_numpy() == pytest.approx(own["se"].to_numpy(), rel=0.02)
    assert locus.n in (N, None) or "sample_size_estimated" in {finding.code for finding in locus.findings}
    if read["effect_allele"].iloc[0] and not locus.trait.effect_allele.is_assumed:
        is_alt = (read["effect_allele"] == "G").to_numpy()
        if locus.trait.signed:
            assert np.where(is_alt, locus.z, -locus.z) == pytest.approx(own["z"].to_numpy(), abs=0.01)
        frequency = np.where(is_alt, read["frequency"], 1 - read["frequency"])
        assert np.isnan(frequency).all() or frequency == pytest.approx(own["f"].to_numpy())


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_reads_as_the_truth_or_as_a_question(truth, tmp_path, name):
    (table, panel), path = truth, tmp_path / "study.tsv"

    def read(columns, ld):
        write(pd.concat([table[value].rename(title.removeprefix("*")) for title, value in columns], axis=1), path)
        return load_locus(path, ld=ld)

    whole = read([pair.split("=") for pair in LAYOUTS[name].split()], panel)
    assert_true(whole, table)
    assert not whole.trait.assumptions
    assert whole.trait.signed == (name != "PLINK's qassoc")

    answers = 0
    for seed in range(ROUNDS // 2):
        columns = mangled(LAYOUTS[name], np.random.default_rng([seed, *name.encode()]))
        try:
            locus = read(columns, panel if seed % 2 else None)
        except Refusal:
            continue
        print(seed, columns)
        assert_true(locus, table)
        answers += 1
    assert answers >= ROUNDS // 10
