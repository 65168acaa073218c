"""The errors that a user can act on. The CLI prints them without a traceback and exits 2."""

from os import PathLike


class InputError(Exception):
    """Something that the user gave us is wrong. Reads `file, place: cause`."""

    def __init__(
        self, cause: str, *, file: str | PathLike[str] | None = None, place: str | None = None
    ) -> None:
        self.cause, self.file, self.place = cause, file, place
        where = ", ".join(str(part) for part in (file, place) if part)
        super().__init__(f"{where}: {cause}" if where else cause)


class StoreError(InputError):
    """The store cannot be used as it is: held open, full, damaged or from a newer release."""
