"""Why something was not done."""


class Refusal(Exception):
    """A stable code, and what to do next."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code, self.message = code, message
