"""Rewards for curiosity, on pixels or vectors, and the PPO that learns from them."""
