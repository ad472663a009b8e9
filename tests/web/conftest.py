from playwright.sync_api import expect

from tests.browser import browser, tab  # noqa: F401

# What a page waits for may be a worker that has to start Dagster first.
expect.set_options(timeout=60_000)
