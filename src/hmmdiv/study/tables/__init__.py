"""What `correlate` collects from the jobs' files into tables that may be shared."""
