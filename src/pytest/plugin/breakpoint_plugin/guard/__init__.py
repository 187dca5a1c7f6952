"""Watches submitted code while the tests run, and reports what it does to pass without doing the work."""
