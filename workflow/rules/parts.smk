for recipe in plan.recipes:
    for step, parts, table in recipe.joins:

        rule:
            """One table from those of the jobs that iterations_per_job split a series into."""
            name: step.name
            input:
                planned_inputs(step),
                parts=[part.table for part in parts],
            output:
                table=table,
                record=step.record,
            log: step.log
            benchmark: step.benchmark
            conda: ENVIRONMENT
            threads: threads_of(step)
            resources: **resources_of(step)
            params: command=command_of(step)
            localrule: True
            message: step.message
            shell: RUN_STAGE
