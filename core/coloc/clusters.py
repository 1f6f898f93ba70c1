"""The signals of many traits, grouped by the variant that they share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, starmap

import numpy as np

from locuslens.core.coloc.constants import DISTINCT
from locuslens.core.coloc.pair import ColocPriors, overlap
from locuslens.core.coloc.sharing import SignalPair, compare, weighed
from locuslens.core.coloc.signals import Signal, Signals
from locuslens.core.data.arrays import Floats, log_sum
from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import is_blank


@dataclass(frozen=True, eq=False)
class Member:
    trait: int
    """Its place among the traits, from 0."""
    signal: Signal
    direction: int
    """+1 if it moves with the cluster's first member, −1 if against, 0 if unknown."""


@dataclass(frozen=True, eq=False)
class Cluster:
    """At most one signal of each trait. A signal that no other trait shares is a cluster by itself."""

    members: tuple[Member, ...]
    joint: Signal
    """All the members' evidence together, on the variants of the first."""
    linked: tuple[Member, ...] = ()
    """Other traits' signals on the same haplotype, whose variant may or may not be this one."""

    @cached_property
    def traits(self) -> dict[int, Member]:
        return {member.trait: member for member in self.members}

    @cached_property
    def haplotype(self) -> dict[int, Member]:
        """The members and the linked signals, by trait."""
        return dict(sorted({member.trait: member for member in (*self.members, *self.linked)}.items()))

    @property
    def turn(self) -> int:
        """From the first member's raising allele to that of the earliest trait."""
        return self.traits[min(self.traits)].direction or 1

    def direction(self, trait: int) -> int:
        """+1 if this trait rises with the cluster's earliest, −1 if it falls, 0 if unknown."""
        return self.haplotype[trait].direction * self.turn

    @cached_property
    def credible_set(self) -> dict[str, float]:
        """The joint 95% set, with each variant's probability."""
        return {self.joint.locus.ids[at]: float(self.joint.probability[at]) for at in self.joint.variants}

    def record(self) -> dict[str, object]:
        members = [
            {"trait": one.signal.locus.trait.label, "direction": self.direction(at) or None}
            for at, one in sorted(self.traits.items())
        ]
        linked = [one.signal.locus.trait.label for one in self.linked]
        return {
            "lead": self.joint.name,
            "members": members,
            "same_haplotype": linked,
            "credible_set": self.credible_set,
        }


def clusters_of(
    traits: dict[int, Signals], priors: ColocPriors, correlation: Callable[[int, int], float]
) -> list[Cluster]:
    """The two clusters that are likeliest to share a variant are merged, until none is likely enough.

    Each is compared by its joint evidence, so a signal must fit all of a cluster to join it.
    """

    def link(one: Cluster, other: Cluster) -> _Link | None:
        is_either_found = one.joint.is_found or other.joint.is_found
        if one.traits.keys() & other.traits.keys() or not is_either_found or not _may_meet(one.joint, other.joint):
            return None
        try:
            one, other = min((one, other), (other, one), key=_anchoring)
            noise = correlation(one.members[0].trait, other.members[0].trait)
            pair = compare(one.joint, other.joint, priors, noise)
        except Refusal:  # they have no variant in common
            return None
        return _Link(one, other, weighed([pair], priors.p12)[0][0], noise)

    clusters = [
        Cluster((Member(at, signal, int(signal.locus.trait.signed)),), signal)
        for at, signals in traits.items()
        for signal in signals
    ]
    links = [*filter(None, starmap(link, combinations(clusters, 2)))]
    while best := _surest(links, priors.p12):
        merged = Cluster((*best.first.members, *_turned(best.second, best.pair)), _joined(best.pair, best.correlation))
        clusters = [one for one in clusters if one not in (best.first, best.second)]
        links = [one for one in links if one.first in clusters and one.second in clusters]
        links += filter(None, (link(merged, one) for one in clusters))
        clusters.append(merged)

    beside: dict[Cluster, dict[int, Member]] = {one: {} for one in clusters if one.joint.is_found}
    for one in sorted(links, key=lambda one: one.pair.probability):
        if one.pair.is_found and one.pair.is_linked and one.pair.probability > DISTINCT:
            for cluster, other in ((one.first, one.second), (one.second, one.first)):
                beside[cluster] |= {member.trait: member for member in _turned(other, one.pair)}
    found = [replace(cluster, linked=tuple(members.values())) for cluster, members in beside.items()]
    return sorted(found, key=lambda cluster: (-len(cluster.members), min(cluster.traits)))


@dataclass(frozen=True)
class _Link:
    first: Cluster
    second: Cluster
    pair: SignalPair
    correlation: float

    def partner_of(self, cluster: Cluster) -> Cluster | None:
        return {self.first: self.second, self.second: self.first}.get(cluster)


def _surest(links: list[_Link], p12: float) -> _Link | None:
    """The likeliest to be shared, of those that are still called so beside the other signals of the same traits."""
    for one in sorted(links, key=lambda one: -one.pair.probability):
        if one.pair.call == "shared":
            ends = (one.first, one.second), (one.second, one.first)
            rivals = [
                rival.pair
                for rival in links
                for kept, replaced in ends
                if rival is not one
                and (other := rival.partner_of(kept))
                and other.traits.keys() & replaced.traits.keys()
            ]
            if weighed([one.pair, *rivals], p12)[0][0].call == "shared":
                return one
    return None


def _anchoring(order: tuple[Cluster, Cluster]) -> tuple[bool, bool, bool, bool, float, int]:
    """The first of two clusters gives its variants and its allele to both. This is least for the better order."""
    anchor, other = (cluster.joint for cluster in order)
    locus = anchor.locus
    lost = 1 - other.probability[overlap(locus, other.locus).rows[1]].sum() if other.is_found else 0
    return (
        not anchor.is_found,
        not locus.trait.signed,
        is_blank(locus.variants, "effect_allele"),
        locus.trait.effect_allele.is_assumed,
        round(float(lost), 2),
        min(order[0].traits),
    )


def _turned(cluster: Cluster, pair: SignalPair) -> list[Member]:
    return [replace(member, direction=member.direction * pair.direction) for member in cluster.members]


def _may_meet(one: Signal, other: Signal) -> bool:
    """A quick look for likely variants in common, which spares most comparisons."""
    return not one.places.isdisjoint(other.places)


def _joined(pair: SignalPair, correlation: float) -> Signal:
    joint, added = pair.first, pair.second
    # Noise that both studies have must not be counted twice.
    repeated = max(correlation * pair.direction, 0)
    ours, theirs = overlap(joint.locus, added.locus).rows
    log_bf = added.tempered((1 - repeated) / (1 + repeated)).log_bf[theirs]
    before = joint.log_bf[ours] + joint.log_weights[ours]
    # A variant that the new member lacks neither gains nor loses.
    gain: Floats = np.full(len(joint.locus), log_sum(before + log_bf) - log_sum(before))
    gain[ours] = log_bf
    total = joint.log_bf + gain
    return replace(joint, log_bf=total - log_sum(total) + log_sum(joint.log_bf), is_placed=True)
