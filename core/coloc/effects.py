"""Every trait's effect at a cluster's variant, on one allele."""

from contextlib import suppress

import numpy as np

from locuslens.core.coloc.clusters import Cluster
from locuslens.core.coloc.pair import overlap
from locuslens.core.data.findings import Refusal

Effects = dict[int, tuple[float, float]]
"""By trait: beta and its standard error."""


def effects_at(cluster: Cluster) -> tuple[str, str, Effects]:
    """The variant, the allele that raises the cluster's earliest trait, and the effects that can be put on it.

    The variant is the likeliest of those that most traits have. A trait's other signals are held fixed.
    """
    anchor, candidates = cluster.joint.locus, np.array(cluster.joint.variants)
    overlaps = {at: overlap(anchor, member.signal.locus) for at, member in cluster.haplotype.items()}
    having = sum(np.isin(candidates, common.rows[0][common.sign != 0]) for common in overlaps.values())
    variant = int(candidates[np.argmax(having)])
    turn, effects = np.sign(cluster.joint.z[variant]) * cluster.turn, Effects()
    for at, common in overlaps.items():
        signal = cluster.haplotype[at].signal
        for place in np.flatnonzero((common.rows[0] == variant) & (common.sign != 0)):
            with suppress(Refusal):  # it has no standard errors
                z, se = signal.z[row := common.rows[1][place]], signal.locus.se[row]
                effects[at] = float(turn * common.sign[place] * z * se), float(se)
    allele = anchor.variants["effect_allele" if turn > 0 else "other_allele"].iloc[variant]
    return anchor.labels[variant], str(allele), effects
