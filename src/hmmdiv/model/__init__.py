"""One HMM, a set of them, and the file that holds a set."""
