"""What to practise: learning progress, the selector, plans and sub-goals."""
