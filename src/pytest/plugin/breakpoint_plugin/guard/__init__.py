"""The guard watches submitted code while the tests run, and reports any attempt to cheat."""
