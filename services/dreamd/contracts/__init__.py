"""Models of all that is on the wire. Imports nothing of ours."""
