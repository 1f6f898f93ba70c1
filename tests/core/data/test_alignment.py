import numpy as np
import pytest

from locuslens.core.data.alignment import match
from locuslens.core.data.locus import variant_table

PLAIN = [(position, "A", "G", 0.2) for position in range(1000, 1100)]
MIXED_STRANDS = [(p, "T", "C", f) if p % 2 else (p, a, b, f) for p, a, b, f in PLAIN]
REVERSE_STRAND = [(p, "T", "C", f) for p, _, _, f in PLAIN]


def table(rows, shift=0):
    position, effect, other, frequency = map(list, zip(*rows, strict=True))
    columns = {"effect_allele": effect, "other_allele": other, "frequency": frequency, "chromosome": "1"}
    return variant_table(columns | {"position": np.add(position, shift), "id": [f"rs{p}" for p in position]})


@pytest.mark.parametrize(
    ("ours", "background", "theirs", "row", "sign"),
    [
        (("A", "C", 0.3), PLAIN, [("A", "C", 0.3)], 0, 1),
        (("C", "A", 0.7), PLAIN, [("A", "C", 0.3)], 0, -1),
        (("T", "G", 0.3), PLAIN, [("A", "C", 0.3)], 0, 1),
        (("G", "T", 0.7), PLAIN, [("A", "C", 0.3)], 0, -1),
        (("A", "G", 0.3), PLAIN, [("A", "C", 0.3)], -1, 0),
        (("A", "G", 0.3), PLAIN, [("C", "G", 0.1), ("A", "G", 0.3)], 1, 1),
        (("C", "", 0.7), PLAIN, [("A", "C", 0.3)], 0, -1),
        (("T", "", 0.7), PLAIN, [("A", "C", 0.3)], -1, 0),
        (("C", "G", 0.04), PLAIN, [("C", "G", 0.04)], 0, 1),
        (("C", "G", 0.04), MIXED_STRANDS, [("G", "C", 0.04)], 0, 1),
        (("C", "G", 0.04), PLAIN, [("G", "C", 0.04)], 0, 0),
        (("A", "T", 0.35), PLAIN, [("A", "T", 0.48)], 0, 1),
        (("A", "T", 0.35), REVERSE_STRAND, [("A", "T", 0.52)], 0, -1),
        (("A", "T", 0.35), MIXED_STRANDS, [("A", "T", 0.48)], 0, 0),
        (("T", "TG", 0.86), PLAIN, [("TG", "T", 0.001), ("T", "TG", 0.86)], 1, 1),
        (("T", "TG", np.nan), PLAIN, [("TG", "T", 0.001), ("T", "TG", 0.86)], 1, 1),
        (("TG", "T", 0.14), PLAIN, [("TG", "T", 0.001), ("T", "TG", 0.86)], 1, -1),
    ],
)
def test_alleles(ours, background, theirs, row, sign):
    matched = match(table([(5, *ours), *background]), table([(5, *variant) for variant in theirs] + PLAIN))
    assert (matched.row[0], matched.sign[0]) == (row, sign)
    assert (matched.sign[1:] == 1).all()


def test_another_build_is_matched_by_id():
    matched = match(table(PLAIN), table(PLAIN[::-1], shift=90))
    assert matched.by_id
    assert matched.row.tolist() == list(range(99, -1, -1))


def test_one_allele_of_an_indel_does_not_give_its_sign():
    ours = variant_table({"id": ["a", "b"], "chromosome": "1", "position": [1, 2], "effect_allele": ["TC", "A"]})
    theirs = ours.assign(effect_allele=["T", "G"], other_allele=["TC", "A"], frequency=0.2)
    assert match(ours, theirs).sign.tolist() == [0, -1]
    assert match(ours.assign(frequency=0.8), theirs).sign.tolist() == [-1, -1]
