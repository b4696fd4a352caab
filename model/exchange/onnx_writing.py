"""A model as an ONNX graph."""

from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import helper, numpy_helper

from backscope.model.exchange.array_files import plain_layers
from backscope.model.exchange.interface import Interface
from backscope.model.exchange.record import EDGE, KEY, Record
from backscope.model.network.activations import LEAK
from backscope.model.network.model import Model

# onnx would write its newest versions, which runtimes refuse. These have been read since onnxruntime 1.12.
OPSET = 17
IR_VERSION = 8
_OPERATORS = {"relu": "Relu", "tanh": "Tanh", "sigmoid": "Sigmoid", "softmax": "Softmax"}


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[onnx.TensorProto] = []

    def constant(self, name: str, values: Any) -> str:
        self.tensors.append(numpy_helper.from_array(np.asarray(values, np.float32), name))
        return name

    def node(self, kind: str, name: str, *inputs: str, **settings: Any) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [name], name, **settings))
        return name

    def edge(self, kind: str, name: str, value: str, constant: Any | None) -> str:
        return value if constant is None else self.node(kind, EDGE + name, value, self.constant(name, constant))

    def activation(self, name: str, z: str, a: str) -> str:
        if name == "linear":
            return z
        if name == "leaky-relu":
            return self.node("LeakyRelu", a, z, alpha=LEAK)
        if name != "gelu":
            return self.node(_OPERATORS[name], a, z)
        erf = self.node("Erf", f"{a}.erf", self.node("Div", f"{a}.u", z, self.constant(f"{a}.root2", np.sqrt(2))))
        twice = self.node("Mul", f"{a}.twice", z, self.node("Add", f"{a}.sum", erf, self.constant(f"{a}.one", 1)))
        return self.node("Mul", a, twice, self.constant(f"{a}.half", 0.5))


def write_onnx(model: Model, record: Record, file: BinaryIO) -> None:
    graph, interface, network = _Graph(), Interface.of(model), model.network
    value = graph.edge("Mul", "factor", graph.edge("Sub", "shift", "input", interface.shift), interface.factor)
    for number, (weights, biases) in enumerate(plain_layers(network), 1):
        parameters = [graph.constant(f"W{number}", weights)]
        parameters += [] if biases is None else [graph.constant(f"b{number}", biases)]
        z = graph.node("Gemm", f"z{number}", value, *parameters)
        value = graph.activation(network.architecture.activations[number - 1], z, f"a{number}")
    value = graph.edge("Add", "centre", graph.edge("Mul", "spread", value, interface.spread), interface.centre)
    if interface.softmax:
        graph.node("Softmax", EDGE + "softmax", value)
    if interface.two_columns:
        first = graph.node("Sub", EDGE + "first", graph.constant("one", 1), value)
        graph.node("Concat", EDGE + "both", first, value, axis=1)
    graph.nodes[-1].output[0] = "output"

    def rows(name: str, width: int, meaning: str) -> list[onnx.ValueInfoProto]:
        return [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["rows", width], f"Each row: {meaning}.")]

    inputs = rows("input", network.sizes[0], interface.takes)
    outputs = rows("output", len(model.signature.output_names), interface.gives)
    whole = helper.make_model(
        helper.make_graph(graph.nodes, "network", inputs, outputs, graph.tensors),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="Backscope",
        doc_string=f"Each input row: {interface.takes}. Each output row: {interface.gives}.",
    )
    helper.set_model_props(whole, {KEY: record.text})
    file.write(whole.SerializeToString())
