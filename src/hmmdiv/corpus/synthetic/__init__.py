"""Seeded source-filter speech by made-up speakers of any age, for the demo and for tests."""

from hmmdiv.corpus.synthetic.writing import write_corpus

__all__ = ["write_corpus"]
