"""The dreamd command."""
