"""Real servers, real services and real models for tests. The fixtures are in `tests/conftest.py`."""
