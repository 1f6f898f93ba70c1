"""`locuslens scan`."""

import argparse
import json
import sys

from locuslens.core import Refusal
from locuslens.core.data import count
from locuslens.core.io import records, tsv
from locuslens.core.study import ScanPlan, cautions_of, rank_cell_types, run, set_up, summary
from locuslens.core.workspace import Workspace, studies_folder
from locuslens.dashboard.commands.terminal import showing_progress, tell


def run_scan(arguments: argparse.Namespace) -> None:
    plan = ScanPlan(
        **{name: value for name, value in vars(arguments).items() if name in ScanPlan.model_fields},
        columns=dict(arguments.column),
    )
    with showing_progress():
        study = set_up(plan, studies_folder(Workspace(arguments.workspace)))
        run(study, jobs=arguments.jobs, scheduler=arguments.scheduler)
    loci = list(study.loci().values())
    pairs, failed = summary.pair_table(loci), [locus for locus in loci if not locus.lead]
    if arguments.json:
        listed = [
            {"region": locus.site.region.exact, "gene": locus.site.gene or None}
            | locus.model_dump(include={"lead", "credible_sets", "findings"})
            | {"coloc": records(pairs[pairs["locus"] == at].drop(columns="locus"))}
            for at, locus in enumerate(loci)
        ]
        priors = {key: prior.model_dump(include={"note", "effects"}) for key, prior in study.learning().priors.items()}
        told = {"counts": summary.resolution(loci), "shared_share": summary.shared_loci(pairs), "priors": priors}
        cell_types = [effect.model_dump() for effect in rank_cell_types(loci)]
        print(json.dumps({"loci": listed, **told, "cell_types": cell_types}, allow_nan=False))
    else:
        sys.stdout.write(tsv(summary.locus_table(loci)))
    for locus in failed:
        print(f"{locus.findings[0].severity}: {locus.site.region.exact}: {locus.findings[0]}", file=sys.stderr)
    tell(cautions_of(study, [locus for locus in loci if locus.lead]))
    if loci and all(locus.has_failed for locus in loci):
        raise Refusal("No locus could be analysed.")
    done = len(loci) - len(failed)
    print(
        f"Analysed {done:,} {'locus' if done == 1 else 'loci'} and {count(len(pairs), 'pair')}. The Study page "
        "shows them.",
        file=sys.stderr,
    )
