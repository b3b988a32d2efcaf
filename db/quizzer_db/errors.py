"""Why the database could not be used. The product words these for its users."""

from typing import Literal

Reason = Literal[
    "newer",
    "foreign",
    "locked",
    "conflict",
    "full",
    "disk",
    "read-only",
    "denied",
    "damaged",
    "value",
    "encoding",
    "old-sqlite",
    "driver",
    "url",
    "unreachable",
]


class StoreError(Exception):
    def __init__(self, reason: Reason, where: str, detail: str = "") -> None:
        super().__init__(reason, where, detail)
        self.reason, self.where, self.detail = reason, where, detail


class DamagedValue(Exception):
    """A stored value that cannot be read back. It leaves a transaction as a `StoreError`."""
