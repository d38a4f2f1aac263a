"""Images, banks and maps, and their way to and from the engine."""

import functools
import io
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lowdim import _core
from lowdim._engine import LowdimError, Message, Progress, UsageError, ask, run

Floats = NDArray[np.float32]
Report = TypeVar("Report")

# A file's path or content. A string may also be a built-in photograph's name.
Source: TypeAlias = str | os.PathLike[str] | bytes
ImageLike: TypeAlias = Source | ArrayLike
OnProgress: TypeAlias = Callable[[Progress], object] | None

SEPARATORS = {"point": ",", "size": "x"}

photos = functools.cache(_core.photos)


def write_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Whole or not at all: whatever was there stays until the new file is complete."""
    target = Path(path).resolve()
    target.parent.stat()  # If the folder is missing, the error names it and not the draft.
    with tempfile.TemporaryDirectory(prefix=".lowdim-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        draft.write_bytes(content)
        draft.replace(target)


def as_floats(what: str, array: ArrayLike, shape: Iterable[int]) -> Floats:
    if np.shape(array) != tuple(shape):
        raise LowdimError(f"{what} has shape {np.shape(array)}, and must have {tuple(shape)}")
    return np.ascontiguousarray(array, np.float32)


def load(**request: Any) -> Message:
    return ask(_core.Engine(1), do="load", **request)


class Model:
    """What banks and maps share: a .npz file that follows their arrays, and a picture."""

    def to_bytes(self) -> bytes:
        raise NotImplementedError

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the .npz that the command line reads, with the arrays as they are now."""
        write_file(path, self.to_bytes())

    def _repr_png_(self) -> bytes:
        return _core.draw(self.to_bytes())


class Bank(Model):
    """`filters` is N x K x K, and can be changed in place."""

    def __init__(self, packed: Message) -> None:
        self._file: bytes = packed["file"]
        self.filters: Floats = packed["filters"].reshape(packed["count"], packed["size"], -1)
        self.log_intensity: bool = packed["logIntensity"]

    def __repr__(self) -> str:
        return f"<lowdim.Bank of shape {self.filters.shape}>"

    def pack(self) -> Message:
        count, size = len(self.filters), np.shape(self.filters)[-1]
        return {"file": self._file, "count": count, "size": size,
                "filters": as_floats("filters", self.filters, (count, size, size))}

    def to_bytes(self) -> bytes:
        return bytes(load(options={"bank": self.pack()})["file"])


BankLike: TypeAlias = int | Bank | Source | ArrayLike


class Map(Model):
    """`arrays` holds each scale under its name in the file. They can be changed in place."""

    def __init__(self, packed: Message, report: Message | None = None) -> None:
        self._file: bytes = packed["file"]
        self._shapes: dict[str, list[int]] = packed["shapes"]
        flat = [packed["values"], *packed["arrays"].values()]
        self.arrays: dict[str, Floats] = {
            name: values.reshape(shape) for (name, shape), values in zip(self._shapes.items(), flat)
        }
        self.report = report or {}

    def _finest(self, name: str) -> str:
        if name not in self.arrays:
            raise AttributeError(f"the map has no {name}, but {', '.join(self.arrays)}")
        return name

    @property
    def covariance(self) -> Floats:
        """The finest scale's matrices: rows x columns x M x M."""
        return self.arrays[self._finest("covariance")]

    @covariance.setter
    def covariance(self, values: Floats) -> None:
        self.arrays[self._finest("covariance")] = values

    @property
    def variance(self) -> Floats:
        """In a variance map, the finest scale's diagonals: rows x columns x M."""
        return self.arrays[self._finest("variance")]

    @variance.setter
    def variance(self, values: Floats) -> None:
        self.arrays[self._finest("variance")] = values

    def __repr__(self) -> str:
        return f"<lowdim.Map of {self._shapes}>"

    def pack(self) -> Message:
        arrays = {name: as_floats(name, self.arrays[name], shape)
                  for name, shape in self._shapes.items()}
        return {"file": self._file, "values": arrays.pop(next(iter(arrays))), "arrays": arrays}

    def to_bytes(self) -> bytes:
        return bytes(load(inputs=[self.pack()])["file"])


@dataclass
class BankResult(Generic[Report]):
    bank: Bank
    report: Report


