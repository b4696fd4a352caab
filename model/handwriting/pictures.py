"""Decoding a picture, whatever its format, depth and orientation, to upright opaque 8-bit pixels."""

import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_PICTURE_PIXELS

if TYPE_CHECKING:
    from PIL.Image import Image

PictureSource = Path | bytes | Array
"""A file, a file's bytes, or pixels shaped (h, w), (h, w, 3) for RGB or (h, w, 4) for RGBA."""

SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".avif", ".pbm", ".pgm", ".ppm")
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM", "AVIF")  # not EPS: Pillow would run Ghostscript on it
_ENOUGH = 1500  # a JPEG is decoded at the smallest scale that leaves this many pixels each way


def source_name(source: PictureSource) -> str:
    return str(source) if isinstance(source, Path) else "the picture"


def open_picture(source: PictureSource) -> "Image":
    """The picture in mode L or RGB."""
    from PIL import Image, UnidentifiedImageError

    name = source_name(source)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd metadata, and of sizes that our own limit allows
            return _opaque(_from_pixels(source) if isinstance(source, np.ndarray) else _decoded(source))
    except BackscopeError as error:
        raise BackscopeError(f"{name}: {error}") from error
    except Image.DecompressionBombError as error:
        raise BackscopeError(f"{name}: {_too_large()}") from error
    except UnidentifiedImageError as error:
        raise BackscopeError(f"{name}: damaged, or not a picture in one of {', '.join(_FORMATS)}") from error
    except Exception as error:  # Pillow's decoders raise nearly every built-in kind on damaged bytes
        cause = getattr(error, "strerror", None) or f"the picture is damaged ({error})"
        raise BackscopeError(f"{name}: {cause}") from error


def _too_large() -> BackscopeError:
    return BackscopeError(f"too large: a picture may have up to {MAX_PICTURE_PIXELS // 10**6} million pixels")


def _decoded(source: Path | bytes) -> "Image":
    from PIL import Image, ImageOps

    Image.init()
    formats = [name for name in _FORMATS if name in Image.OPEN]
    with Image.open(source if isinstance(source, Path) else io.BytesIO(source), formats=formats) as picture:
        if picture.width * picture.height > MAX_PICTURE_PIXELS:
            raise _too_large()
        picture.draft(None, (_ENOUGH, _ENOUGH))
        picture.load()
        ImageOps.exif_transpose(picture, in_place=True)
        return picture


def _from_pixels(pixels: Array) -> "Image":
    from PIL import Image

    if pixels.size == 0 or pixels.ndim < 2 or pixels.shape[2:] not in ((), (3,), (4,)):
        raise BackscopeError(f"pixels shaped {pixels.shape} are neither grey, RGB nor RGBA")
    if pixels.shape[0] * pixels.shape[1] > MAX_PICTURE_PIXELS:
        raise _too_large()
    return Image.fromarray(pixels if pixels.dtype == np.uint8 else _eight_bit(pixels))


def _eight_bit(pixels: Array) -> Array:
    """Deep pixels may fill 1, 12 or 16 bits, so the brightest sets the scale. Pillow's `convert` would clip them."""
    values = np.nan_to_num(pixels.astype(np.float32), copy=False, posinf=0, neginf=0)
    values -= min(values.min(), 0)
    values *= 255 / (values.max() or 1)
    return np.rint(values, out=values).astype(np.uint8)


def _opaque(picture: "Image") -> "Image":
    from PIL import Image, ImageOps

    if picture.mode[0] in "IF":
        return Image.fromarray(_eight_bit(np.asarray(picture)))
    if not picture.has_transparency_data:
        mode = "L" if picture.mode in ("1", "L") else "RGB"
        return picture if picture.mode == mode else picture.convert(mode)
    picture = picture if picture.mode == "RGBA" else picture.convert("RGBA")
    alpha = picture.getchannel("A")
    least, most = alpha.getextrema()
    box = alpha.getbbox()
    if box is None:
        return ImageOps.invert(alpha)
    if least == most:
        return picture.convert("RGB")
    # What shows is either the ink itself, of any colour, or a sheet with a transparent margin and ink on it.
    sample = np.asarray(picture.resize((256, 256), Image.Resampling.NEAREST, box))
    shown = sample[sample[..., 3] > sample[..., 3].max() // 2][:, :3]
    width, height = box[2] - box[0], box[3] - box[1]
    if len(shown) < 0.7 * 256**2 or min(width, height) < 0.35 * max(width, height):
        return ImageOps.invert(alpha)
    sheet = Image.new("RGB", picture.size, tuple(np.median(shown, axis=0).astype(int).tolist()))
    sheet.paste(picture, mask=alpha)
    return sheet
