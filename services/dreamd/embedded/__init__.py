"""Apache Kafka and PostgreSQL as child processes, for one machine with nothing else installed."""
