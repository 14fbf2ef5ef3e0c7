"""The papers' comparisons of agents."""
