"""Reads files of posts. docs/archives.md says which, and how to add a format."""
