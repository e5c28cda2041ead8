class EmbeddedError(Exception):
    """An embedded server cannot start or has stopped. The message is one line, written for the user."""
