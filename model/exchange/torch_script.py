"""A model as one PyTorch source file that needs nothing beside it. Names go in only through `repr`."""

import base64
import pprint
import textwrap

import numpy as np

from backscope.model.arrays import Array
from backscope.model.exchange.array_files import state_dict
from backscope.model.exchange.interface import Interface
from backscope.model.network.activations import LEAK
from backscope.model.network.model import Model
from backscope.model.network.optimizers import MOMENTUM
from backscope.model.training.settings import Settings

WRITTEN_OUT = 2000
"""Up to this many parameters are written as numbers. More are packed."""
_ACTIVATIONS = {
    "relu": "nn.ReLU()",
    "leaky-relu": f"nn.LeakyReLU({LEAK})",
    "tanh": "nn.Tanh()",
    "sigmoid": "nn.Sigmoid()",
    "gelu": "nn.GELU()",
    "linear": "nn.Identity()",
    "softmax": "nn.Softmax(dim=-1)",
}
_LOSSES = {
    "cross-entropy": "nn.functional.cross_entropy(z, y)",
    "binary-cross-entropy": 'nn.functional.binary_cross_entropy_with_logits(z, y, reduction="sum") / len(y)',
    "half-squared-error": "0.5 * ((model[-1](z) - y) ** 2).sum(dim=1).mean()",
    "mean-squared-error": "((model[-1](z) - y) ** 2).mean()",
}
_OPTIMIZERS = {
    "sgd": "SGD(model.parameters(), lr=lr)",
    "momentum": f"SGD(model.parameters(), lr=lr, momentum={MOMENTUM})",
    "rmsprop": "RMSprop(model.parameters(), lr=lr)",
    "adam": "Adam(model.parameters(), lr=lr)",
}
_SCRIPT = '''"""A {sizes} network with its weights, exported by Backscope. It needs only PyTorch.

Each input row: {takes}.
Each output row: {gives}, in the order of OUTPUT_NAMES.
"""

{imports}import torch
from torch import nn

{constants}


class Network(nn.Sequential):
    """Its state dict is what Backscope exports as .safetensors."""

    def __init__(self):
        super().__init__(
{layers}
        )

    def sums(self, x):
        """z of the output layer, before its activation."""
{before}
        for layer in list(self)[:-1]:
            x = layer(x)
        return x

    def forward(self, x):
        y = self[-1](self.sums(x))
        return {result}


def load():
    """The network with the weights that it had in Backscope."""
    model = Network()
    model.load_state_dict(weights())
    return model.eval()


def train(model, inputs, targets, epochs=1, lr={lr!r}, batch_size={batch_size}):
    """Train with the run's loss and optimizer, at a constant rate and without its penalties, dropout or distortion.

    `targets` holds {targets}.
    """
    optimizer = torch.optim.{optimizer}
    for epoch in range(epochs):
        total = 0.0
        for batch in torch.randperm(len(inputs)).split(batch_size):
            z = model.sums(inputs[batch])
            y = {y}
            loss = {loss}
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            total += loss.item() * len(batch)
        print(f"epoch {{epoch + 1}}: loss {{total / len(inputs):.4g}}")


{weights}


if __name__ == "__main__":
    model = load()
    print(model)
    print("The output for a row of zeros:", model(torch.zeros(1, {inputs}))[0].tolist())
'''
_WRITTEN_OUT = '''def weights():
    """Each matrix has a row for each neuron of its own layer."""
    return {{
{entries}
    }}'''
_PACKED = '''def weights():
    """Unpack PACKED: every parameter in turn, as little-endian float32."""
    values = torch.frombuffer(bytearray(base64.b64decode(PACKED)), dtype=torch.float32)
    blank = Network().state_dict()
    parts = values.split([tensor.numel() for tensor in blank.values()])
    return {{name: part.view_as(blank[name]) for name, part in zip(blank, parts)}}


PACKED = """
{packed}"""'''


def torch_script(model: Model, settings: Settings) -> str:
    interface, signature, architecture = Interface.of(model), model.signature, model.network.architecture
    sizes = architecture.sizes
    constants = [f"OUTPUT_NAMES = {_listed(signature.output_names)}"]
    constants += [f"INPUT_NAMES = {_listed(signature.input_names)}"] if signature.input_names else []

    def applied(expression: str, sign: str, name: str, like: str) -> str:
        if (values := getattr(interface, name.lower())) is None:
            return expression
        if (line := f"{name} = {_numbers(values)}") not in constants:
            constants.append(line)
        if sign in "*/" and " " in expression:
            expression = f"({expression})"
        return f"{expression} {sign} {like}.new_tensor({name})"

    scaled = applied(applied("x", "-", "SHIFT", "x"), "*", "FACTOR", "x")
    before = [f"x = x.reshape(-1, {sizes[0]})", *([] if scaled == "x" else [f"x = {scaled}"])]
    result = applied(applied("y", "*", "SPREAD", "y"), "+", "CENTRE", "y")
    if signature.task == "regress":
        y = applied(applied("targets[batch].view_as(z)", "-", "CENTRE", "z"), "/", "SPREAD", "z")
    elif interface.two_columns:
        result, y = "torch.cat([1 - y, y], dim=1)", "targets[batch].view_as(z).to(z.dtype)"
    else:
        result = "y.softmax(dim=1)" if interface.softmax else "y"
        y = f"nn.functional.one_hot(targets[batch].long(), {sizes[-1]}).to(z.dtype)"
    layers = [
        f"nn.Linear({sizes[at]}, {sizes[at + 1]}{'' if architecture.biases[at] else ', bias=False'}),\n"
        f"{_ACTIVATIONS[name]},"
        for at, name in enumerate(architecture.activations)
    ]
    is_small = architecture.parameter_count <= WRITTEN_OUT
    return _SCRIPT.format(
        sizes="-".join(map(str, sizes)),
        inputs=sizes[0],
        takes=interface.takes,
        gives=interface.gives,
        imports="" if is_small else "import base64\n\n",
        constants="\n".join(constants),
        layers=textwrap.indent("\n".join(layers), " " * 12),
        before=textwrap.indent("\n".join(before), " " * 8),
        result=result,
        lr=settings.lr,
        batch_size=settings.batch_size,
        targets="a row of values for each sample" if signature.task == "regress" else "each sample's class, from 0",
        optimizer=_OPTIMIZERS[settings.optimizer],
        y=y,
        loss=_LOSSES[settings.loss],
        weights=(_written_out if is_small else _packed)(state_dict(model.network)),
    )


def _written_out(state: dict[str, Array]) -> str:
    entries = [
        f'"{name}": torch.tensor(\n{textwrap.indent(_numbers(values), "    ")}\n),' for name, values in state.items()
    ]
    body = textwrap.indent("\n".join(entries), " " * 8)
    return _WRITTEN_OUT.format(entries=body)


def _packed(state: dict[str, Array]) -> str:
    content = b"".join(values.astype("<f4").tobytes() for values in state.values())
    return _PACKED.format(packed=base64.encodebytes(content).decode())


def _numbers(values: Array) -> str:
    # The shortest decimal that gives the same float32 back.
    return _listed(values.astype(np.float32).astype(str).astype(float).tolist())


def _listed(values: object) -> str:
    return pprint.pformat(values, width=100, compact=True)
