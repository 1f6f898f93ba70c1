"""The constants of the verdict. Those marked "tuned" were set on simulated pairs, seeds 0 to 999."""

BANDS = (0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95)
"""Of r². A neighbour in LD is as likely to lie in one as in another. Past the last, no data could tell it apart."""
NEIGHBOUR_PRIOR = 8e-6
"""The chance that a given variant affects one trait, and a neighbour of it the other. Tuned."""
MISPLACED = 0.03
"""The chance that a signal's cause is not where its posterior says, but a neighbour. Tuned."""
PEAK_Z = 4.5
"""Without LD, a peak needs about the z that a fit with LD needs for a signal."""
PEAK_ERROR = 0.004
"""Without LD, the variance of a z about what one cause would give it, for each unit of the peak's z². Tuned."""
WEAK_EFFECTS = (12, 50)
"""The variances of the z of a signal that the fit missed."""
MASKED = 0.2
"""The weight of a second cause that shows no association, because the first cancels it. Tuned."""
UNEXPLAINED = 0.08
"""The share of variants near a signal whose z it does not account for, though they are no cause. Tuned."""
BOTH_MISSED, HINT = 100, 0.5
"""Near a signal, a variant that both traits leave a Bayes factor over the hint is this much likelier than p12 to be
shared: what hid it from one fit hid it from the other. Tuned."""
SEEN_Z = 3.5
"""A trait shows at a given variant from this z on."""
SHARED, DISTINCT = 0.8, 0.2
"""The probabilities at which a call is made."""
LEAST_KEPT = 0.5
"""A signal is compared only if this much of it lies on variants that the other trait has."""
OVERLAP_CHANCE, OVERLAP_SD = 0.3, 0.4
"""The prior chance that two studies share people, and then the SD of their noise's correlation, if equal in size."""
