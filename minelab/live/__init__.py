"""Live games: the browser, the adapters that drive pages, the practice page and the capture reader."""
