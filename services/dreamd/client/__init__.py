"""A typed, asynchronous client. What `__all__` names is public, with the models that it returns."""

from dreamd.client._errors import DreamdError, RefusedError, UnavailableError
from dreamd.client._http import Client

__all__ = ["Client", "DreamdError", "RefusedError", "UnavailableError"]
