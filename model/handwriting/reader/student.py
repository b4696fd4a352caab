"""The reader's own training: Backscope's passes and Adam, on the teacher's softened outputs.

Two changes of coordinates make it cheaper and are folded back into the weights, so that every checkpoint is a plain
784-128-64-10 network with the same outputs: the inputs are principal components, and the logits are cooled.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from backscope.model.arrays import Array
from backscope.model.network.activations import softmax
from backscope.model.network.network import Architecture, Network
from backscope.model.network.optimizers import UpdateRule
from backscope.model.network.passes import backward, fill_gradient, forward
from backscope.model.training.initial_weights import random_network
from backscope.model.training.plan import Plan

COMPONENTS = 128
TEMPERATURE = 2.0
_DECAY = 0.02  # decoupled weight decay, for each unit of learning rate


@dataclass(frozen=True)
class Basis:
    """The mean picture and the main directions in which pictures differ, partly evened out in scale."""

    mean: Array
    directions: Array

    @classmethod
    def of(cls, images: Array) -> Self:
        pixels = images.reshape(len(images), -1) / 255
        variances, directions = np.linalg.eigh(np.cov(pixels.T))
        variances, directions = variances[::-1][:COMPONENTS], directions[:, ::-1][:, :COMPONENTS]
        scales = (variances + 0.01) ** -0.25
        scales /= np.sqrt(np.mean(variances * scales**2))
        return cls(pixels.mean(axis=0).astype(np.float32), (directions * scales).astype(np.float32))

    def project(self, images: Array) -> Array:
        return (images.reshape(len(images), -1) / np.float32(255) - self.mean) @ self.directions


class Student:
    def __init__(self, plan: Plan, basis: Basis) -> None:
        self.plan, self.basis, self.step = plan, basis, 0
        shape = plan.architecture
        narrow = Architecture((COMPONENTS, *shape.sizes[1:]), shape.activations, shape.biases)
        self._network = random_network(narrow, plan.settings.init, 0, plan.settings.seed, np.float32)
        self._gradient = self._network.like(np.empty_like(self._network.parameters))
        self._moments = tuple(np.zeros((2, narrow.parameter_count), np.float32))

    def logits(self, components: Array) -> Array:
        return TEMPERATURE * forward(self._network, components).z[-1]

    def learn(self, components: Array, logits: Array) -> None:
        """One update from one batch, towards the teacher's `logits`."""
        network, settings = self._network, self.plan.settings
        objective, rate = settings.objective, settings.rate_at(self.plan.epochs_at(self.step))
        passed = forward(network, components)
        delta = objective.output_delta("softmax", passed.z[-1], passed.a[-1], softmax(logits / TEMPERATURE))
        fill_gradient(self._gradient, network, passed, backward(network, passed, delta), objective)
        self.step += 1
        network.all_weights[:] *= 1 - rate * _DECAY
        rule = UpdateRule(rate, settings.optimizer, self._moments, self.step)
        rule.apply(network.parameters, self._gradient.parameters, network.weight_count)

    @property
    def network(self) -> Network:
        """The same function of the pixels, from 0 to 1, as a plain network."""
        weights = [layer.weights for layer in self._network.layers]
        biases = [np.asarray(layer.biases) for layer in self._network.layers]
        weights[0] = self.basis.directions @ weights[0]
        biases[0] = biases[0] - self.basis.mean @ weights[0]
        weights[-1], biases[-1] = TEMPERATURE * weights[-1], TEMPERATURE * biases[-1]
        return Network.from_layers(weights, biases, self.plan.architecture.activations, np.float32)
