"""Videos and images whose pictures show their own index, and what a filmstrip's panels show."""

import av
import numpy as np
from PIL import Image

SIZE = (240, 48)
_BITS = 10


def picture(index, size=SIZE):
    """The index in binary, as black and white stripes."""
    bits = (255 * (index >> np.arange(_BITS) & 1)).astype(np.uint8)
    return Image.fromarray(bits[None]).resize(size, Image.Resampling.NEAREST).convert("RGB")


def index_in(pixels):
    height, width = pixels.shape[:2]
    stripes = pixels[height * 7 // 8, ((np.arange(_BITS) + 0.5) * width / _BITS).astype(int), 0]
    return int((stripes > 127) @ 2 ** np.arange(_BITS))


def write_video(path, count, rate=25, codec="libx264", size=SIZE, times=None, rotation=0):
    """`times` are in frames of `rate`, for a video that drops some."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, {"g": "40"})
        stream.codec_context.width, stream.codec_context.height = size
        stream.set_display_rotation(rotation)
        for index in range(count):
            frame = av.VideoFrame.from_image(picture(index, size))
            frame.pts = index if times is None else times[index]
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def write_images(folder, numbers, name="{:06}.png", size=SIZE):
    """Each shows the number in its name."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        picture(number, size).save(folder / name.format(number))
    return folder


def pictures_shown(figure):
    return [index_in(axes.images[0].get_array()) for axes in figure.axes]


def frames_shown(figure):
    return [int(axes.get_xlabel().split()[-1]) for axes in figure.axes if axes.get_xlabel()]


def labels_in(axes):
    return sorted(text.get_text() for text in axes.texts)


def drawn(axes, name):
    """The artists of one mark, such as "MISS a" or "MATCH 1"."""
    return [artist for artist in [*axes.patches, *axes.lines] if artist.get_gid() == name]
