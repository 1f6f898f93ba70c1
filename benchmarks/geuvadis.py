"""Scan the real eQTLs of Geuvadis chromosome 22: `python -m benchmarks.geuvadis [FOLDER]`.

FOLDER holds the unpacked examples of Debian's qtltools-example. Without it they are downloaded, with apt-get.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.data.ld import LD
from locuslens.core.io.genotypes import Genotypes
from locuslens.core.io.plink import write_bed_file
from locuslens.core.study import summary
from locuslens.core.study.records import ScanPlan
from locuslens.core.study.scan import run
from locuslens.core.study.setting_up import set_up
from locuslens.data_samples.build import download, read_geuvadis, residual_expression

REACH = 250_000


def write_files(examples, folder):
    """Each gene against the variants within 250 kb of its start."""
    data = read_geuvadis(examples)
    counts = data.haplotypes.sum(axis=2)
    varies = counts.std(axis=1) > 0
    variants = (
        data.variants[varies].rename(columns={"alt": "effect_allele", "ref": "other_allele"}).assign(chromosome="22")
    )
    write_bed_file(Genotypes(variants, counts[varies].astype(np.float32), list(data.expression)), folder / "panel.bed")
    unit, people = LD.from_genotypes(counts[varies].T).values, counts.shape[1]
    starts, tables = pd.read_csv(examples / "genes.50percent.chr22.bed.gz", sep="\t")["end"], []
    for gene, start in zip(data.expression.index, starts, strict=True):
        near = ((variants["position"] - start).abs() <= REACH).to_numpy()
        expression = residual_expression(data, gene)
        r = unit[near] @ expression / np.linalg.norm(expression)
        tables.append(variants[near].assign(gene=gene, z=(r * np.sqrt((people - 2) / (1 - r**2))).round(5), n=people))
    pd.concat(tables).to_csv(folder / "eqtls.tsv", sep="\t", index=False)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if not sys.argv[1:]:
            download(folder)
        write_files(Path(sys.argv[1]) if sys.argv[1:] else folder, folder)
        began = time.perf_counter()
        plan = ScanPlan(gwas=folder / "eqtls.tsv", ld=folder / "panel.bed", in_sample=True, build="GRCh37", threshold=1)
        run(study := set_up(plan, folder))
        loci = list(study.loci().values())
        print(
            f"{time.perf_counter() - began:.0f} s; {sum(locus.has_failed for locus in loci)} failed.",
            summary.resolution(loci),
        )
        for key, prior in study.learning().priors.items():
            print(key, prior.note, *prior.effects, sep="\n  ")


if __name__ == "__main__":
    main()
