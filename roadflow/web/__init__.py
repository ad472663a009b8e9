"""The app: a local web server over `Film`. It checks who is asking, calls `api`, and decides nothing."""
