"""The hall's server: its own port, pages and API, behind the same guard as a board's."""
