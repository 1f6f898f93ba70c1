"""What summary-statistics files call their columns. Names are compared as `column_key` spells them, best first."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from locuslens.core.data.findings import Refusal, look_up, some
from locuslens.core.io.cells import is_number
from locuslens.core.io.table import column_key

COLUMNS = {
    "chromosome": "chromosome chrom chr chrname",
    "position": "base_pair_location position pos bp basepair",
    "id": "rsid rsids snp snpid id markername markerid marker variantid variant",
    "locator": "variant_id variant snp markername id",  # ids that may spell out chr:pos:ref:alt
    "effect_allele": "effect_allele ea a1 testedallele codedallele effectalleleexposure",
    "other_allele": "other_allele noneffectallele nea oa a2 noncodedallele otheralleleexposure",
    "ref": "ref refx",
    "alt": "alt altx",
    "beta": "beta slope effect effectsize b logor metabeta betaexposure",
    "odds_ratio": "odds_ratio or",
    "se": "standard_error se sebeta stderr slopese logorse metase seexposure",
    "ci_lower": "ci_lower l95 orlower or95l",
    "ci_upper": "ci_upper u95 orupper or95u",
    "z": "z zscore zstat tstat stat",
    "p": "p_value p pval pvalnominal metap pvalexposure",
    "p_mantissa": "p_value_mantissa",
    "p_exponent": "p_value_exponent",
    "log10p": "neg_log_10_p_value log10p mlogp neglog10p",
    "frequency": "effect_allele_frequency eaf a1freq af1 afalt altfreq af freq frq eafexposure",
    "maf": "maf",
    "n": "n samplesize obsct nmiss ntotal metan ncompletesamples samplesizeexposure",
    "cases": "n_cases ncase ncas nca",
    "controls": "n_controls ncontrol nctrl ncon nco",
    "allele_count": "ac",
    "allele_number": "an",
    "gene": "molecular_trait_id phenotypeid genename gene geneid",
    "test": "test",
}
_STATISTICS = ("beta", "odds_ratio", "se", "z", "p", "log10p", "frequency", "maf", "n", "cases", "controls")


@dataclass(frozen=True)
class Format:
    """A program whose columns mean something other than they usually do."""

    name: str
    signature: str
    columns: str
    """meaning=name pairs. A comma parts alternatives, and no name at all rules the meaning out."""

    @property
    def names(self) -> dict[str, str]:
        return {meaning: names.replace(",", " ") for meaning, names in (p.split("=") for p in self.columns.split())}


FORMATS = (
    Format(
        "GWAS Catalog, older harmonised layout",
        "hmpos hmeffectallele",
        "chromosome=hmchrom position=hmpos id=hmrsid locator=hmvariantid effect_allele=hmeffectallele z= "
        "other_allele=hmotherallele beta=hmbeta odds_ratio=hmoddsratio frequency=hmeffectallelefrequency "
        "ci_lower=hmcilower ci_upper=hmciupper",
    ),
    Format("SAIGE", "allele2 afallele2", "effect_allele=allele2 other_allele=allele1 frequency=afallele2 z="),
    Format(
        "METAL", "markername allele1 allele2", "effect_allele=allele1 other_allele=allele2 frequency=freq1 n=n,weight"
    ),
    Format(
        "BOLT-LMM", "allele1 allele0 pboltlmminf", "effect_allele=allele1 other_allele=allele0 p=pboltlmm,pboltlmminf"
    ),
    Format("REGENIE", "allele1 allele0 genpos log10p", "position=genpos effect_allele=allele1 other_allele=allele0"),
    Format("GWAS-VCF", "format es lp", "beta=es log10p=lp z=ez n=ss cases=nc"),
    Format("QTLtools", "chromvar startvar", "chromosome=chromvar position=startvar gene=peak,gene,phenotypeid"),
    Format("QTLtools 1.3", "varchr varfrom", "chromosome=varchr position=varfrom id=varid gene=pheid p=nompval"),
    Format(
        "FinnGen meta-analysis",
        "allinvvarmetabeta",
        "beta=allinvvarmetabeta se=allinvvarmetasebeta p=allinvvarmetap log10p=allinvvarmetamlogp",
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

# Programs that write no header, by their number of fields.
_HEADERLESS = {
    2: "id z",
    14: "phe_id phe_chr phe_from phe_to phe_strd n_var_in_cis dist var_id var_chr var_from var_to nom_pval slope best",
}

_KNOWN = {
    column_key(name)
    for columns in (COLUMNS, *(f.names for f in FORMATS))
    for n in columns.values()
    for name in n.split()
}


def usual_name(meaning: str) -> str:
    """The name under which LocusLens writes a column: GWAS-SSF's, where that has one."""
    return COLUMNS[meaning].split()[0]


