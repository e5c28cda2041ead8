"""A dream's host that keeps everything in memory."""

import asyncio


class RecordingHost:
    def __init__(self, results=None):
        self.results = {} if results is None else results
        self.spending = []
        self.has_spent = asyncio.Event()

    @property
    def tokens(self):
        return sum(usage.input_tokens for usage in self.spending)

    def progress(self, phase, done, total):
        pass

    def spend(self, usage):
        self.spending.append(usage)
        self.has_spent.set()

    def spent(self):
        return self.spending

    async def cached(self, keys):
        return {key: self.results[key] for key in keys if key in self.results}

    async def cache(self, values):
        self.results.update(values)
