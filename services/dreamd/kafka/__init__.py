"""One consumer loop, one producer, and the topics."""
