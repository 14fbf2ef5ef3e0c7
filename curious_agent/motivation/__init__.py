"""What to practise: learning progress, surprise, the task graph and sub-goals."""
