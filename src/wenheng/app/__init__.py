"""The local page. It runs the commands for people who do not use a terminal."""
