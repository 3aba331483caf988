"""The push service: classify a stream, push what matters, learn from the reviewer.

`intake` takes items in, `learning` labels them, `push` sends them out, and `archive` finds and
deletes them. `core.Service` joins these over one SQLite database. `web` is the API and the page.
"""
