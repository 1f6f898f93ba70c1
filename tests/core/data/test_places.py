import pytest

from locuslens.core import Refusal
from locuslens.core.data.places import find_region
from locuslens.core.data.region import Region


@pytest.mark.parametrize(
    "text",
    [
        "9:114600000-114900000",
        "chr9: 114,600,000 – 114,900,000",
        "9:114.6-114.9",
        "9:114.6Mb-114.9Mb",
        "9:114750000",
        "rs1",
    ],
)
def test_ways_to_write_a_region(text):
    known = {"rs1": Region("9", 114_750_000, 114_750_000)}
    assert find_region(text, 150_000, None, [known.get]) == Region("9", 114_600_000, 114_900_000)


def test_a_gene_needs_a_build():
    assert find_region("tyk2", 0, "GRCh38", []).overlaps(Region("19", 10_352_442, 10_352_442))
    with pytest.raises(Refusal, match="choose the genome build"):
        find_region("TYK2", 0, None, [])
