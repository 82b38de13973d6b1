"""What every job has: a command, a log, a benchmark, resources, and a record of what it did."""

import math

from hmmdiv.study.jobs import Job

ENVIRONMENT = "../envs/shell.yaml"
RUN_STAGE = (
    "{params.job[command]} 2>&1 | tee -- {log:q} >&2"
    " && echo {params.job[digest]} > {params.job[record]:q}"
)


class Step:
    """The jobs of one stage.

    `arguments` are those of the stage's `run`, and `cost` is an estimates.Cost; either may be a
    function of the wildcards. `key` names the jobs' logs and holds the wildcards. `share` gives
    the part of this machine's cores that a job can use. A job is rerun if `changed()`, or if
    its arguments, its code or `also` differ from the last time.
    """

    def __init__(
        self, stage, arguments, cost, key=None, name=None, share=None, also=None, changed=None
    ):
        self.stage, self.name, key = stage, name or stage, key or stage
        self._arguments, self._cost, self._share = arguments, cost, share
        self._also, self._changed = also, changed
        self.log = RESULTS.logs / f"{key}.log"
        self.benchmark = RESULTS.benchmarks / f"{key}.tsv"
        self.record = RESULTS.jobs / f"{key}.sha256"
        self.resources = {
            "mem_mb": lambda wildcards, threads, attempt: self.cost(wildcards).mem_mb(
                attempt, threads
            ),
            "runtime": lambda wildcards, attempt: self.cost(wildcards).runtime(attempt),
            # Nothing is written to a node's own disk.
            "disk_mb": 100,
        }

    def is_stale(self, wildcards):
        record = filled(self.record, wildcards)
        return not self._job(wildcards).is_recorded(record, RESULTS.root) or bool(
            self._changed and self._changed()
        )

    def rerun_if_stale(self, wildcards):
        """An input function that adds no input.

        Snakemake keeps its own account of params in the working directory, and takes results
        for fresh when that is lost or elsewhere. The record stays with the results.
        """
        if workflow.is_main_process and self.is_stale(wildcards):
            workflow.dag.forcefiles.add(str(filled(self.record, wildcards)))
        return []

    def kernels(self, wildcards):
        """An input function: a job that must run anyway waits for the kernels.

        As a standing input they would rerun everything. As an `ancient` one they would make
        Snakemake overlook every other reason to rerun.
        """
        return COMPILE.record if workflow.is_main_process and self.is_stale(wildcards) else []

    def job(self, wildcards, threads):
        job = self._job(wildcards)
        return {
            "command": job.command(threads),
            "digest": job.digest(RESULTS.root),
            "record": str(filled(self.record, wildcards)),
        }

    def cost(self, wildcards):
        return self._cost(wildcards) if callable(self._cost) else self._cost

    def threads(self, wildcards):
        """On a cluster, the submitting host and the node must arrive at the same number."""
        if self._share is None:
            return 1
        if workflow.non_local_exec or workflow.remote_exec:
            return self.cost(wildcards).threads
        cores = workflow.resource_settings.cores or 1
        # A job only a little over its share would idle the extra core while it starts and ends.
        return max(1, math.ceil(cores * self._share(wildcards) - 0.2))

    def _job(self, wildcards):
        arguments = self._arguments(wildcards) if callable(self._arguments) else self._arguments
        return Job(self.stage, arguments, self._also)


def filled(pattern, wildcards):
    return Path(str(pattern).format(**wildcards))


def cores_up_to(most):
    return lambda _: min(1, most / (workflow.resource_settings.cores or 1))


def share_of_speech(wildcards):
    """Cores in proportion to the group's speech, so that groups finish together."""
    return group_size(wildcards).hours / (corpus_size().hours * FOLDS * len(STUDY.recipes) or 1)


def rule_name(stem, recipe):
    """Recipes differ in their numbers of outputs, so each has its own copy of a rule."""
    return stem if len(STUDY.recipes) == 1 else f"{stem}_{STUDY.recipes.index(recipe) + 1}"


def titled(recipe):
    """The recipe in a message, where there is a choice."""
    return f", recipe {folder_name(recipe.name)}" if len(STUDY.recipes) > 1 else ""


def cell_step(stage, recipe, part, table, cost, **arguments):
    """A stage that does some iterations of one group and fold, and writes their rows of `table`.

    The first part has the same record however a series is split, so after a change of
    iterations_per_job no old record can vouch for models that other jobs have since replaced.
    """
    later = f"from_{part[0]:02}" if part[0] > 1 else ""
    table = table_of_part(recipe, table, part)
    step = Step(
        stage,
        lambda wildcards: dict(
            output=RESULTS.root,
            recipe=recipe.name,
            place=wildcards.place,
            first=part[0],
            last=part[-1],
            table=filled(table, wildcards),
            **arguments,
        ),
        lambda wildcards: cost(corpus_size(), group_size(wildcards), recipe, part),
        key=f"{stage}/{folder_name(recipe.name)}/{{place}}{later and '.'}{later}",
        name=f"{rule_name(stage, recipe)}{later and '_'}{later}",
        share=share_of_speech,
    )
    step.table = table
    span = f"iterations {part[0]}-{part[-1]}" if len(part) > 1 else f"iteration {part[0]}"
    step.subject = f"group {{wildcards.place}}{titled(recipe)}, {span}"
    return step


def join_step(recipe, table):
    """Joins the parts of one of a group's tables."""
    tables = [table_of_part(recipe, table, part) for part in parts_of(recipe)]
    step = Step(
        "join_parts",
        lambda wildcards: dict(
            parts=[filled(part, wildcards) for part in tables], table=filled(table, wildcards)
        ),
        estimates.TRIVIAL,
        key=f"join_{table.stem}/{folder_name(recipe.name)}/{{place}}",
        name=rule_name(f"join_{table.stem}", recipe),
    )
    step.parts = tables
    return step


def always(name):
    """An input function for a target whose benchmark file would make it look done."""

    def force(_):
        workflow.dag.forcerules.add(workflow.get_rule(name))
        return []

    return force
