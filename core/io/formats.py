"""What summary-statistics files call their columns. Names are as `column_key` spells them, best first."""

from dataclasses import dataclass

from locuslens.core.findings import Refusal
from locuslens.core.io.table import column_key

_COMMON = {
    "chromosome": "chromosome chrom chr chrname",
    "position": "basepairlocation position pos bp basepair",
    "id": "rsid rsids snp snpid id markername markerid marker variantid variant",
    "locator": "variantid variant snp markername id",  # ids that may spell out chr:pos:ref:alt
    "effect_allele": "effectallele ea a1 testedallele codedallele",
    "other_allele": "otherallele noneffectallele nea oa a2 noncodedallele",
    "ref": "ref refx",
    "alt": "alt altx",
    "beta": "beta slope effect effectsize b logor metabeta",
    "odds_ratio": "oddsratio or",
    "se": "standarderror se sebeta stderr slopese logorse metase",
    "z": "z zscore zstat tstat stat",
    "p": "pvalue p pval pvalnominal metap",
    "log10p": "neglog10pvalue log10p mlogp neglog10p",
    "frequency": "effectallelefrequency eaf a1freq af1 afalt altfreq af freq frq",
    "maf": "maf",
    "n": "n samplesize obsct nmiss ntotal metan",
    "cases": "ncases ncase ncas",
    "controls": "ncontrols ncontrol nctrl ncon",
    "gene": "moleculartraitid phenotypeid genename gene geneid",
    "test": "test",
}

_STATISTICS = ("beta", "odds_ratio", "se", "z", "p", "log10p", "frequency", "maf", "n", "cases", "controls")


@dataclass(frozen=True)
class Format:
    """A program whose columns mean something other than they usually do."""

    name: str
    signature: str
    columns: dict[str, str]


FORMATS = (
    Format(
        "GWAS Catalog, older harmonised layout",
        "hmpos hmeffectallele",
        {
            "chromosome": "hmchrom",
            "position": "hmpos",
            "id": "hmrsid",
            "locator": "hmvariantid",
            "effect_allele": "hmeffectallele",
            "other_allele": "hmotherallele",
            "beta": "hmbeta",
            "odds_ratio": "hmoddsratio",
            "frequency": "hmeffectallelefrequency",
            "z": "",
        },
    ),
    Format(
        "SAIGE",
        "allele2 afallele2",
        {"effect_allele": "allele2", "other_allele": "allele1", "frequency": "afallele2", "z": ""},
    ),
    Format(
        "METAL",
        "markername allele1 allele2",
        {"effect_allele": "allele1", "other_allele": "allele2", "frequency": "freq1", "n": "n weight"},
    ),
    Format(
        "BOLT-LMM",
        "allele1 allele0 pboltlmminf",
        {"effect_allele": "allele1", "other_allele": "allele0", "p": "pboltlmm pboltlmminf"},
    ),
    Format(
        "REGENIE",
        "allele1 allele0 genpos log10p",
        {"position": "genpos", "effect_allele": "allele1", "other_allele": "allele0"},
    ),
)

_KNOWN = {name for columns in (_COMMON, *(f.columns for f in FORMATS)) for n in columns.values() for name in n.split()}


def known_columns(fields: list[str]) -> int:
    return len({column_key(field) for field in fields} & _KNOWN)


def cohorts_in(fields: list[str]) -> list[str]:
    """The cohorts that have columns of their own, such as GTEx_beta and GTEx_se."""
    keys = {column_key(field) for field in fields}
    names = [field[: -len("_beta")] for field in fields if field.lower().endswith("_beta")]
    has_se = [name for name in names if {column_key(name) + "se", column_key(name) + "sebeta"} & keys]
    return [name for name in has_se if "meta" not in name.lower()]


def understand(fields: list[str], cohort: str | None = None) -> dict[str, int]:
    """Which field holds what: the whole study's statistics, or one cohort's."""
    keys = [column_key(field) for field in fields]
    special = next((f.columns for f in FORMATS if set(f.signature.split()) <= set(keys)), {})
    if cohort:
        own = {meaning: _COMMON[meaning].split() for meaning in _STATISTICS}
        special = special | {m: " ".join(column_key(cohort) + name for name in names) for m, names in own.items()}
    found = {}
    for meaning, names in (_COMMON | special).items():
        if name := next((name for name in names.split() if name in keys), None):
            found[meaning] = keys.index(name)

    if not found.keys() & {"z", "p", "log10p"} and not ("se" in found and found.keys() & {"beta", "odds_ratio"}):
        seen = f"Its header reads: {', '.join(fields[:12])[:200]}." if found else "No line looks like a header."
        raise Refusal(f"there is no column of p-values, z-scores, or beta with standard_error. {seen}")
    if not found.keys() & {"id", "position"}:
        raise Refusal("there is no column that names or places the variants, such as rsid or base_pair_location.")
    if "effect_allele" not in found and "alt" not in found and {"allele1", "allele2"} & set(keys):
        raise Refusal(
            "the header does not say whether allele1 or allele2 is the effect allele. "
            "Rename the two columns effect_allele and other_allele."
        )
    return found
