import random

from churn import Churn
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st


# The examples share one engine on purpose: each starts from what the last one left.
@settings(max_examples=5, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seed=st.integers(0, 2**32))
def test_after_any_change_the_warm_answer_equals_a_cold_one(repo, seed):
    churn = Churn(repo, random.Random(seed))
    for _ in range(5):
        change = churn.step()
        warm, cold = churn.answers()
        assert warm.complete, warm.gaps
        assert warm == cold, change
