"""The covariance map as a PyTorch model."""

import ctypes
import math
import os
import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lowdim import _core
from lowdim._engine import LowdimError
from lowdim._tasks import KINDS
from lowdim._values import BankLike, Floats, load, pack_options

# An operator holds buffers for one size of image. A model keeps those of its last few sizes.
KEPT_SIZES = 4


class _Operators(dict[tuple[int, ...], _core.Operator]):
    """They are made again in a copy, and in a forked child, which has none of their threads."""

    everywhere: "weakref.WeakValueDictionary[int, _Operators]" = weakref.WeakValueDictionary()

    def __init__(self) -> None:
        self.everywhere[id(self)] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return _Operators, ()

    @classmethod
    def abandon_all(cls) -> None:
        for operators in cls.everywhere.values():
            for operator in operators.values():
                # Its destructor would wait for those threads.
                ctypes.pythonapi.Py_IncRef(ctypes.py_object(operator))
            operators.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_Operators.abandon_all)


def _floats(tensor: Tensor) -> Floats:
    return np.ascontiguousarray(tensor.float().numpy(force=True))


def _like(tensor: Tensor, rows: list[Floats], shape: Iterable[int]) -> Tensor:
    stacked = rows[0] if len(rows) == 1 else np.stack(rows)
    return torch.from_numpy(stacked.reshape(len(rows), *shape)).to(tensor)


class _Map(torch.autograd.Function):
    """φ(x)"""

    @staticmethod
    def forward(context: Any, x: Tensor, operator: _core.Operator, quadratic: bool) -> Tensor:
        context.save_for_backward(x)
        context.constants = operator, quadratic
        return _like(x, [operator.apply(image) for image in _floats(x)], (1, -1))

    @staticmethod
    def backward(context: Any, cotangent: Tensor) -> tuple[Tensor, None, None]:
        return _Product.apply(*context.saved_tensors, cotangent, *context.constants), None, None


class _Product(torch.autograd.Function):
    """J(x)ᵀ g, which is linear in x and in g because φ is quadratic."""

    @staticmethod
    def forward(context: Any, x: Tensor, g: Tensor, operator: _core.Operator,
                quadratic: bool) -> Tensor:
        context.save_for_backward(x, g)
        context.constants = operator, quadratic
        rows = list(map(operator.vector_jacobian_product, _floats(x), _floats(g)))
        return _like(x, rows, x.shape[1:])

    @staticmethod
    def backward(context: Any, v: Tensor) -> tuple[Tensor | None, Tensor | None, None, None]:
        x, g = context.saved_tensors
        constants = context.constants
        if not constants[1]:
            raise LowdimError("a map of two layers can be differentiated only once")
        by_x = _Product.apply(v, g, *constants) if context.needs_input_grad[0] else None
        if not context.needs_input_grad[1]:
            return by_x, None, None, None
        # J v = (φ(x + h v) − φ(x − h v)) / 2h for any h. Rounding is least if h v is as large as x.
        sizes = [each.detach().flatten(1).norm(dim=1, keepdim=True) for each in (x, v)]
        h = torch.where((sizes[0] > 0) & (sizes[1] > 0), sizes[0] / sizes[1], 1)
        step = h[..., None, None] * v
        difference = _Map.apply(x + step, *constants) - _Map.apply(x - step, *constants)
        return by_x, difference / (2 * h[..., None]), None, None


def _normalized(flat: Tensor, order: int, diagonal: bool) -> Tensor:
    """100 Cᵢⱼ / ((Cᵢᵢ + 1e-4) (Cⱼⱼ + 1e-4))^(3/8), which can be undone and so keeps the metamers.

    Of the powers from 1/4 to 0.43, this one gave plenoptic's `Metamer` the least map mismatch after
    1,000 steps. The gain is for its rule of stopping when the loss changes by less than 1e-4.
    """
    if diagonal:
        return 100 * flat * (flat + 1e-4) ** -0.75
    matrices = flat.unflatten(-1, (-1, order, order))
    weights = 10 * (matrices.diagonal(dim1=-2, dim2=-1) + 1e-4) ** -0.375
    return (weights[..., None] * matrices * weights[..., None, :]).flatten(2)


class CovarianceMap(torch.nn.Module):
    """From B x C x H x W images, with C of 1 or 3, to their maps as B x 1 x N.

    The options are those of `lowdim.analyze` that describe a map. The work is done on the
    processor in 32-bit floats, and the result has the input's type and device.

    With `normalize`, each entry is divided by a power of its two variances, so that a squared
    distance feels faint detail as well as luminance. That is for pixels from 0 to 1.
    """

    def __init__(self, *, bank: BankLike | None = None, second_bank: BankLike | None = None,
                 log_intensity: bool | None = None, normalize: bool = False, threads: int = 0,
                 **options: object) -> None:
        super().__init__()
        options |= {"bank": bank, "second_bank": second_bank}
        self.options = pack_options({name: (KINDS.get(name, ""), value)
                                     for name, value in options.items()})
        # A bad option is refused now, and not with the first image.
        learned_so = load(options={"bank": "4", **self.options})["logIntensity"]
        self.log_intensity = learned_so if log_intensity is None else log_intensity
        self.normalize = normalize
        self.threads = threads
        self._operators = _Operators()
        self.eval()

    def _operator(self, shape: tuple[int, ...]) -> _core.Operator:
        channels, height, width = shape
        operator = self._operators.pop(shape, None)
        self._operators[shape] = operator = operator or _core.Operator(
            width, height, channels, self.options, self.threads)
        for old in list(self._operators)[:-KEPT_SIZES]:
            self._operators.pop(old, None)
        return operator

    def forward(self, images: Tensor) -> Tensor:
        if images.ndim != 4 or not len(images) or not images.is_floating_point():
            raise LowdimError(f"the images are {images.dtype} of shape {tuple(images.shape)}, "
                              "and must be floats of B x C x H x W")
        if self.log_intensity:
            images = torch.log(images.clamp(min=0) / images.mean((1, 2, 3), keepdim=True) + 0.01)
        operator = self._operator(tuple(images.shape[1:]))
        flat = _Map.apply(images, operator, self.options.get("layers") != "2")
        if not self.normalize:
            return flat
        name, shape = operator.arrays()[0]
        return _normalized(flat, shape[-1], name == "variance")

    def arrays(self, images: Tensor) -> dict[str, Tensor]:
        """The same numbers, arranged as `Map.arrays` has them, with the batch in front."""
        flat = self(images)[:, 0]
        shapes = dict(self._operator(tuple(images.shape[1:])).arrays())
        parts = flat.split([math.prod(shape) for shape in shapes.values()], dim=1)
        return {name: part.unflatten(1, shapes[name]) for name, part in zip(shapes, parts)}
