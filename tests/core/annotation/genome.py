"""A small random genome with one gene, and a slow but plain way to tell what a variant does to it."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from tests.helpers import write

EXONS = [(3001, 3100), (3401, 3450), (3801, 3950)]
CODING = [(3031, 3100), (3401, 3450), (3801, 3890)]
"""The first two exons end inside a codon, on either strand."""
CODONS = {
    "A": "GCA GCC GCG GCT", "C": "TGC TGT", "D": "GAC GAT", "E": "GAA GAG", "F": "TTC TTT", "G": "GGA GGC GGG GGT",
    "H": "CAC CAT", "I": "ATA ATC ATT", "K": "AAA AAG", "L": "CTA CTC CTG CTT TTA TTG", "M": "ATG", "N": "AAC AAT",
    "P": "CCA CCC CCG CCT", "Q": "CAA CAG", "R": "AGA AGG CGA CGC CGG CGT", "S": "AGC AGT TCA TCC TCG TCT",
    "T": "ACA ACC ACG ACT", "V": "GTA GTC GTG GTT", "W": "TGG", "Y": "TAC TAT", "*": "TAA TAG TGA",
}  # fmt: skip
AMINO_ACID = {codon: letter for letter, codons in CODONS.items() for codon in codons.split()}
SITES = [at for start, end in CODING for at in range(start, end + 1)]


def other_strand(bases):
    return "".join({"A": "T", "C": "G", "G": "C", "T": "A"}[base] for base in reversed(bases))


@dataclass
class Genome:
    bases: str
    strand: str

    @classmethod
    def random(cls, seed, strand):
        rng = np.random.default_rng(seed)
        sense = [codon for codon in map("".join, product("ACGT", repeat=3)) if AMINO_ACID[codon] != "*"]
        coding = "ATG" + "".join(rng.choice(sense, len(SITES) // 3 - 2)) + "TAA"
        bases = rng.choice(list("ACGT"), 7000)
        bases[np.array(SITES) - 1] = list(coding if strand == "+" else other_strand(coding))
        return cls("".join(bases), strand)

    def at(self, position, length=1):
        return self.bases[position - 1 : position - 1 + length]

    def protein(self, position=1, ref="", alt=""):
        """Of the whole gene, with this change made."""
        parts = {at: self.at(at) for at in SITES}
        if ref:
            parts |= dict.fromkeys(range(position, position + len(ref)), "") | {position: alt}
        coding = "".join(parts[at] for at in SITES)
        coding = coding if self.strand == "+" else other_strand(coding)
        return "".join(AMINO_ACID[coding[at : at + 3]] for at in range(0, len(coding) - 2, 3))

    def files(self, folder, variants):
        """`variants` are (position, effect allele, other allele). Gives the arguments of `load_locus`."""
        lines = (self.bases[at : at + 60].lower() for at in range(0, len(self.bases), 60))
        (fasta := folder / "genome.fa").write_text(">chr1 made up\n" + "\n".join(lines) + "\n")
        (folder / "genome.fa.fai").unlink(missing_ok=True)
        (gtf := folder / "genes.gtf").write_text(
            "".join(
                f'chr1\t.\t{kind}\t{start}\t{end}\t.\t{self.strand}\t.\tgene_name "MINE"; transcript_id "ENST01.2";\n'
                for kind, spans in (("exon", EXONS), ("CDS", CODING))
                for start, end in spans
            )
        )
        table = pd.DataFrame(variants, columns=["base_pair_location", "effect_allele", "other_allele"])
        table = table.assign(
            chromosome=1, variant_id=[f"v{row}" for row in table.index], beta=0.01, standard_error=0.02
        )
        return {"path": write(table, folder / "gwas.tsv"), "genes": gtf, "fasta": fasta}
