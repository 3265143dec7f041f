"""The error that users see."""


class CrokicamError(Exception):
    """An input could not be used. `kind` is for programs; `message` names the cause and what to do."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return self.message
