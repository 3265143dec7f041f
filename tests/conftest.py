from hypothesis import HealthCheck, settings

# A busy machine must not fail a property test.
settings.register_profile("fresh", deadline=None, derandomize=False, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile("repeatable", settings.get_profile("fresh"), derandomize=True, database=None)
settings.load_profile("repeatable")
