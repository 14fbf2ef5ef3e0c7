"""Small networks and input scaling, for control and motivation alike."""
