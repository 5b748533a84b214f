#include "shared_loop.h"

int squares_elsewhere(std::vector<int>& values) { return shared::Powers<int, 2>(1).apply(values); }
