"""The error and the warning that users are meant to read."""


class InputError(ValueError):
    """A fault in what the user gave. The message names the place, the cause and the remedy.

    Commands and stages print the message alone, with no traceback.
    """


class MisfitWarning(UserWarning):
    """A recording was aligned, but fits its transcript little better than it fits random phones."""
