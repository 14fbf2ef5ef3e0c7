"""How to reach a goal: the M-UVFA policy, and DDPG with hindsight replay to train it.

Acting needs NumPy alone. Only training imports torch.
"""
