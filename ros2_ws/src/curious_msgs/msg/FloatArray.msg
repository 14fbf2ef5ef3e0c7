# A row-major array. Shapes in the other messages use these letters: W worlds, T steps of an
# episode, D observation size, A action size, N modules, K goal size, L stages of the longest plan.
uint32[] shape
float32[] data
