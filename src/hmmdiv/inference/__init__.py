"""State graphs, the bigram, and inference over many utterances."""
