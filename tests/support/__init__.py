"""Real servers and the real command, for tests and benchmarks."""
