#include <cstdio>

#include "string_switch.h"

double metres(const char* unit) {
  string_switch(unit) {
    case "m":
    case "metre":
      return 1;
    case "km":
      return 1e3;
    case "au":
      return 149'597'870'700;
    default:
      return 0;
  }
}

int main() {
  for (const char* unit : {"metre", "km", "au", "cubit"}) std::printf("%s: %g\n", unit, metres(unit));
}
