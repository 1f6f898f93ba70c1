"""Whatever is done to a file, reading it gives a result or a refusal."""

import gzip
import json
import re

import numpy as np
import pandas as pd
import pytest

from locuslens.core import Refusal, finemap, load_locus, prior_weights, read_weights
from locuslens.core.finemapping.methods import usual_method
from locuslens.core.io.indexed import build_index
from locuslens.core.io.roles import likely_role
from locuslens.core.io.source import Source
from locuslens.core.io.tracks import read_genetic_map, read_pips, read_tracks
from locuslens.core.workspace.loci import read_dataset
from tests.helpers import GTF, IDS, ROUNDS, R, base_table, haplotypes, write, write_plink, write_vcf

SIZE = 12
CELLS = [
    *("", " ", "NA", "nan", "inf", "-inf", "0", "-1", "2", "1e400", "1e-400", "1e300", "9" * 30, "0.5", "1,5", "-0"),
    *(
        "chrX",
        "A",
        "<DEL>",
        ".",
        "./.",
        "3|1",
        '"',
        "\x00",
        "é",
        "²",
        "=1+1",
        "\t",
        "\n",
        "#",
        "[]",
        "{}",
        "null",
        "true",
    ),
]


def mangle(data, rng):
    lines, at = data.splitlines(keepends=True), rng.integers(len(data))
    cells, line = list(re.finditer(rb"[^\s,:]+", data)) or [re.match(b"", data)], rng.integers(len(lines))
    cell, value = cells[rng.integers(len(cells))], CELLS[rng.integers(len(CELLS))].encode()
    column = rb"(?m)^((?:\S+[ \t]){%d})[\d.e-]+" % rng.integers(9)
    return [
        data[:at],
        data[:at] + rng.bytes(1) + data[at + 1 :],
        data[:at] + data[at + rng.integers(30) :],
        b"".join(lines[:line] + lines[line + 1 :]),
        b"".join(lines[: line + 1] + lines[line:]),
        b"".join(lines[: rng.integers(3)]),
        re.sub(column, lambda found: found[1] + value, data),
        *[data[: cell.start()] + value + data[cell.end() :]] * 5,
    ][rng.integers(12)]


@pytest.fixture
def folder(tmp_path):
    table, phased = base_table()[94 : 94 + SIZE].assign(eaf=0.4), haplotypes(20)[:, :SIZE]
    ids, sites = table["variant_id"], table[["chromosome", "variant_id", "base_pair_location"]]
    variants = [(*site, "A", "G") for site in sites.to_numpy()]
    write(table, tmp_path / "gwas.tsv")
    write(table.drop(columns=["beta", "standard_error"]), tmp_path / "p.csv", sep=",")
    table.to_parquet(tmp_path / "gwas.parquet")
    table.to_excel(tmp_path / "gwas.xlsx", index=False)
    write_plink(tmp_path / "panel", variants, phased[::2] + phased[1::2])
    write_vcf(tmp_path / "panel.vcf", variants, phased)
    write(pd.DataFrame(R[:SIZE, :SIZE].round(4), ids, ids), tmp_path / "named.ld", index=True)
    np.save(tmp_path / "bare.npy", R[:SIZE, :SIZE])
    pairs = [(a, b, R[i, j].round(4)) for i, a in enumerate(ids) for j, b in enumerate(ids) if i < j]
    write(pd.DataFrame(pairs, columns=["SNP_A", "SNP_B", "R"]), tmp_path / "pairs.ld")
    write(sites.assign(weight=2, pip=0.1, cM=np.arange(SIZE)), tmp_path / "values.tsv")
    write(sites.assign(coding=np.arange(SIZE) % 2), tmp_path / "marks.annot")
    trait = {"name": "T", "file": "gwas.tsv", "ld": "panel", "n": 500, "cases": 100, "sd": 1, "type": "binary"}
    for name, content in {
        "gwas.tsv.gz": gzip.compress((tmp_path / "gwas.tsv").read_bytes(), mtime=0),
        "p.csv-meta.yaml": b"genome_assembly: GRCh38\nsamples:\n- sample_size: 900\n  case_control_study: true\n",
        "peaks.bed": b"chr1\t1095000\t1099000\nchr1\t1101000\t1102000\n",
        "genes.gtf": GTF.encode(),
        "hg19ToHg38.chain": b"chain 9 chr1 9000000 + 0 2000000 chr1 9000000 + 50 2000050 1\n2000000\n\n",
        "locus.json": json.dumps({"format": 1, "title": "L", "build": "GRCh38", "traits": {"t": trait}}).encode(),
    }.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def fitted(locus):
    fit = finemap(locus, usual_method(locus))
    assert ((fit.pip >= 0) & (fit.pip <= 1) | ~locus.covered).all()
    return fit.findings


def weighed(annotation, path):
    assert np.isfinite(prior_weights(load_locus(path.with_name("gwas.tsv")), {annotation: 2})).all()


def beside(option):
    return lambda path: fitted(load_locus(path.with_name("gwas.tsv"), **{option: path}))


def statistics(path):
    likely_role(path)
    fitted(load_locus(path, ld=path.with_name("panel")))
    build_index(Source.open(path), path.with_name("index.parquet"))


def values(path):
    weighed(read_weights(path), path)
    assert set(read_pips(path, load_locus(path.with_name("gwas.tsv"))).index) <= set(IDS)
    read_genetic_map(path)


READERS = {
    **dict.fromkeys(("gwas.tsv", "p.csv", "gwas.tsv.gz", "gwas.parquet", "gwas.xlsx"), statistics),
    **dict.fromkeys(
        ("panel.bed", "panel.bim", "panel.fam", "panel.vcf", "named.ld", "bare.npy", "pairs.ld"), beside("ld")
    ),
    **dict.fromkeys(("peaks.bed", "marks.annot"), lambda path: weighed(read_tracks(path)[0], path)),
    "p.csv-meta.yaml": lambda path: fitted(load_locus(path.with_name("p.csv"))),
    "values.tsv": values,
    "genes.gtf": beside("genes"),
    "hg19ToHg38.chain": beside("chain"),
    "locus.json": lambda path: fitted(read_dataset(path.parent).first.load()),
}


@pytest.mark.parametrize("name", READERS)
def test_a_mangled_file_gives_a_result_or_a_refusal(folder, name):
    path, messages = folder / name, []
    READERS[name](path)
    whole = path.read_bytes()
    for seed in range(ROUNDS):
        path.write_bytes(mangle(whole, np.random.default_rng([seed, len(name)])))
        try:
            READERS[name](path)
        except Refusal as refusal:
            messages.append(str(refusal))
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    assert messages
    assert all(len(message.split()) > 3 for message in messages)
