"""The web console: pages on which people review dreams and take changes back."""
