"""The study's plan, and the functions through which the rules ask it."""

import sys
from pathlib import Path

from snakemake_internals import Invocation, plain_errors

from hmmdiv.corpus import sources
from hmmdiv.study import messages
from hmmdiv.study.jobs import Job
from hmmdiv.study.launch import read_study
from hmmdiv.study.layout import tables_of
from hmmdiv.study.plan import Plan
from hmmdiv.study.run import Run

ENVIRONMENT = "../envs/shell.yaml"
RUN_STAGE = "{params.command} 2>&1 | tee -- {log:q} >&2"
POOLED = r"all\.groups(/fold-\d+)?"


wildcard_constraints:
    experiment=r"[^/.]+(/fold-\d+)?",


def declared_outputs(job):
    return [Path(job.filled(path)) for path in getattr(rules, job.step.name).output]


invocation = Invocation(workflow)
with plain_errors():
    study, configs = read_study(config, invocation.configs, invocation.overrides)
    plan = Plan(study)
layout, this_run = plan.layout, Run(plan, configs, declared_outputs)


def job_of(step, wildcards):
    return Job(step, wildcards.get("experiment", ""))


def planned_inputs(step):
    """The files that only the plan can name, and whatever makes a stale job run."""

    def inputs(wildcards):
        job = job_of(step, wildcards)
        with plain_errors():
            if invocation.on_a_node:
                this_run.require_same_settings()
            elif invocation.changes_files:
                this_run.hold_output()
                this_run.make_way(job)
            reasons = [] if invocation.on_a_node else this_run.reasons_to_run(job)
        if step.gathers:
            checkpoints.prepare_corpus.get()
        return [*step.inputs(job.experiment), *job.needed_records(), *reasons]

    return inputs


def threads_of(step):
    return lambda wildcards: job_of(step, wildcards).threads(invocation.local_cores)


def resources_of(step):
    def mem_mb(wildcards, threads, attempt):
        return job_of(step, wildcards).cost.mem_mb(attempt, threads)

    def runtime(wildcards, attempt):
        return job_of(step, wildcards).cost.runtime(attempt)

    # Nothing is written to a node's own disk.
    return {"mem_mb": mem_mb, "runtime": runtime, "disk_mb": 100}


def command_of(step):
    return lambda wildcards, threads: job_of(step, wildcards).command(threads)


def larger_first(step, least):
    return lambda wildcards: least + step.share(wildcards.experiment)


def whole_study(wildcards):
    """The corpus is looked for here, so that `snakemake figures` needs none."""
    with plain_errors():
        sources.require_present(study.corpus)
    planned_inputs(plan.draw)(wildcards)
    # The kernels are named here so that they compile while the corpus is read.
    unread = this_run.is_stale(Job(plan.prepare))
    return [layout.conclusion, layout.report, plan.draw.record, *[plan.compile.record] * unread]


def redrawing(_):
    with plain_errors():
        if invocation.changes_files:
            this_run.lock_output()
    return []


def shared_table(name):
    if name not in ("iterations", "correlations"):
        return layout.table(name)
    return report(layout.table(name), f"../report/{name}.rst", category="Tables")


def figures_in_report(recipe):
    """Snakemake empties an output folder, so an empty one points to the figures."""
    return report(
        directory(layout.private / "figures" / recipe.folder),
        "../report/figure.rst",
        category="Figures",
        subcategory=recipe.folder,
        patterns=[f"../../../figures/{recipe.folder}/{{figure}}.png"],
    )
