from functools import cache

from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.inference.phone_errors import aligned_pairs, count_errors

phones = st.lists(st.sampled_from(["a", "b", "ab", "tʃ"]), max_size=8).map(tuple)


@cache
def distance(a, b):
    if not a or not b:
        return len(a) + len(b)
    return min(
        distance(a[1:], b) + 1, distance(a, b[1:]) + 1, distance(a[1:], b[1:]) + (a[0] != b[0])
    )


@given(phones, phones)
def test_errors_add_up_to_the_edit_distance_and_match_the_alignment(reference, hypothesis):
    errors, pairs = count_errors(reference, hypothesis), aligned_pairs(reference, hypothesis)
    assert sum(errors) == distance(reference, hypothesis) == sum(a != b for a, b in pairs)
    assert errors.deletions - errors.insertions == len(reference) - len(hypothesis)
    assert tuple(said for said, _ in pairs if said) == reference
    assert tuple(heard for _, heard in pairs if heard) == hypothesis
