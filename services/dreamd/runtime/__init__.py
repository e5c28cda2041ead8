"""What every process needs: settings, logs, metrics and health."""
