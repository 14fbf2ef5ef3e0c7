"""What PPO is rewarded with: the game's reward, a bonus, or both."""

import numpy as np

from curious_agent.curiosity.bonus import Bonus
from curious_agent.curiosity.play import Rollout
from curious_agent.goals.arrays import Composite, Floats, Memory, Stateful
from curious_agent.neural.normaliser import Normaliser

CLIP = 10


class Rewards(Composite):
    """Each is scaled so that its discounted sum has a deviation of about 1, and then weighted."""

    def __init__(
        self, bonus: Bonus | None, weights: tuple[float, float], discount: float, worlds: int
    ) -> None:
        """`weights` are the bonus's and the game's."""
        self._bonus, (self._bonus_weight, self._game_weight) = bonus, weights
        self._discount, self._sums = discount, Memory(game=np.zeros(worlds))
        self._usual = Normaliser(1, min_deviation=1e-8)

    def __call__(self, rollout: Rollout) -> Floats:
        """(T, W)."""
        rewards = np.zeros(rollout.ended.shape)
        if self._game_weight:
            rewards += self._game_weight * self._scaled_game(rollout)
        if self._bonus:
            bonus = self._bonus(rollout.before, rollout.actions, rollout.after).clip(-CLIP, CLIP)
            rewards += self._bonus_weight * np.sqrt(1 - self._discount**2) * bonus
        return rewards

    def _scaled_game(self, rollout: Rollout) -> Floats:
        sums = np.empty(rollout.ended.shape)
        for step, (rewards, ended) in enumerate(
            zip(rollout.game_rewards, rollout.ended, strict=True)
        ):
            sums[step] = self._discount * self._sums["game"] + rewards
            self._sums["game"] = sums[step] * ~ended
        self._usual.update(sums[..., None])
        return np.clip(rollout.game_rewards / self._usual.scales()["deviation"], -CLIP, CLIP)

    @property
    def parts(self) -> dict[str, Stateful]:
        bonus: dict[str, Stateful] = {"bonus": self._bonus} if self._bonus else {}
        return {"sums": self._sums, "usual": self._usual, **bonus}
