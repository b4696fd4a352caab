"""What Backscope's own exports say about themselves, so that they open again with no questions."""

from typing import Literal, Self

import msgspec

from backscope.model.errors import BackscopeError
from backscope.model.network.model import Model, Signature

KEY = "backscope"
"""The record's name among a file's metadata."""
EDGE = "backscope.edge/"
"""Starts the name of each ONNX node that only does what the record says is done before or after the network."""


class Record(msgspec.Struct, frozen=True):
    version: Literal[1]
    activations: tuple[str, ...]
    loss: str
    signature: Signature
    fingerprint: str = ""
    """Of the training that made it, which tells whether some data is the data that it learnt from."""

    @classmethod
    def of(cls, model: Model, loss: str, fingerprint: str = "") -> Self:
        return cls(1, model.network.architecture.activations, loss, model.signature, fingerprint)

    @classmethod
    def parse(cls, text: str | None) -> Self | None:
        try:
            return None if text is None else msgspec.json.decode(text, type=cls)
        except (ValueError, RecursionError) as error:
            raise BackscopeError(f"its Backscope record is damaged, or from a newer Backscope ({error})") from error

    @property
    def text(self) -> str:
        return msgspec.json.encode(self).decode()
