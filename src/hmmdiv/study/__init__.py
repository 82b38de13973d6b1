"""A study: its plan, its files, and what its jobs run."""
