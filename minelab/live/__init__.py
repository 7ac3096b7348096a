"""This package plays games in Chromium. It holds the browser, an adapter for each site, and the practice page."""
