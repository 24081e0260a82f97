"""How long jobs say how they are going."""


class Monitor:
    """Hears how a job is going. This one ignores it; subclass it to show it."""

    def advance(self, fraction: float, status: str) -> None:
        """Take the share of the job that is done."""

    def note(self, message: str) -> None:
        """Take a message that is worth keeping."""
