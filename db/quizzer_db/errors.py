"""Why the database could not be used. The product words these for its users."""

from typing import Literal

Reason = Literal["newer", "foreign", "locked", "full", "read-only", "damaged", "driver", "url", "unreachable"]


class StoreError(Exception):
    def __init__(self, reason: Reason, where: str, detail: str = "") -> None:
        super().__init__(reason, where, detail)
        self.reason, self.where, self.detail = reason, where, detail
