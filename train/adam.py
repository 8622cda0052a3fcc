"""Adam on one flat vector. `torch.optim` imports torch's compiler, which adds seconds to every run."""

from collections.abc import Iterable, Mapping

import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters

BETAS, EPSILON = (0.9, 0.99), 1e-6


class Adam:
    def __init__(self, parameters: Iterable[nn.Parameter]) -> None:
        self.parameters = list(parameters)
        self._weights = parameters_to_vector(self.parameters).detach()
        vector_to_parameters(self._weights, self.parameters)  # They become views of it.
        self._mean, self._mean_square = torch.zeros_like(self._weights), torch.zeros_like(self._weights)
        self._steps = torch.zeros(())

    def step(self, gradient: Tensor, learning_rate: float) -> None:
        self._steps += 1
        filled, filled_square = (1 - beta ** self._steps.item() for beta in BETAS)
        self._mean.lerp_(gradient, 1 - BETAS[0])
        self._mean_square.lerp_(gradient.square(), 1 - BETAS[1])
        deviation = (self._mean_square / filled_square).sqrt_().add_(EPSILON)
        self._weights.addcdiv_(self._mean, deviation, value=-learning_rate / filled)

    def state(self) -> dict[str, Tensor]:
        """Live views, under the names that `torch.optim.Adam` gives them, after each parameter's index."""
        state, sizes = {}, [parameter.numel() for parameter in self.parameters]
        for name, vector in (("exp_avg", self._mean), ("exp_avg_sq", self._mean_square)):
            for index, part in enumerate(vector.split(sizes)):
                state[f"{index}.{name}"] = part.view_as(self.parameters[index])
                state[f"{index}.step"] = self._steps
        return state

    def restore(self, state: Mapping[str, Tensor]) -> None:
        """A checkpoint from before the first step may hold no state."""
        for name, own in self.state().items():
            own.copy_(state.get(name, own))
