"""How to reach a goal: the policy, replay, and the algorithms that train it.

Acting needs NumPy alone. Only training imports torch.
"""
