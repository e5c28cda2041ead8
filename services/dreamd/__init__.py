"""dreamd keeps AI agents' memory true. Only `dreamd.client` and the models it returns are public."""
