"""The routes under /api/v1/forward, one file a resource."""
