"""Writes the app's OpenAPI document, from which `make lint` makes the browser's types."""

import sys
from pathlib import Path

from roadflow.core.files import write_json
from roadflow.web.server import routes

if __name__ == "__main__":
    write_json(Path(sys.argv[1]), routes().openapi())
