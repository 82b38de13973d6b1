"""What the workflow imports to plan its jobs: commands, staleness, resources, old results."""
