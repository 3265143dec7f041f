"""Play that is simulated straight to Observations, with nothing rendered."""
