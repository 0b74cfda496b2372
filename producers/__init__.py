"""Turns a live source or an archive into events, filters them and publishes them."""
