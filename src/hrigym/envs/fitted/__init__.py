"""Parameters that `hrigym.calibration` fitted to real people."""

import json
from importlib import resources
from typing import Any


def fitted_file(name: str) -> dict[str, Any]:
    text = resources.files(__name__).joinpath(f"{name}.json").read_text(encoding="utf-8")
    return json.loads(text)
