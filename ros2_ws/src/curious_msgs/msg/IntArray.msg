# A row-major array.
uint32[] shape
int32[] data
