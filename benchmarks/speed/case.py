"""One simulated locus to time things on, as arrays and as files."""

import json
from functools import cached_property

import numpy as np
import pandas as pd

from benchmarks.reference.simulated_loci import simulate
from locuslens.core import LD, Locus
from locuslens.core.io.genotypes import Genotypes
from locuslens.core.io.plink import write_bed_file

EQTL_N = 500
CALLS = ("0|0", "0|1", "1|1")


class Case:
    """A disease, an eQTL that shares its first causal variant, and a panel of 500 other people."""

    def __init__(self, seed, size, workspace):
        truth, rng = simulate(seed, size), np.random.default_rng(seed)
        self.size, self.n, self.genotypes, self.position = size, truth.n, truth.panel_genotypes, truth.position
        cohort = LD.from_genotypes(truth.study_haplotypes[: 2 * EQTL_N]).values
        self.z = truth.z, (cohort @ (9 * cohort[truth.causal[0]] + rng.standard_normal(2 * EQTL_N))).astype(float)
        self.frequency = self.genotypes.mean(axis=0) / 2
        self.se = [(2 * self.frequency * (1 - self.frequency) * people) ** -0.5 for people in (self.n / 4, EQTL_N)]
        self.ids = [f"rs{number}" for number in range(1, size + 1)]
        self.workspace, self.key = workspace, f"workspace:{size}-{seed}"
        self.files = workspace / "loci" / f"{size}-{seed}"
        self._write()

    @cached_property
    def r(self):
        return np.corrcoef(self.genotypes, rowvar=False)

    def locus(self, trait=0, ld=None):
        """A new one each time, so that nothing about it is remembered."""
        about = [{"n": self.n, "type": "binary"}, {"n": EQTL_N, "sd": 1}][trait]
        return Locus.from_arrays(z=self.z[trait], se=self.se[trait], ld=ld, **about)

    def panel(self):
        return LD.from_genotypes(self.genotypes)

    def _write(self):
        self.files.mkdir(parents=True)
        variants = pd.DataFrame({"id": self.ids, "chromosome": "22", "position": self.position})
        variants = variants.assign(effect_allele="A", other_allele="G")
        people = [f"person{number}" for number in range(len(self.genotypes))]
        write_bed_file(Genotypes(variants, self.genotypes.T.astype(np.float32), people), self.files / "panel.bed")
        for name, z, se, n in zip(("disease", "eqtl"), self.z, self.se, (self.n, EQTL_N), strict=True):
            table = variants.assign(beta=z * se, se=se, eaf=self.frequency, n=n)
            table.to_csv(self.files / f"{name}.tsv", sep="\t", index=False, float_format="%.7g")
        variants.assign(weight=1 + np.arange(self.size) % 7).to_csv(self.files / "weights.tsv", sep="\t", index=False)
        peaks = variants[::20].assign(start=variants["position"] - 1, end=variants["position"] + 500)
        peaks[["chromosome", "start", "end"]].to_csv(self.files / "peaks.bed", sep="\t", index=False, header=False)
        shared = {"ld": "panel", "simulated": True}
        manifest = {
            "format": 1,
            "title": f"{self.size} variants",
            "build": "GRCh37",
            "traits": {
                "disease": {"name": "Disease", "file": "disease.tsv", "type": "binary", **shared},
                "eqtl": {"name": "Expression", "file": "eqtl.tsv", **shared},
            },
            "annotations": {
                "peaks": {"kind": "track", "name": "Peaks", "file": "peaks.bed"},
                "weights": {"kind": "weights", "name": "Weights", "file": "weights.tsv"},
            },
        }
        (self.files / "locus.json").write_text(json.dumps(manifest))

    def write_other_formats(self):
        table = pd.read_csv(self.files / "disease.tsv", sep="\t")
        table.to_csv(self.files / "disease.tsv.gz", sep="\t", index=False)
        table.to_parquet(self.files / "disease.parquet")
        table.to_excel(self.files / "disease.xlsx", index=False)
        with (self.files / "panel.vcf").open("w") as vcf:
            print(
                "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT".replace(" ", "\t"),
                *range(len(self.genotypes)),
                sep="\t",
                file=vcf,
            )
            for position, name, calls in zip(self.position, self.ids, self.genotypes.T.tolist(), strict=True):
                print(
                    f"22\t{position}\t{name}\tG\tA\t.\t.\t.\tGT",
                    "\t".join(map(CALLS.__getitem__, calls)),
                    sep="\t",
                    file=vcf,
                )
