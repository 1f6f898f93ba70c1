import numpy as np
import pytest

from locuslens.core import Refusal, load_locus
from locuslens.core.data.region import Region
from locuslens.core.io import tabix
from locuslens.core.io.sumstats import read_sumstats
from tests.helpers import IDS, ROWS, base_table, bgzip, haplotypes, write, write_plink, write_vcf

pysam = pytest.importorskip("pysam")
pgenlib = pytest.importorskip("pgenlib")

HAPLOTYPES = haplotypes(60)
GENOTYPES = HAPLOTYPES[::2] + HAPLOTYPES[1::2]
SITES = [("1", IDS[row], 1_000_000 + 1000 * row, "A", "G") for row in ROWS]


def ld_of(tmp_path, panel, **options):
    locus = load_locus(write(base_table(), tmp_path / "gwas.tsv"), ld=panel, **options)
    return locus.ld.r(ROWS, ROWS)


def pgen(tmp_path, psam):
    with pgenlib.PgenWriter(bytes(tmp_path / "p.pgen"), 60, variant_ct=200, nonref_flags=False) as writer:
        for calls in GENOTYPES.T:
            writer.append_biallelic(np.ascontiguousarray(calls, dtype=np.int8))
    lines = (f"{c}\t{p}\t{name}\t{ref}\t{alt}\n" for c, name, p, alt, ref in SITES)
    (tmp_path / "p.pvar").write_text("##fileformat=PVARv1.0\n#CHROM\tPOS\tID\tREF\tALT\n" + "".join(lines))
    (tmp_path / "p.psam").write_text(psam)
    return tmp_path / "p"


def test_every_container_gives_the_same_ld(tmp_path):
    vcf = write_vcf(tmp_path / "p.vcf", SITES, HAPLOTYPES)
    with pysam.VariantFile(vcf) as source, pysam.VariantFile(tmp_path / "p.bcf", "wb", header=source.header) as out:
        for record in source:
            out.write(record)
    psam = "#IID\tSEX\n" + "".join(f"p{k}\t1\n" for k in range(60))
    panels = [vcf, bgzip(vcf, preset="vcf"), tmp_path / "p.bcf", pgen(tmp_path, psam)]
    for panel in [*panels, write_plink(tmp_path / "b", SITES, GENOTYPES)]:
        assert ld_of(tmp_path, panel) == pytest.approx(np.corrcoef(GENOTYPES.T), abs=1e-5)


def test_a_population_is_chosen_from_a_table_or_from_the_psam(tmp_path):
    labels = "".join(f"p{k}\t{'EUR' if k < 40 else 'AFR'}\n" for k in range(60))
    (table := tmp_path / "samples.tsv").write_text("sample\tsuper_pop\n" + labels)
    vcf, expected = write_vcf(tmp_path / "p.vcf", SITES, HAPLOTYPES), np.corrcoef(GENOTYPES[:40].T)
    assert ld_of(tmp_path, vcf, samples=table, population="eur") == pytest.approx(expected, abs=1e-5)
    psam = pgen(tmp_path, "#IID\tSuperPop\n" + labels)
    assert ld_of(tmp_path, psam, population="EUR") == pytest.approx(expected, abs=1e-5)
    with pytest.raises(Refusal, match=r"no population called 'SAS'\. It has EUR and AFR"):
        ld_of(tmp_path, psam, population="SAS")


def test_an_indexed_panel_in_another_build_is_still_matched_by_id(tmp_path):
    moved = [(c, name, position + 150_000, alt, ref) for c, name, position, alt, ref in SITES]
    moved = [(c, name, position + 1, alt, ref) for c, name, position, alt, ref in moved]
    panel = bgzip(write_vcf(tmp_path / "p.vcf", moved, HAPLOTYPES), preset="vcf")
    assert np.isfinite(ld_of(tmp_path, panel)).all()


def test_builds_that_cannot_be_matched_are_both_named(tmp_path):
    moved = [(c, ".", position + 777, alt, ref) for c, _, position, alt, ref in SITES]
    with pytest.raises(Refusal, match="is in GRCh37 and gwas in GRCh38"):
        ld_of(tmp_path, write_plink(tmp_path / "panel_hg19", moved, GENOTYPES), build="GRCh38")


@pytest.mark.parametrize("name", ["p.bcf", "p.pgen"])
def test_a_damaged_binary_panel_is_refused(tmp_path, name):
    pgen(tmp_path, "#IID\n" + "".join(f"p{k}\n" for k in range(60)))
    (tmp_path / name).write_bytes(b"not genotypes")
    with pytest.raises(Refusal, match=name):
        ld_of(tmp_path, tmp_path / name)


def test_tabix_finds_what_htslib_finds_and_reads_little_else(tmp_path):
    rng = np.random.default_rng(0)
    rows = [(c, p) for c in ("chr1", "chr2", "chrX") for p in np.cumsum(rng.integers(1, 4000, 30_000))]
    (path := tmp_path / "g.tsv").write_text("chrom\tpos\tz\n" + "".join(f"{c}\t{p}\t{p % 97 / 20}\n" for c, p in rows))
    packed = bgzip(path, seq_col=0, start_col=1, end_col=1, line_skip=1)
    with pysam.TabixFile(str(packed)) as peer:
        for chromosome, start in zip(
            rng.choice(["1", "2", "X"], 20), [1, *rng.integers(1, 59_000_000, 19)], strict=True
        ):
            region = Region(str(chromosome), int(start), int(start) + 300_000)
            wanted = [int(line.split()[1]) for line in peer.fetch(f"chr{chromosome}", region.start - 1, region.end)]
            assert read_sumstats(packed, region=region).variants["position"].tolist() == wanted
            assert len(list(tabix.lines(tabix.blocks_in(packed, region)))) < 10_000
