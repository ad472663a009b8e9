"""The mask that tells a provider where a picture may change."""

import io
import math

from roadflow.core.regions import Region


def mask_for(picture: bytes, region: Region) -> bytes:
    """A PNG of the picture's size, transparent in the region. OpenAI and ComfyUI both read it so."""
    from PIL import Image

    with Image.open(io.BytesIO(picture)) as opened:
        width, height = opened.size
    near = math.floor(region.left * width), math.floor(region.top * height)
    far = math.ceil(region.right * width), math.ceil(region.bottom * height)
    mask, saved = Image.new("RGBA", (width, height), "black"), io.BytesIO()
    mask.paste((0, 0, 0, 0), (*near, *far))
    mask.save(saved, "PNG")
    return saved.getvalue()
