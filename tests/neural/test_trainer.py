import pytest
import torch

from marshal_core.neural.trainer import Objective, Trainer, best_device, seeded


def test_training_stops_early_and_keeps_its_best_weights():
    network, seen = seeded(lambda: torch.nn.Linear(1, 1), 0), []

    def error():
        seen.append(network.bias.item())
        return abs(len(seen) - 2)

    list(Trainer(network, [Objective(80, lambda _: network.bias.sum(), error)]).steps())
    assert len(set(seen)) == 5
    assert network.bias.item() == seen[1]


def test_a_gpu_that_torch_cannot_run_on_is_passed_over(monkeypatch):
    def refuse(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", refuse)
    monkeypatch.setenv("MARSHAL_GPU", "1")
    assert best_device().type == "cpu"


def test_a_gpu_is_not_even_tried_unless_it_is_asked_for(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: pytest.fail("It looked for a GPU."))
    assert best_device().type == "cpu"
