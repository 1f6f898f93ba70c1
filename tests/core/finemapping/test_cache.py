import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import diskcache
import numpy as np
import pytest

from locuslens.core import Cache, EffectPrior, finemap
from locuslens.core.finemapping.infer import infer
from tests.helpers import R, base, peak


@pytest.fixture
def fits(monkeypatch):
    calls = []

    def counted(locus, model):
        calls.append(threading.get_ident())
        time.sleep(0.02)
        return infer(locus, model)

    monkeypatch.setattr("locuslens.core.finemapping.cache.infer", counted)
    return calls


def test_equal_content_is_fitted_once_even_after_a_restart(tmp_path, fits):
    for coverage in (0.95, 0.5):
        with Cache(tmp_path) as cache:
            fit = finemap(base(), "caviar", coverage=coverage, infer=cache.infer)
        fresh = finemap(base(), "caviar", coverage=coverage)
        assert (fit.pip == fresh.pip).all()
        assert (fit.headline, fit.findings) == (fresh.headline, fresh.findings)
    assert len(fits) == 1


def test_every_input_is_part_of_the_key(cache, fits):
    loci = [base(), base(peak(101)), base(n=500), base(r=R**1.01), base(in_sample=True), base(panel_size=100)]
    settings = [{"method": "abf"}, {"max_causal": 2}, {"weights": 1 + peak(3)}, {"effect": EffectPrior(sd=0.3)}]
    for locus, options in [(locus, {}) for locus in loci] + [(base(), options) for options in settings]:
        finemap(locus, infer=cache.infer, **options)
    assert len(fits) == len(loci) + len(settings)


def test_many_asking_together_share_one_fit(cache, fits):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: finemap(base(), infer=cache.infer), range(8)))
    assert len(fits) == 1


class Trap:
    def __reduce__(self):
        return pytest.fail, ("the cache was unpickled",)


@pytest.mark.parametrize("damage", [Trap(), b"garbage"])
def test_a_damaged_entry_changes_no_answer(tmp_path, damage):
    with Cache(tmp_path) as cache:
        before = finemap(base(), infer=cache.infer).pip
        with diskcache.Cache(tmp_path) as store:
            (key,) = store
            store[key] = damage
        assert np.array_equal(finemap(base(), infer=cache.infer).pip, before)


def test_no_changed_byte_changes_an_answer(tmp_path):
    locus, rng = base(), np.random.default_rng(0)
    with Cache(tmp_path) as cache, diskcache.Cache(tmp_path) as store:
        before = finemap(locus, "abf", infer=cache.infer).pip
        (key,) = store
        whole = store[key]
        for at in [*range(0, 200, 3), *range(-600, 0, 5), *rng.integers(len(whole), size=30)]:
            damaged = bytearray(whole)
            damaged[at] ^= 1 << rng.integers(8)
            store[key] = bytes(damaged)
            assert np.array_equal(finemap(locus, "abf", infer=cache.infer).pip, before)


def overwrite(cache):
    for path in Path(cache._store._disk.directory).glob("cache.db*"):
        with path.open("r+b") as file:
            file.write(b"x" * path.stat().st_size)


# The last two are SQLite's own errors for a full disk and a read-only one. File modes would not bind root.
FAULTS = {
    "deleted": lambda cache: shutil.rmtree(cache._store._disk.directory),
    "corrupt": overwrite,
    "full": lambda cache: cache._store._disk._sql("PRAGMA max_page_count = 1"),
    "read-only": lambda cache: cache._store._disk._sql("PRAGMA query_only = 1"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_cache_that_fails_while_in_use_changes_no_answer(cache, fault):
    finemap(base(), infer=cache.infer)
    FAULTS[fault](cache)
    for locus in (base(), base(peak(50)), base(peak(50))):
        assert np.array_equal(finemap(locus, infer=cache.infer).pip, finemap(locus).pip)


def test_an_unusable_folder_changes_no_answer(tmp_path):
    (tmp_path / "cache.db").write_text("not a database" * 100)
    for folder in (tmp_path, tmp_path / "cache.db" / "below"):
        with Cache(folder) as cache:
            assert np.array_equal(finemap(base(), infer=cache.infer).pip, finemap(base()).pip)
