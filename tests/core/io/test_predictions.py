import pytest

from locuslens.core import Refusal, annotation_table, load_locus
from locuslens.core.io import likely_role, records
from locuslens.core.workspace import LocusPlan, TraitFile, write_locus
from locuslens.core.workspace.loci import read_dataset
from tests.core.annotation.genome import Genome

VARIANTS = [(3034, "A", "G"), (3039, "T", "C"), (3050, "CAT", "C"), (3060, "GTTT", "G"), (3200, "A", "T")]
RIGHT = [
    ("missense", "T2A"),
    ("synonymous", "V3V"),
    ("frameshift", "I8fs"),
    ("inframe_indel", "F11ins"),
    ("intron", None),
]
VEP_TITLES = "Uploaded_variation Location Allele Feature Consequence Protein_position Amino_acids Existing_variation"
# The first of each pair of rows is for a transcript that is not the gene's own.
VEP_ROWS = """
a 1:3034 G ENST09 stop_gained 9 Q/* rs11
a 1:3034 G ENST01 missense_variant,splice_region_variant 2 T/A rs11,COSV1
a 1:3034 C ENST01 stop_gained 2 T/* rs11
b chr1:3039 C ENST01.2 synonymous_variant 3 V -
c 1:3051-3052 - ENST01 frameshift_variant 8 I/X -
d 1:3060-3061 TTT ENST01 inframe_insertion 11 F/FF -
e 1:3200 T ENST09 missense_variant 5 K/M -
e 1:3200 T ENST01 intron_variant - - -
f 2:3034 G ENST01 stop_gained 2 T/* -
"""
VCF_SITES = ["3034 rs11 A C,G", "3039 . C T", "3050 . CAT C", "3060 . G GTTT", "3200 . A T"]
CSQ = [
    "C|stop_gained|ENST01|2|T/*,G|missense_variant&splice_region_variant|ENST01|2|T/A",
    "T|synonymous_variant|ENST01|3|V",
    "-|frameshift_variant|ENST01|8|I/X",
    "TTT|inframe_insertion|ENST01|11|F/FF",
    "T|intron_variant|ENST01||,T|missense_variant|ENST09|5|K/M",
]
ANN = [
    "C|stop_gained|MINE|G1|ENST01.2|p.Thr2*,G|missense_variant|MINE|G1|ENST01.2|p.Thr2Ala",
    "T|synonymous_variant|MINE|G1|ENST01.2|p.Val3Val",
    "C|frameshift_variant|MINE|G1|ENST01.2|p.Ile8fs",
    "GTTT|conservative_inframe_insertion|MINE|G1|ENST01.2|p.Phe11ins",
    "T|intron_variant|MINE|G1|ENST01.2|",
]


def vcf(key, description, values):
    rows = (
        f"chr1 {site} . . AC=1;{key}={value}".replace(" ", "\t") for site, value in zip(VCF_SITES, values, strict=True)
    )
    info = f'##INFO=<ID={key},Number=.,Type=String,Description="{description}">'
    return "\n".join([info, "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO", *rows, ""])


FILES = {
    "table": f"## ENSEMBL VARIANT EFFECT PREDICTOR\n#{VEP_TITLES.replace(' ', '\t')}{VEP_ROWS.replace(' ', '\t')}",
    "csq": vcf("CSQ", "From VEP. Format: Allele|Consequence|Feature|Protein_position|Amino_acids", CSQ),
    "ann": vcf(
        "ANN", "Functional annotations: 'Allele | Annotation | Gene_Name | Gene_ID | Feature_ID | HGVS.p' ", ANN
    ),
}


def read(folder, text, variants=VARIANTS):
    (path := folder / "consequences.txt").write_text(text, newline="")
    return load_locus(**Genome.random(0, "+").files(folder, variants) | {"fasta": None, "consequences": path})


@pytest.mark.parametrize("is_swapped", [False, True])
@pytest.mark.parametrize("kind", FILES)
def test_each_form_gives_the_genes_own_transcript__whichever_allele_is_the_effect_allele(tmp_path, kind, is_swapped):
    variants = [(at, *alleles[:: -1 if is_swapped else 1]) for at, *alleles in VARIANTS]
    rows = records(
        annotation_table(read(tmp_path, FILES[kind].replace("\n", "\r\n" if is_swapped else "\n"), variants))
    )
    assert [(row["consequence"], row["protein_change"]) for row in rows] == RIGHT
    assert (rows[0]["rsid"], rows[0]["gene"], rows[0]["codon"]) == ("rs11", "MINE", 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\n1\t2\n", "not VEP's table"),
        ("#CHROM\tPOS\n1\t5\n", "not VEP's table"),
        (FILES["table"].replace(":3", ":93"), "Check the build"),
        (FILES["csq"] + "chr1\tnowhere\n", "line 8 lacks"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, text, message):
    with pytest.raises(Refusal, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(("kind", "name"), [("table", "vep.txt"), ("csq", "vep.vcf"), ("ann", "snpeff.vcf")])
def test_an_imported_locus_keeps_its_consequences(tmp_path, kind, name):
    files = Genome.random(0, "+").files(tmp_path, VARIANTS)
    (path := tmp_path / name).write_text(FILES[kind])
    assert likely_role(path) == "consequences"
    (saved := tmp_path / "saved").mkdir()
    write_locus(LocusPlan("Mine", [TraitFile(files["path"], "Trait")], genes=files["genes"], consequences=path), saved)
    path.unlink()
    rows = records(annotation_table(read_dataset(saved).first.load()))
    assert [(row["consequence"], row["protein_change"]) for row in rows] == RIGHT
    assert "2:3034" not in (saved / "consequences.txt").read_text()


def test_a_table_that_a_spreadsheet_saved_reads_the_same(tmp_path):
    comment, titles, *rows = FILES["table"].splitlines()
    lines = [comment, titles.lower().replace("_", " "), *rows]
    text = "".join('"' + line.replace("\t", '"\t"') + '"\n' for line in lines)
    assert [
        (row["consequence"], row["protein_change"]) for row in records(annotation_table(read(tmp_path, text)))
    ] == RIGHT
