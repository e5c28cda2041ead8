"""Dreaming over a folder of memory files, and writing the result back."""
