"""What summary-statistics files call their columns. Names are compared as `column_key` spells them, best first."""

from collections.abc import Sequence
from dataclasses import dataclass

from locuslens.core.io.cells import is_number
from locuslens.core.io.table import column_key

_POSITIONS_IN_A_BUILD = " ".join(
    name + build for build in ("b38", "hg38", "grch38", "b37", "hg19", "grch37") for name in ("pos", "position", "bp")
)
COLUMNS = {
    "chromosome": "chromosome chrom chr chrname snpchr",
    "position": f"base_pair_location position pos bp basepair snppos {_POSITIONS_IN_A_BUILD}",
    "id": "rsid rsids snp snpid id markername markerid marker variantid variant rs rsnumber",
    "locator": "variant_id variant snp markername id snpid markerid rsnumber",  # ids that may spell out chr:pos:ref:alt
    "effect_allele": "effect_allele ea testedallele codedallele assessedallele effectalleleexposure",
    "other_allele": "other_allele noneffectallele nea oa noncodedallele otheralleleexposure",
    "ref": "ref refx",
    "alt": "alt altx",
    "beta": "beta slope effect effectsize b logor metabeta betaexposure",
    "odds_ratio": "odds_ratio or hazardratio hr",
    "correlation": "spearmans_rho",
    "se": "standard_error se sebeta stderr slopese logorse metase seexposure",
    "ci_lower": "ci_lower l95 orlower or95l",
    "ci_upper": "ci_upper u95 orupper or95u",
    "z": "z zscore zstat tstat stat",
    "p": "p_value p pval pvalnominal metap pvalexposure pwald plrt pscore",
    "p_mantissa": "p_value_mantissa",
    "p_exponent": "p_value_exponent",
    "log10p": "neg_log_10_p_value log10p mlogp neglog10p minuslog10pval",
    "frequency": "effect_allele_frequency eaf eafexposure af freq frq allmetaaf",
    "maf": "maf minoraf impmaf",
    "n": "n samplesize obsct nmiss ntotal metan ncompletesamples samplesizeexposure totalsamplesize nsamples "
    "nrsamples numsamples",
    "cases": "n_cases ncase ncas nca numcases",
    "controls": "n_controls ncontrol nctrl ncon nco numcontrols",
    "allele_count": "ac",
    "allele_number": "an",
    "gene": "molecular_trait_id phenotypeid genename gene geneid",
    "gene_symbol": "gene_symbol",
    "test": "test",
}
ESTIMATES = ("beta", "odds_ratio", "se", "ci_lower", "ci_upper", "z", "p", "log10p")

ALLELE_PAIRS = (("a1", "a2"), ("a1", "a0"), ("allele1", "allele2"), ("allele1", "allele0"), ("allelea", "alleleb"))
"""Names that do not say which of the two is the effect allele. Programs differ."""
FREQUENCY_OF = {
    "a1": "a1freq af1 freq1 freqa1 frqa1 fcon fu",
    "a2": "a2freq af2 freq2 freqa2 frqa2 a2freqonek1k",
    "allele1": "a1freq freq1 afallele1",
    "allele2": "afallele2 freq2",
    "alt": "afalt altfreq aaf",
}
"""Columns that hold the frequency of one named allele, whether or not the effect is that allele's."""


@dataclass(frozen=True)
class Format:
    """A program whose columns mean something other than they usually do."""

    name: str
    signature: str
    """Columns that the header must have. A comma parts alternatives."""
    columns: str = ""
    """meaning=name pairs. A comma parts alternatives, and no name at all rules the meaning out."""
    is_imitated: bool = False
    """Whether files are known that have its header, and count the other allele."""
    missing: str = ""
    """What it writes for an unknown frequency, size or p."""

    @property
    def names(self) -> dict[str, str]:
        return {meaning: names.replace(",", " ") for meaning, names in (p.split("=") for p in self.columns.split())}

    def fits(self, keys: Sequence[str]) -> bool:
        return all(set(choices.split(",")) & set(keys) for choices in self.signature.split())


