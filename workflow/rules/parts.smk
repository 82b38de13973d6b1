for recipe in STUDY.recipes:
    cell = RESULTS.any_experiment(recipe.name)

    for table in (cell.training, cell.hypotheses) if len(parts_of(recipe)) > 1 else ():
        step = join_step(recipe, table)

        rule:
            """One table from those of the jobs that iterations_per_job split a series into."""
            name:
                step.name
            input:
                step.rerun_if_stale,
                parts=step.parts,
            output:
                record=step.record,
                table=table,
            log:
                step.log,
            benchmark:
                step.benchmark
            conda:
                ENVIRONMENT
            threads: step.threads
            resources:
                **step.resources,
            params:
                job=step.job,
            localrule: True
            message:
                f"Joining {table.name} of group {{wildcards.place}}{titled(recipe)}"
            shell:
                RUN_STAGE
