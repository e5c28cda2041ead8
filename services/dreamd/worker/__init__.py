"""The service that runs dreams."""
