"""The push service: classify a stream, push what matters, learn from the reviewer.

`intake` takes items in, `learning` labels them, `push` sends them out, and `web` is the API and the
page. `core.Service` joins the first three over one SQLite database.
"""
