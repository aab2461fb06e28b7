from hypothesis import HealthCheck, settings

from tests.support import ALL_TESTS

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40 if ALL_TESTS else 4,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
