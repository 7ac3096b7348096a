"""The bot, which plays game after game in a browser, in a process of its own."""
