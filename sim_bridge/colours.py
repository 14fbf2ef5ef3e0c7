"""The same in rviz2, in the browser and in videos."""

Colour = tuple[float, float, float, float]
TABLE, DISTRACTOR = (0.78, 0.7, 0.58, 1.0), (0.5, 0.5, 0.5, 1.0)
OBJECTS = ((0.85, 0.3, 0.25, 1.0), (0.2, 0.45, 0.8, 1.0), (0.55, 0.35, 0.7, 1.0))
GOAL, SUB_GOAL = (0.1, 0.75, 0.3, 0.4), (1.0, 0.7, 0.1, 0.4)
