"""The JSON API. Each module holds the routes of one subject."""
