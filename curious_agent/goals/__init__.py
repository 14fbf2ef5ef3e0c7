"""What scenes, agents and robots all agree on: modules, rewards and the observation. NumPy only."""
