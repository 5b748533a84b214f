// gpupp is not told of this file when it translates in_turns.cpp.
int* known;

bool blinks(int step) {
  known[9] = step == 70 ? 7 : 0;
  return step < 99;
}

bool is_set(int place) { return known[place] != 0; }
