import numpy as np
import pyarrow
import pytest

from locuslens.core import Refusal, load_locus
from locuslens.core.data.region import Region
from locuslens.core.io import People, tabix
from locuslens.core.io.panel import read_panel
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


@pytest.mark.parametrize("index", [{}, {"csi": True}, {"csi": True, "min_shift": 12}])
def test_tabix_finds_what_htslib_finds_and_reads_little_else(tmp_path, index):
    rng = np.random.default_rng(0)
    rows = [(c, p) for c in ("chr1", "chr2", "chrX") for p in np.cumsum(rng.integers(1, 4000, 30_000))]
    (path := tmp_path / "g.tsv").write_text("chrom\tpos\tz\n" + "".join(f"{c}\t{p}\t{p % 97 / 20}\n" for c, p in rows))
    packed = bgzip(path, seq_col=0, start_col=1, end_col=1, line_skip=1, **index)
    with pysam.TabixFile(str(packed), index=str(tabix.index_of(packed))) as peer:
        for chromosome, start in zip(
            rng.choice(["1", "2", "X"], 20), [1, *rng.integers(1, 59_000_000, 19)], strict=True
        ):
            region = Region(str(chromosome), int(start), int(start) + 300_000)
            wanted = [int(line.split()[1]) for line in peer.fetch(f"chr{chromosome}", region.start - 1, region.end)]
            assert read_sumstats(packed, region=region).variants["position"].tolist() == wanted
            assert len(list(tabix.lines(tabix.blocks_in(packed, region)))) < 10_000


def test_a_vcf_with_a_csi_is_read_by_region(tmp_path):
    vcf = write_vcf(tmp_path / "p.vcf", SITES, HAPLOTYPES)
    vcf.write_text(vcf.read_text() + "2\t5\t.\tA\tG\t.\t.\t.\n")  # refused, if it is reached
    packed = bgzip(vcf, preset="vcf", csi=True)
    assert ld_of(tmp_path, packed) == pytest.approx(np.corrcoef(GENOTYPES.T), abs=1e-5)
    index = tmp_path / "p.vcf.gz.csi"
    index.write_bytes(index.read_bytes()[:60])
    with pytest.raises(Refusal, match=r"index .* is damaged"):
        ld_of(tmp_path, packed)
    index.unlink()
    with pytest.raises(Refusal, match="a line is cut short"):
        ld_of(tmp_path, packed)


def test_a_pvar_may_be_packed(tmp_path):
    pgen(tmp_path, "#IID\n" + "".join(f"p{k}\n" for k in range(60)))
    (packed := tmp_path / "p.pvar.zst").write_bytes(pyarrow.compress((tmp_path / "p.pvar").read_bytes(), "zstd"))
    (tmp_path / "p.pvar").unlink()
    assert ld_of(tmp_path, packed) == pytest.approx(np.corrcoef(GENOTYPES.T), abs=1e-5)


def ped(tmp_path, lines, sites):
    (tmp_path / "t.ped").write_text("".join(f"f p{k} 0 0 1 -9 {line}\n" for k, line in enumerate(lines)))
    (tmp_path / "t.map").write_text(sites)
    return tmp_path / "t.ped"


@pytest.mark.parametrize(("between", "cm"), [(" ", "0"), ("", "")])
def test_a_ped_gives_the_same_ld(tmp_path, between, cm):
    lines = ["\t".join(between.join(["GG", "AG", "AA"][count]) for count in person) for person in GENOTYPES]
    ped(tmp_path, lines, "".join(f"{c} {name} {cm} {position}\n" for c, name, position, *_ in SITES))
    for name in ("t", "t.ped", "t.map"):
        assert ld_of(tmp_path, tmp_path / name) == pytest.approx(np.corrcoef(GENOTYPES.T), abs=1e-5)


def test_a_ped_with_missing_calls_a_third_allele_and_a_variant_left_out(tmp_path):
    lines = ["A G  G G  A G  G G  0 0", "0 0  G T  A A  G G  0 0", "G G  GA G  G G  G G  0 0"]
    path = ped(tmp_path, lines, "1 s1 0 1000000\n1 s2 0 1001000\n1 s3 0 -1002000\n1 s4 0 1003000\n1 s5 0 1004000\n")
    found = read_panel(path, read_sumstats(write(base_table(), tmp_path / "g.tsv")).variants).genotypes
    names = found.variants["id"] + " " + found.variants["other_allele"] + ">" + found.variants["effect_allele"]
    assert names.tolist() == ["s1 G>A", "s2 G>T", "s2 G>GA", "s4 >G", "s5 >0"]
    np.testing.assert_array_equal(found.counts, [[1, np.nan, 0], [0, 1, 0], [0, 0, 1], [2, 2, 2], [np.nan] * 3])


@pytest.mark.parametrize(
    ("lines", "sites", "cause"),
    [
        (["A G", "A A", "A"], "1 s1 0 1000000", r"t\.ped: line 3 has 1 allele, but .* take 2"),
        (["A G", "A A", ""], "1 s1 0 1000000", r"t\.ped: .*six fields"),
        (["1 2", "1 1", "2 2"], "1 s1 0 1000000", "its alleles are numbers"),
        (["A G", "A A", "G G"], "1 s1", r"t\.map: .*a position"),
        (["A G", "A A", "G G"], "", r"t\.map: .*a position"),
    ],
)
def test_a_broken_ped_is_refused(tmp_path, lines, sites, cause):
    with pytest.raises(Refusal, match=cause):
        ld_of(tmp_path, ped(tmp_path, lines, sites))


def listing(numbers, line="p{0}\n"):
    return "".join(line.format(k, "AFR" if k % 2 else "EUR") for k in numbers)


@pytest.mark.parametrize(
    ("text", "population", "expected"),
    [
        (listing(range(50, 100)), None, ("warning", "10 of the 50 people")),
        (listing(range(50, 100), "p{0},"), None, ("warning", "10 of the 50 people")),
        ("#FID IID\n" + listing(range(20, 70), "0 p{0}\n\n"), None, ("note", "40 of the 50 people")),
        (listing(range(100)), None, ("note", "60 of the 100 people")),
        ("sample pop\n" + listing(range(50, 100), "p{0} {1}\n"), "eur", ("warning", "5 of the 25 EUR people")),
        ("ID_1 ID_2 missing\n0 0 0\n" + listing(range(20), "p{0} p{0} 0\n"), None, None),
        (listing([*range(20), 3]), None, None),
        ("sample pop\n" + listing(range(500), "p{0} {1}\n"), "EUR", None),
    ],
)
def test_a_list_of_samples_says_what_matched(tmp_path, text, population, expected):
    (samples := tmp_path / "samples.txt").write_text(text)
    near = read_sumstats(write(base_table(), tmp_path / "g.tsv")).variants
    panel = read_panel(write_plink(tmp_path / "p", SITES, GENOTYPES), near, people=People.read(samples, population))
    rest = " in samples.txt are in the panel; the LD comes from those."
    found = [(finding.code, finding.severity, finding.message) for finding in panel.findings]
    assert found == ([("samples_matched", expected[0], expected[1] + rest)] if expected else [])
