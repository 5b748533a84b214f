#include <cstring>

#include "fill.h"
#include "offset.h"

int left() {
  int values[10];
  fill(values, 10);
  char word[] = "a";  // strlen comes from the installed library.
  gpu for (int i = 0; i < 10; i++) {
    values[i] += OFFSET * static_cast<int>(std::strlen(word));
  }
  return values[9];
}
