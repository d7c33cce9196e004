import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.graph.walks.cycles import cyclic_groups, on_cycles

pytestmark = pytest.mark.usefixtures("no_model")


def reachable(pairs, start):
    found = [start]
    for one in found:
        found += {end for first, end in pairs if first == one} - set(found)
    return found


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=16))
def test_a_pair_is_on_a_cycle_if_its_end_leads_back(pairs):
    assert on_cycles(pairs) == {(start, end) for start, end in pairs if start in reachable(pairs, end)}


def test_a_long_ring_is_one_group():
    assert [len(group) for group in cyclic_groups((n, (n + 1) % 5000) for n in range(5000))] == [5000]
