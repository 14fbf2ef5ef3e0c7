"""Small networks and input scaling, for control, motivation and curiosity alike."""
