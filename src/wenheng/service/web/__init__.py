"""The HTTP API, the page, and the guard before both."""
