"""What an operator runs beside the services: the doctor, dead letters, and rewinding after a restore."""
