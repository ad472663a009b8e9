"""Scissors: lifting a subject off a plain ground."""

from itertools import groupby

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from roadflow.providers.sketch.colours import INK, Colour, rgb
from roadflow.providers.sketch.marks import Box, without_footer

GROUND = rgb("dbe7ef")
"""The ground of every sheet: a blue that nobody wears."""
_PHOTO_TOLERANCE = 16
_SURVEY_PX = 72


def keyed(picture: Image.Image, ground: Colour = GROUND, tolerance: int = 2) -> Image.Image:
    """The picture with its ground made transparent."""
    red, green, blue = ImageChops.difference(picture, Image.new("RGB", picture.size, ground)).split()
    distance = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    alpha = distance.point([min(255, max(0, level - tolerance) * 24) for level in range(256)])
    cut = picture.convert("RGBA")
    if ground == GROUND:
        # A sketch's rim is ink mixed with ground. Left so, it would be a pale fringe on a dark set.
        rim = alpha.filter(ImageFilter.BoxBlur(1)).point([255] * 236 + [0] * 20)
        cut.paste(INK, mask=rim)
        alpha.paste(distance.point([min(255, level * 3 // 2) for level in range(256)]), mask=rim)
    cut.putalpha(alpha)
    return cut


def cut_out(picture: Image.Image) -> Image.Image | None:
    """The first subject of a picture that has a plain ground all round. `None` for any other picture."""
    picture = without_footer(picture)
    ground = _plain_ground(picture)
    if ground is None:
        return None
    tolerance = 2 if ground == GROUND else _PHOTO_TOLERANCE
    step = max(1, min(picture.size) // 140)
    box = _first_subject(keyed(picture.reduce(step), ground, tolerance).getchannel("A"))
    if box is None:
        return None
    left, top, right, foot = (edge * step for edge in box)
    cut = keyed(picture.crop((left, top, min(right, picture.width), min(foot, picture.height))), ground, tolerance)
    if ground != GROUND:
        cut.putalpha(_without_holes(cut.getchannel("A")))
    return cut


def main_colour(picture: Image.Image) -> Colour:
    """The commonest colour of a picture's subject, or of its middle."""
    subject = cut_out(picture) or ImageOps.fit(picture, (32, 32), bleed=0.25).convert("RGBA")
    data = subject.resize((24, 24), Image.Resampling.NEAREST).tobytes()
    alike: dict[bytes, list[bytes]] = {}
    for pixel in (data[start : start + 4] for start in range(0, len(data), 4) if data[start + 3] > 127):
        alike.setdefault(bytes(level // 48 for level in pixel[:3]), []).append(pixel)
    commonest = max(alike.values(), key=len, default=[bytes(GROUND)])
    red, green, blue = (sum(pixel[band] for pixel in commonest) // len(commonest) for band in range(3))
    return red, green, blue


def _plain_ground(picture: Image.Image) -> Colour | None:
    data = picture.resize((32, 32), Image.Resampling.NEAREST).tobytes()
    edges = (*range(32), *range(32, 992, 32), *range(63, 992, 32), *range(992, 1024))
    border = [data[3 * index : 3 * index + 3] for index in edges]
    red, green, blue = ground = sorted(border)[len(border) // 2]
    strays = sum(max(abs(a - b) for a, b in zip(pixel, ground, strict=True)) > _PHOTO_TOLERANCE for pixel in border)
    return (red, green, blue) if strays < 8 else None


def _first_subject(mask: Image.Image) -> Box | None:
    """Views of a turnaround are parted by empty columns, and on an upright sheet by empty rows as well."""
    mask, box = mask.point([0] * 40 + [255] * 216), [0, 0, *mask.size]
    for axis in (1, 0, 1):
        filled = mask.crop((box[0], box[1], box[2], box[3])).getprojection()[axis]
        runs = [list(run) for is_filled, run in groupby(range(len(filled)), filled.__getitem__) if is_filled]
        longest = max(map(len, runs), default=0)
        if longest < 6:
            return None
        run = next(run for run in runs if len(run) > longest * 0.4)
        box[axis], box[axis + 2] = box[axis] + run[0], box[axis] + run[-1] + 1
    return box[0], box[1], box[2], box[3]


def _without_holes(mask: Image.Image) -> Image.Image:
    """A white shirt on a white ground is still part of its wearer."""
    small = mask.resize((_SURVEY_PX, _SURVEY_PX), Image.Resampling.BOX).point([0] * 24 + [255] * 232)
    small = ImageOps.expand(small, 1, 0)
    ImageDraw.floodfill(small, (0, 0), 128)
    inside = small.point([0 if level == 128 else 255 for level in range(256)]).filter(ImageFilter.MinFilter(3))
    return ImageChops.lighter(mask, ImageOps.crop(inside, 1).resize(mask.size, Image.Resampling.NEAREST))
