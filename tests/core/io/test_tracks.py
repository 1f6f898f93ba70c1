import numpy as np
import pandas as pd
import pytest

from locuslens.core import GENE_ANNOTATIONS, Refusal, finemap, load_locus
from locuslens.core.data.region import Region
from locuslens.core.io.gff import read_genes
from locuslens.core.io.roles import likely_role
from locuslens.core.io.sumstats import read_sumstats
from locuslens.core.io.tracks import read_genetic_map, read_tracks, read_weights
from tests.helpers import GTF, IDS, ROWS, R, base, base_table, codes, write

GFF3 = """##gff-version 3
1\t.\tgene\t1098000\t1105000\t.\t-\t.\tID=gene:G1;Name=MINE
1\t.\tmRNA\t1098000\t1105000\t.\t-\t.\tID=transcript:T1;Parent=gene:G1;Name=MINE-201
1\t.\texon\t1098000\t1099500\t.\t-\t.\tParent=transcript:T1;Name=E1
1\t.\texon\t1104000\t1105000\t.\t-\t.\tParent=transcript:T1;Name=E2
1\t.\tCDS\t1098900\t1099500\t.\t-\t0\tID=CDS:P1;Parent=transcript:T1
##FASTA
ACGT
"""


@pytest.mark.parametrize(("name", "text"), [("g.gtf", GTF), ("g.gff3", GFF3)])
def test_own_gene_models_drive_the_priors(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    locus = load_locus(write(base_table(), tmp_path / "gwas.tsv"), genes=tmp_path / name)
    (gene,) = locus.genes(locus.region)
    assert (gene.name, gene.transcript_starts.tolist(), len(gene.exons)) == ("MINE", [1_105_000], 2)
    assert locus.names(GENE_ANNOTATIONS["coding"].score(locus) > 0) == ("s100",)


def test_real_gencode_reads_alike_as_gtf_and_gff3(shared):
    folder, region = shared / "published" / "annotation", Region("1", 1, 100_000)
    found = [
        read_genes(folder / name, region) for name in ("gencode_v28_chr1_start.gff3", "gencode_v29_chr1_start.gtf.gz")
    ]
    assert [(genes[0].name, genes[0].start, genes[0].end) for genes in found] == [("DDX11L1", 11869, 14409)] * 2


@pytest.mark.parametrize(
    "text",
    [
        "pos\tchr\tcM\n100\t9\t0.1\n900\t9\t0.4\n",
        "Chromosome\tPosition(bp)\tRate(cM/Mb)\tMap(cM)\nchr9\t100\t3\t0.1\nchr9\t900\t0\t0.4\n",
        "chr position COMBINED_rate(cM/Mb) Genetic_Map(cM)\n9 100 3 0.1\n9 900 0 0.4\n",
        "9 . 0.1 100\n9 . 0.4 900\n",
    ],
)
def test_genetic_maps(tmp_path, text):
    (tmp_path / "m.txt").write_text(text)
    assert read_genetic_map(tmp_path / "m.txt").to_numpy().tolist() == [["9", 100, 0.1], ["9", 900, 0.4]]


def test_paintor_annotations_follow_the_rows_of_the_statistics(tmp_path):
    gwas = write(base_table(), tmp_path / "gwas.tsv")
    (marks := tmp_path / "l.annotations").write_text("liver gut\n" + "".join(f"{int(k == 4)} 1\n" for k in range(200)))
    liver, gut = read_tracks(marks, lambda: read_sumstats(gwas))
    assert (liver.label, np.flatnonzero(liver.score(load_locus(gwas))).tolist(), len(gut.table)) == ("liver", [4], 200)
    with pytest.raises(Refusal, match="200 rows, but the statistics have 50"):
        read_tracks(marks, lambda: read_sumstats(write(base_table()[:50], gwas)))


def test_r2_with_one_variant_colours_the_plot_and_fits_nothing(tmp_path):
    (pairs := tmp_path / "p.ld").write_text(
        "SNP_A SNP_B R2\n" + "".join(f"s100 {IDS[k]} {R[99, k] ** 2}\n" for k in range(200))
    )
    locus = load_locus(write(base_table(), tmp_path / "gwas.tsv"), ld=pairs)
    assert locus.ld.r_with(99) ** 2 == pytest.approx(R[99] ** 2, abs=1e-6)
    assert np.isnan(locus.ld.r_with(0)[1])
    assert "ld_unusable" in codes(finemap(locus, "abf"))
    with pytest.raises(Refusal, match="r², which has no sign"):
        finemap(locus)


def test_the_roles_of_real_files(shared):
    others = {
        "ld": ".ld",
        "track": (".annotations", "H3K27ac.bed", ".narrowPeak.gz"),
        "weights": "constrained.gz",
        "chain": ".chain.gz",
    }
    others |= {"genes": (".gff3", ".gtf.gz"), "samples": ".panel"}
    paths = [*(shared / "formats").iterdir(), *(shared / "published" / "annotation").iterdir()]
    for path in paths:
        if not path.name.endswith(
            (".bim", ".vars", ".yaml", "EXPECTED.tsv", "SOURCES.tsv", ".parquet", "sumstats.txt.gz")
        ):
            assert likely_role(path) == next(
                (r for r, end in others.items() if path.name.endswith(end)), "statistics"
            ), path


@pytest.mark.parametrize("name", ["mine.annot.parquet", "mine.annot.gz"])
def test_each_column_of_marks_in_an_annot_file_is_a_track(tmp_path, name):
    table = pd.DataFrame({"SNP": IDS[:4], "CHR": 1, "BP": 1_000_000 + 1000 * ROWS[:4], "A1": "A", "A2": "G"})
    table = table.assign(base=1, coding=[0, 1, 0, 1.0], age=[0, 1, 0.5, 1], unused=0)
    table.to_parquet(tmp_path / name) if "parquet" in name else write(table, tmp_path / name)
    (track,) = read_tracks(tmp_path / name)
    assert (track.label, np.flatnonzero(track.score(base())).tolist()) == ("coding", [1, 3])


def test_polyfuns_own_files_load(shared):
    folder = shared / "published" / "annotation"
    marks = pd.read_parquet(path := folder / "polyfun_annotations.22.annot.parquet").iloc[:, 5:-1]
    assert {track.label: len(track.table) for track in read_tracks(path)} == marks.sum().to_dict()
    given = pd.read_csv(path := folder / "polyfun_testrun.22.snpvar_ridge_constrained.gz", sep="\t")
    np.testing.assert_allclose(read_weights(path).table["value"], given["SNPVAR"])
