import threading

import pytest

from locuslens.core import finemap
from locuslens.core.finemapping.infer import infer
from locuslens.core.runtime.background import Background, Pending
from tests.helpers import base


def test_a_slow_fit_is_pending_then_arrives_and_runs_once():
    release, calls = threading.Event(), []

    def slow(locus, model):
        calls.append(release.wait(10))
        return infer(locus, model)

    background = Background()
    with pytest.raises(Pending):
        finemap(base(), infer=background.within(0.01).infer(slow))
    release.set()
    assert finemap(base(), infer=background.within(10).infer(slow)).credible_sets[0].lead == 99
    assert calls == [True]
