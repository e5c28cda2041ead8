"""A feed's messages as typed events, each once."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Any, Generic, Self, TypeVar

from dreamd.client._feed import Feed
from dreamd.client._wire import Read, read

_Value = TypeVar("_Value")

REMEMBERED = 50_000


class Recent(Generic[_Value]):
    """A mapping that forgets the key that was set longest ago."""

    def __init__(self) -> None:
        self._values: OrderedDict[str, _Value] = OrderedDict()

    def get(self, key: str) -> _Value | None:
        return self._values.get(key)

    def set(self, key: str, value: _Value) -> None:
        self._values[key] = value
        self._values.move_to_end(key)
        if len(self._values) > REMEMBERED:
            self._values.popitem(last=False)


def known(kinds: Mapping[str, type[Read]], message: dict[str, Any]) -> Read | None:
    """None for a type that came later than this client, and for what only looks like ours."""
    try:
        return read(kinds[message["type"]], message)
    except (KeyError, TypeError, ValueError):
        return None


class Subscription(Generic[Read]):
    """Not a generator, so it can be read on after a timeout or an outage.

    `rank` gives an event's series and its number there. One that is not above the last is a repeat.
    """

    def __init__(
        self,
        feed: Feed,
        kinds: Mapping[str, type[Read]],
        rank: Callable[[Read], tuple[str, int]],
        attributes: Mapping[str, str],
    ) -> None:
        self._feed, self._kinds, self._rank, self._attributes = feed, kinds, rank, attributes
        self._highest = Recent[int]()
        self._closed = False

    def close(self) -> None:
        self._closed = True

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Read:
        subject = self._attributes.get("subject", "").encode()
        while not self._closed:
            message = await self._feed.next(containing=subject)
            wanted = all(message.get(name) == value for name, value in self._attributes.items())
            if wanted and (event := known(self._kinds, message)):
                series, number = self._rank(event)
                if number > (self._highest.get(series) or 0):
                    self._highest.set(series, number)
                    return event
        raise StopAsyncIteration
