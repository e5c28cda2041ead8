"""Reads agents' chat logs from files. Sessions grow by position, so what counts as a message must not change."""
