"""How a command tells the program that started it what happened."""

FAILED = 1
MISUSED = 2
INCOMPLETE = 3
INTERRUPTED = 130
PIPE_CLOSED = 141

# When it is set, messages and progress are lines of JSON on standard error.
EVENTS_VARIABLE = "WENHENG_EVENTS"
