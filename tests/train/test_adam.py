import copy

import torch

from eights.train.adam import BETAS, EPSILON, Adam


def test_it_steps_as_torchs_does_and_keeps_the_same_state():
    torch.manual_seed(0)
    ours = torch.nn.Linear(3, 2)
    theirs = copy.deepcopy(ours)
    adam, reference = Adam(ours.parameters()), torch.optim.Adam(theirs.parameters(), 0.01, BETAS, EPSILON)
    for gradient in torch.randn(5, 8):
        adam.step(gradient, 0.01)
        theirs.weight.grad, theirs.bias.grad = gradient[:6].view(2, 3), gradient[6:]
        reference.step()

    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())
    expected = {
        f"{index}.{name}": tensor
        for index, state in reference.state_dict()["state"].items()
        for name, tensor in state.items()
    }
    torch.testing.assert_close(adam.state(), expected)
