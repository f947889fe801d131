// The second test is meant to catch an overflow, but depends on one.

int reserve(int Used, int Wanted) {
  if (Wanted < 0)
    return -1;
  if (Used + Wanted < Used)
    return -1;
  return Used + Wanted;
}