@dataclass
class ImageResult(Generic[Report]):
    """`image` is H x W or H x W x 3. Of a stack it is the first picture, and save() writes all."""

    image: Floats
    report: Report
    _packed: Message = field(repr=False)

    def pack(self) -> Message:
        return {**self._packed, "data": as_floats("image", self.image, shape_of(self._packed))}

    def save(self, path: str | os.PathLike[str], *, depth: int | str | None = None) -> None:
        """Writes a .png, .tif or .npy, with the record of how it was made and its metadata."""
        write_image(path, self, depth=depth)

    def _repr_png_(self) -> bytes:
        return as_png(self.image)


def as_png(image: NDArray[np.floating[Any]]) -> bytes:
    """For the screen: at 8 bits, from black at 0 to white at 1."""
    levels = np.rint(255 * image.clip(0, 1)).astype(np.uint8)
    return bytes(run("convert", [pack(levels)], {"format": "png"}, threads=1, encode="png")["file"])


def shape_of(image: Message) -> tuple[int, ...]:
    return (image["height"], image["width"], 3)[: 2 if image["channels"] == 1 else 3]


def pack(value: object) -> Message:
    """An array goes as a .npy file, so that it means what such a file does."""
    if isinstance(value, Bank | Map | ImageResult):
        return value.pack()
    if isinstance(value, bytes):
        return {"file": value}
    if isinstance(value, str) and value in photos():
        return {"name": f"{value}.png", "file": photos()[value]}
    if isinstance(value, str | os.PathLike):
        return {"name": os.fspath(value), "file": Path(value).read_bytes()}
    array = np.asarray(value)
    if array.dtype.hasobject:
        raise UsageError(f"{value!r:.60} is not an image, a bank, a map or a file")
    stream = io.BytesIO()
    np.save(stream, array.astype(np.float64) if array.dtype == np.longdouble else array)
    return {"file": stream.getvalue()}


def pack_option(kind: str, value: object) -> object:
    is_size = isinstance(value, int | np.integer | str) and str(value).isdigit()
    if kind == "image" or (kind == "bank" and not is_size):
        return pack(value)
    if kind in SEPARATORS and isinstance(value, tuple | list | np.ndarray):
        return SEPARATORS[kind].join(map(str, value))
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def pack_options(options: dict[str, tuple[str, object]]) -> Message:
    """From each option's kind and value. One that is None is left to the job."""
    return {name: pack_option(kind, value)
            for name, (kind, value) in options.items() if value is not None}


def pack_images(images: object) -> list[Message]:
    """Several images, or one. None stands for the built-in photographs."""
    if images is None:
        images = list(photos())
    return list(map(pack, images if isinstance(images, list | tuple | Iterator) else [images]))


def image_of(reply: Message) -> ImageResult[Any]:
    packed = reply["image"]
    return ImageResult(packed.pop("data").reshape(shape_of(packed)), reply["report"], packed)


def bank_of(reply: Message) -> BankResult[Any]:
    return BankResult(Bank(reply["bank"]), reply["report"])


def map_of(reply: Message) -> Map:
    return Map(reply["map"], reply["report"])


def read_image(source: ImageLike, *, crop: str | None = None, grey: bool = False,
               max_size: int | None = None, add_noise: float | None = None) -> Floats:
    """H x W or H x W x 3, as `lowdim convert` writes it to a .npy. Integers span 0 to 1."""
    options = {"crop": crop, "grey": grey, "max_size": max_size, "add_noise": add_noise,
               "format": "npy"}
    packed = pack_options({name: ("", value) for name, value in options.items()})
    return image_of(run("convert", [pack(source)], packed, threads=1)).image


def write_image(path: str | os.PathLike[str], image: ImageLike | ImageResult[Any], *,
                depth: int | str | None = None) -> None:
    """Writes a .png, .tif or .npy. Values that the file cannot hold are refused."""
    kind = Path(path).suffix.lower().removeprefix(".")
    options = pack_options({"format": ("", kind), "depth": ("", depth)})
    write_file(path, run("convert", [pack(image)], options, threads=1, encode=kind)["file"])


def read_bank(source: BankLike) -> Bank:
    """From a built-in bank's size, an N x K x K array, or the file of a bank or a map."""
    return Bank(load(options={"bank": pack_option("bank", source)}))


def read_map(source: Source) -> Map:
    return Map(load(inputs=[pack(source)]))
