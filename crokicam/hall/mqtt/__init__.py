"""Between boards: the broker, the hall's and a board's ends of their link, and Home Assistant."""
