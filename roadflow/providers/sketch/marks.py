"""What is written on a picture: name tags, arrows, and the line that says it is a draft."""

import math
from dataclasses import dataclass, field
from functools import cache, lru_cache
from random import Random

from PIL import Image, ImageDraw, ImageFont, ImageOps, ImageStat

from roadflow.core.fonts import font_path
from roadflow.providers.sketch.colours import INK, PAPER, Colour, rgb
from roadflow.providers.sketch.pen import OVERSAMPLE, Pen, path

FOOTER_PX = 22
_DRAFT = "DRAFT SKETCH · 스케치 초안"
_ARROW = "-1,-.1! .4,-.17! .36,-.42! 1,0! .36,.42! .4,.17! -1,.1!"
_ARROW_COLOUR = rgb("ff5a36")
_LONGEST_LABEL = 80

Box = tuple[int, int, int, int]


@cache
def _font(size_px: int) -> ImageFont.FreeTypeFont:
    # The basic engine is in every build of Pillow, so the lettering does not depend on the machine.
    return ImageFont.truetype(font_path(), size_px, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=256)
def lettering(text: str, size_px: int, widest_px: int) -> Image.Image:
    """One line as a mask, cut short with an ellipsis where it would be too wide."""
    font, text = _font(size_px), " ".join(text.split())[:_LONGEST_LABEL]
    while len(text) > 1 and font.getlength(text) > widest_px:
        text = f"{text[:-2]}…"
    mask = Image.new("L", (round(font.getlength(text)) + 1, round(size_px * 1.45)))
    ImageDraw.Draw(mask).text((0, size_px * 1.1), text, fill=255, font=font, anchor="ls")
    return mask


def add_footer(image: Image.Image, caption: str) -> None:
    top = image.height - FOOTER_PX
    image.paste(INK, (0, top, image.width, image.height))
    draft = lettering(_DRAFT, 13, 400)
    image.paste(rgb("ffd25e"), (10, top + 1), draft)
    words = lettering(caption, 13, max(image.width - draft.width - 40, 1))
    image.paste(PAPER, (image.width - words.width - 10, top + 1), words)


def without_footer(image: Image.Image) -> Image.Image:
    """It is known by its colour, which survives being saved again as JPEG."""
    edge = ImageStat.Stat(image.crop((0, image.height - 2, image.width, image.height))).mean
    above = ImageStat.Stat(image.crop((0, image.height - FOOTER_PX - 4, image.width, image.height - FOOTER_PX))).mean
    has_footer = image.height > 2 * FOOTER_PX and math.dist(edge, INK) < 6 and math.dist(above, edge) > 1
    return image.crop((0, 0, image.width, image.height - FOOTER_PX)) if has_footer else image


def framed(picture: Image.Image, longest_px: float) -> Image.Image:
    """A picture as a print with a paper border."""
    scale = max(longest_px, 16) / max(picture.size)
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    small = picture.convert("RGB").resize(size, Image.Resampling.BILINEAR)
    return ImageOps.expand(ImageOps.expand(small, max(2, round(longest_px / 28)), PAPER), 1, INK).convert("RGBA")


def add_glow(image: Image.Image, centre: complex, across: float, down: float, colour: Colour) -> None:
    """A soft patch of light, or of shadow. `across` and `down` are its radii."""
    mask = _halo().resize((max(2, round(2 * across)), max(2, round(2 * down))), Image.Resampling.BILINEAR)
    image.paste(colour, (round(centre.real - across), round(centre.imag - down)), mask)


@cache
def _halo() -> Image.Image:
    # Pillow's radial gradient reaches 181 at the middle of each side.
    return Image.radial_gradient("L").point(lambda level: round(135 * max(0, 1 - level / 181) ** 1.7))


def add_arrow(image: Image.Image, centre: complex, reach: complex, hand: Random) -> None:
    """`reach` runs from the arrow's centre to its tip."""
    half = round(abs(reach)) + 6
    layer = Image.new("RGBA", (2 * half * OVERSAMPLE,) * 2)
    pen = Pen(ImageDraw.Draw(layer), lambda point: (complex(half, half) + point * reach) * OVERSAMPLE, 4, hand, PAPER)
    pen.shape(path(_ARROW), _ARROW_COLOUR)
    layer = layer.reduce(OVERSAMPLE)
    image.paste(layer, (round(centre.real) - half, round(centre.imag) - half), layer)


def add_corners(image: Image.Image, margin: int) -> None:
    """A viewfinder's corners, which mark a point of view."""
    inset, arm, canvas = margin + 26, min(image.size) // 9, ImageDraw.Draw(image)
    for x, across in ((inset, arm), (image.width - inset, -arm)):
        for y, down in ((inset, arm), (image.height - inset - FOOTER_PX, -arm)):
            for colour, width in ((INK, 9), (PAPER, 5)):
                canvas.line([(x + across, y), (x, y), (x, y + down)], colour, width, "curve")


def tag(
    text: str, colour: Colour, size_px: int, swatch: Image.Image | None = None, widest_px: int = 260
) -> Image.Image:
    """A name on paper, after a block of its owner's colour or a small picture."""
    words = lettering(text, size_px, widest_px)
    height = words.height + 2
    block = height if swatch else 8
    label = Image.new("RGB", (words.width + block + 11, height), PAPER)
    label.paste(swatch.resize((block, height)) if swatch else colour, (0, 0, block, height))
    label.paste(INK, (block + 5, 0), words)
    ImageDraw.Draw(label).rectangle((0, 0, label.width - 1, height - 1), outline=INK)
    return label


@dataclass
class Pinboard:
    """Pins tags on a picture, inside it and clear of each other."""

    image: Image.Image
    taken: list[Box] = field(default_factory=list)

    def pin(self, label: Image.Image, foot: complex) -> None:
        """`foot` is where the middle of the tag's lower edge would best go."""
        lowest = self.image.height - FOOTER_PX - label.height - 6
        left = max(4, min(round(foot.real - label.width / 2), self.image.width - label.width - 4))
        top = max(4, min(round(foot.imag - label.height), lowest))
        tops = [top + rows * (label.height + 2) for rows in (0, -1, -2, -3, -4, *range(1, 12))]
        boxes = [(left, y, left + label.width, y + label.height) for y in tops if 4 <= y <= lowest]
        box = next((box for box in boxes if self._is_free(box)), (left, top, left + label.width, top + label.height))
        self.taken.append(box)
        self.image.paste(label, box)

    def _is_free(self, box: Box) -> bool:
        return all(
            box[2] <= left or right <= box[0] or box[3] <= top or foot <= box[1]
            for left, top, right, foot in self.taken
        )
