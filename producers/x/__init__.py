"""X: its API's objects, and the live source."""