FORMATS = (
    Format(
        "the GWAS Catalog's older harmonised layout",
        "hmpos hmeffectallele",
        "chromosome=hmchrom position=hmpos id=hmrsid locator=hmvariantid effect_allele=hmeffectallele z= "
        "other_allele=hmotherallele beta=hmbeta odds_ratio=hmoddsratio frequency=hmeffectallelefrequency "
        "ci_lower=hmcilower ci_upper=hmciupper",
    ),
    Format(
        "MTAG",
        "mtagbeta,mtagse,mtagz,mtagpval",
        "effect_allele=a1 beta=mtagbeta se=mtagse z=mtagz p=mtagpval odds_ratio=",
    ),
    Format("COJO's conditional analysis", "refa,freqgeno,bcse bc,bcse,pc", "effect_allele=refa beta=bc se=bcse p=pc"),
    Format("COJO", "refa", "effect_allele=refa"),
    Format("SAIGE", "allele2 afallele2,acallele2,pvaluena", "effect_allele=allele2 z="),
    Format("de Lange 2017", "allele2 minsinglecohortpval,pvalibdseq,pvaliibdgc", "effect_allele=allele2"),
    Format(
        "METAL",
        "allele1 allele2 markername,stderr,freq1,direction",
        "effect_allele=allele1 n=n,totalsamplesize,weight",
        is_imitated=True,
    ),
    Format("BOLT-LMM", "pboltlmminf,pboltlmm", "effect_allele=allele1 p=pboltlmm,pboltlmminf"),
    Format("REGENIE", "genpos log10p,chisq,extra", "position=genpos effect_allele=allele1"),
    Format(
        "REGENIE's HTP layout",
        "lcieffect,casesref,casesalt",
        "id=name ci_lower=lcieffect ci_upper=ucieffect test=model",
    ),
    Format(
        "GEMMA", "allele0,allele1 ps,nmiss,pwald", "position=ps,pos,position,bp effect_allele=allele1 n=", missing="-9"
    ),
    Format("GWAMA", "referenceallele otherallele", "effect_allele=referenceallele", is_imitated=True, missing="-9"),
    Format(
        "SNPTEST",
        "frequentistaddpvalue,frequentistaddbeta1,frequentistaddse1",
        "effect_allele=alleleb beta=frequentistaddbeta1 se=frequentistaddse1 p=frequentistaddpvalue odds_ratio= "
        "maf=allmaf n=alltotal cases=casestotal controls=controlstotal",
        missing="-1",
    ),
    Format("OneK1K", "spearmansrho a2freqonek1k,a2freqhrc", "effect_allele=a2"),
    Format("PLINK's meta-analysis", "pr,betar,orr q,i", "effect_allele=a1 n="),
    Format("PLINK", "nmiss,obsct,errcode,omitted,fu", "effect_allele=a1"),
    Format("GWAS-VCF", "format es lp", "beta=es log10p=lp z=ez n=ss cases=nc"),
    Format("DICE", "info genesymbol statistic", "z=statistic"),
    Format("QTLtools", "chromvar startvar", "chromosome=chromvar position=startvar gene=peak,gene,phenotypeid"),
    Format("QTLtools 1.3", "varchr varfrom", "chromosome=varchr position=varfrom id=varid gene=pheid p=nompval"),
    *(
        Format(name, f"{meta}beta,{meta}p", f"beta={meta}beta se={meta}sebeta p={meta}p log10p={meta}mlogp")
        for name, meta in (("FinnGen's meta-analysis", "allinvvarmeta"), ("GBMI", "invvarmeta"))
    ),
    *(
        Format(
            "Pan-UKB",
            f"beta{group} se{group}",
            f"beta=beta{group} se=se{group} log10p=neglog10pval{group} frequency=af{group},afcontrols{group}",
        )
        for group in ("metahq", "meta", "eur")
    ),
)
COUNTS_THE_IDS_ALT = {"slope", "ytx"}
"""Columns of tensorQTL and of the Neale lab, whose files name alleles only inside the ids."""
MUNGESUMSTATS = ["snp", "chr", "bp", "a1", "a2"]
"""How its header starts. Its effects and FRQ are A2's, but other files start this way too."""
GWAS_SSF = ["chromosome", "basepairlocation", "effectallele", "otherallele"]

# Programs that write no header, by their number of fields.
_QTLTOOLS = "phe_id phe_chr phe_from phe_to phe_strd n_var_in_cis dist var_id var_chr var_from var_to nom_pval"
_HEADERLESS = {
    2: "id z",
    14: f"{_QTLTOOLS} slope best",
    15: f"{_QTLTOOLS} r_squared slope best",
    16: f"{_QTLTOOLS} r_squared slope slope_se best",
}

_KNOWN = {name for pair in ALLELE_PAIRS for name in pair} | {
    column_key(name)
    for columns in (COLUMNS, FREQUENCY_OF, *(f.names for f in FORMATS))
    for names in columns.values()
    for name in names.split()
}


def usual_name(meaning: str) -> str:
    """The name under which LocusLens writes a column: GWAS-SSF's, where that has one."""
    return COLUMNS[meaning].split()[0]


def known_columns(fields: list[str]) -> float:
    """How much a line looks like a header. Failing any, the first line that looks like a headerless file's."""
    return len({column_key(field) for field in fields} & _KNOWN) or 0.5 * bool(implied_header(fields))


def implied_header(fields: list[str]) -> list[str] | None:
    if len(fields) not in _HEADERLESS or not fields[-1] or not is_number(fields[-1]) or is_number(fields[0]):
        return None
    is_qtltools = len(fields) > 2 and fields[4] in ("+", "-", ".") and fields[9].isdigit()
    return _HEADERLESS[len(fields)].split() if is_qtltools or len(fields) == 2 else None
