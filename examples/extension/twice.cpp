#include "string_switch.h"

int sign(const char* word) {
  string_switch (word) {
    case "up": return 1;
    case "up": return -1;
  }
  return 0;
}
