"""The one exception that the toolkit raises for a mistake that the user can fix."""


class LexnerError(ValueError):
    """Bad input or options. The command line prints the message with no traceback."""
