import numpy as np
import pytest
import torch
from scipy.stats import multivariate_normal
from torch import nn

from curious_agent.curiosity.cvae import Cvae, LearnedPriorCvae

BY_CONDITION, BY_LATENT, NOISE = np.array([[1.0], [-2.0]]), np.array([[0.8], [0.6]]), 0.5
CONDITIONS, TARGETS = np.array([[0.0], [1], [-0.5]]), np.array([[0.0, 0], [2, -1], [1, 0.3]])


def linear(weight, bias):
    layer = nn.Linear(*np.shape(weight)[::-1])
    layer.weight.data, layer.bias.data = tensor(weight), tensor(bias)
    return layer


def tensor(values):
    return torch.tensor(np.array(values), dtype=torch.float32)


def linear_gaussian(shift=0.0, widening=1.0):
    """target = A condition + B z + noise. Without a shift or a widening, the posterior is exact."""
    variance = 1 / (1 + (BY_LATENT.T @ BY_LATENT).item() / NOISE**2)
    gain = variance * BY_LATENT.T / NOISE**2
    spread = np.log(np.expm1(widening * variance**0.5))
    cvae = Cvae(1, 2, 1, 1)
    cvae.encoder = linear([np.hstack([-gain @ BY_CONDITION, gain])[0], [0, 0, 0]], [shift, spread])
    cvae.decoder = linear(np.hstack([BY_CONDITION, BY_LATENT]), [0, 0])
    return cvae.requires_grad_(False)


def estimate(cvae, samples, seed=0):
    rng = np.random.default_rng(seed)
    return cvae.surprise(tensor(CONDITIONS), tensor(TARGETS), NOISE, samples, rng).numpy()


KNOWN = -multivariate_normal(cov=BY_LATENT @ BY_LATENT.T + NOISE**2 * np.eye(2)).logpdf(
    TARGETS - CONDITIONS @ BY_CONDITION.T
)


@pytest.mark.parametrize("samples", [1, 2, 17, 100])
def test_with_the_exact_posterior_any_number_of_samples_gives_the_known_likelihood(samples):
    assert estimate(linear_gaussian(), samples) == pytest.approx(KNOWN, abs=1e-4)


def test_with_a_wrong_one_the_estimate_comes_down_to_it():
    cvae = linear_gaussian(shift=0.4, widening=1.5)
    excess = [np.mean([estimate(cvae, k, s) - KNOWN for s in range(600)]) for k in (1, 8)]
    divergence = (1.5**2 + 0.4**2 / 0.2 - 1) / 2 - np.log(1.5)  # From the exact posterior.
    assert excess[0] == pytest.approx(divergence, abs=0.1) and 0 < excess[1] < excess[0] / 4
    assert estimate(cvae, 10_000) == pytest.approx(KNOWN, abs=0.03)


def test_the_losses_by_hand():
    cvae = Cvae(1, 2, 2, 1)
    cvae.encoder = linear(np.zeros((4, 3)), [1, 0, np.log(np.e - 1), np.log(np.e**2 - 1)])
    cvae.decoder = linear(np.zeros((2, 3)), [1, 2])
    error, divergence = cvae.losses(tensor([[0]]), tensor([[0, 0]]), np.random.default_rng(0))
    assert error.item() == pytest.approx((1 + 4) / 4)
    assert divergence.item() == pytest.approx((0.5 + (4 - 1 - np.log(4)) / 2) / 2, abs=1e-5)


def test_the_divergence_from_a_learned_prior_by_hand():
    cvae, one = LearnedPriorCvae(1, 1, 1, 1), np.log(np.e - 1)
    cvae.encoder, cvae.predictor = linear([[0, 1], [0, 0]], [0, one]), linear([[2], [0]], [0, one])
    divergence = cvae.divergence(tensor([[1], [1]]), tensor([[2], [5]]))
    assert divergence.tolist() == pytest.approx([0, 3**2 / 2], abs=1e-4)