def known_columns(fields: list[str]) -> float:
    """How much a line looks like a header. Failing any, the first line that looks like a headerless file's."""
    return len({column_key(field) for field in fields} & _KNOWN) or 0.5 * bool(implied_header(fields))


def implied_header(fields: list[str]) -> list[str] | None:
    if len(fields) in _HEADERLESS and is_number(fields[-1]) and fields[-1] and not is_number(fields[0]):
        return _HEADERLESS[len(fields)].split()
    return None


def counts_in_header(fields: list[str]) -> dict[str, float]:
    """daner files carry their numbers of cases and controls in the names FRQ_A_5621 and FRQ_U_13589."""
    found = (re.fullmatch(r"frq([au])(\d+)", column_key(field)) for field in fields)
    return {"cases" if name[1] == "a" else "controls": float(name[2]) for name in found if name}


def cohorts_in(fields: list[str]) -> list[str]:
    """The cohorts that have columns of their own, such as GTEx_beta and GTEx_se."""
    keys = {column_key(field) for field in fields}
    names = [field[: -len("_beta")] for field in fields if field.lower().endswith("_beta")]
    has_se = [name for name in names if {column_key(name) + "se", column_key(name) + "sebeta"} & keys]
    return [name for name in has_se if "meta" not in name.lower()]


def recognise(fields: list[str], cohort: str | None, stated: Mapping[str, str]) -> dict[str, int]:
    """Which field holds what, for the whole study or one cohort. What is `stated` comes first, and "" is none."""
    keys = [column_key(field) for field in fields]
    names = COLUMNS | next((f.names for f in FORMATS if set(f.signature.split()) <= set(keys)), {})
    if cohort:
        names |= {m: " ".join(column_key(cohort) + name for name in COLUMNS[m].split()) for m in _STATISTICS}
    for meaning, title in stated.items():
        look_up(COLUMNS, meaning, "kind of column")
        if title and column_key(title) not in keys:
            raise Refusal(f"there is no column called {title!r}.")
    taken = {column_key(title) for title in stated.values()}
    found = {meaning: keys.index(column_key(title)) for meaning, title in stated.items() if title}
    for meaning, choices in names.items():
        if name := next(
            (name for name in map(column_key, choices.split()) if name in keys and name not in taken), None
        ):
            found.setdefault(meaning, keys.index(name))
    if stated.get("id"):
        found.setdefault("locator", found["id"])
    return {meaning: at for meaning, at in found.items() if stated.get(meaning) != ""}


def understand(fields: list[str], cohort: str | None, stated: Mapping[str, str]) -> dict[str, int]:
    """As `recognise`, but refuses a header that lacks a variant or a statistic, or leaves the effect allele open."""
    found, keys = recognise(fields, cohort, stated), [column_key(field) for field in fields]
    has_spread = "se" in found or {"ci_lower", "ci_upper"} <= found.keys()
    if not found.keys() & {"z", "p", "log10p", "p_exponent"} and not (
        has_spread and found.keys() & {"beta", "odds_ratio"}
    ):
        if scores := [field for field in fields if column_key(field).endswith("zscore")]:
            raise Refusal(f"it holds z-scores in {some(scores, 6)}. Choose one (--column z={scores[0]}).")
        seen = f"Its header reads: {', '.join(fields[:12])[:200]}." if found else "No line looks like a header."
        raise Refusal(f"there is no column of p-values, z-scores, or beta with standard_error. {seen}")
    if not found.keys() & {"id", "position"}:
        raise Refusal("there is no column that names or places the variants, such as rsid or base_pair_location.")
    pair = [key for key in ("allele0", "allele1", "allele2") if key in keys]
    if len(pair) == 2 and "effect_allele" not in found and "alt" not in found:
        raise Refusal(
            f"the header does not say whether {pair[0]} or {pair[1]} is the effect allele. "
            f"Say which (--column effect_allele={pair[1]})."
        )
    if len(pair) == 2 and (effect := column_key(stated.get("effect_allele", ""))) in pair:
        found.setdefault("other_allele", keys.index(pair[1 - pair.index(effect)]))
    return found
