import bz2
import gzip
import lzma

import pandas as pd
import pyarrow
import pytest

from locuslens.core import Refusal, load_locus
from locuslens.core.io import is_companion, likely_role, main_file
from locuslens.core.io.files import open_bytes, reading
from tests.helpers import ROWS, R, base_table, write

TEXT = base_table().to_csv(sep="\t", index=False).encode()


def zstd(data):
    return pyarrow.compress(data, "zstd", asbytes=True)


def test_zstd_statistics_and_matrices(tmp_path):
    (statistics := tmp_path / "gwas.tsv.zst").write_bytes(zstd(TEXT[:999]) + zstd(TEXT[999:]))
    matrix = write(pd.DataFrame(R), tmp_path / "r.ld", header=False)
    (packed := tmp_path / "r.ld.zst").write_bytes(zstd(matrix.read_bytes()))
    locus = load_locus(statistics, ld=packed)
    assert (locus.trait.name, locus.z[99]) == ("gwas", pytest.approx(8))
    assert locus.ld.r(ROWS, ROWS) == pytest.approx(R, abs=1e-6)
    for content in (zstd(TEXT)[:-20], TEXT):
        statistics.write_bytes(content)
        with pytest.raises(Refusal, match="damaged or cut short"):
            load_locus(statistics)


def test_zstd_unpacks_within_the_limit(tmp_path):
    (path := tmp_path / "bomb.zst").write_bytes(zstd(b"0" * 2**24) * 600)
    with pytest.raises(Refusal, match="over 100 times its size"), reading(path), open_bytes(path) as file:
        all(iter(lambda: file.read(2**20), b""))


BINARY = {
    "a.rds": (gzip.compress(b"X\n\0\0\0\3"), "a binary file of R's"),
    "a.RData": (lzma.compress(b"RDX3\nX\n"), "a binary file of R's"),
    "gzipped.tsv": (gzip.compress(TEXT), r"a gzip file\. Add \.gz"),
    "zstd.tsv": (zstd(TEXT), r"a zstd file\. Add \.zst"),
    "a.tsv.bz2": (bz2.compress(TEXT), "a bzip2 file"),
    "a.tsv.xz": (lzma.compress(TEXT), "an xz file"),
    "a.zip": (b"PK\3\4\x14\0\0\0\xa5\x90", "a zip archive"),
    "a.xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old Excel"),
    "a.h5": (b"\x89HDF\r\n\x1a\n\0\0\0\0\0\x08", "a binary file, of a kind"),
    "a.dat.gz": (gzip.compress(bytes(range(256))), "a binary file, of a kind"),
    "latin.tsv": ("SNP Z\né 1\n".encode("latin-1"), "not UTF-8"),
    "wide.tsv": ("SNP β\na 1\n".encode("utf-16"), "not UTF-8"),
}


@pytest.mark.parametrize("name", BINARY)
def test_a_file_that_is_not_text_is_named_for_what_it_is(tmp_path, name):
    content, kind = BINARY[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=f"{name}: this is {kind}"):
        load_locus(tmp_path / name)
    with pytest.raises(Refusal, match=f"{name}: this is {kind}"):
        load_locus(write(base_table(), tmp_path / "gwas.tsv"), ld=tmp_path / name)


@pytest.mark.parametrize("name", ["x.ped", "x.bgen", "x.bcor", "x.ld.bin", "x.vcor.zst", "x.unphased.vcor1.zst"])
def test_panels_are_known_by_name(tmp_path, name):
    assert (likely_role(tmp_path / name), is_companion(tmp_path / name)) == ("ld", False)


@pytest.mark.parametrize(
    ("name", "main", "role"), [("x.map", "x.ped", "recombination"), ("x.sample", "x.bgen", "samples")]
)
def test_some_files_are_companions_only_beside_their_genotypes(tmp_path, name, main, role):
    (path := tmp_path / name).touch()
    assert (is_companion(path), likely_role(path), main_file(path)) == (False, role, path)
    (tmp_path / main).touch()
    assert (is_companion(path), main_file(path)) == (True, tmp_path / main)
