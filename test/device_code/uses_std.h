// What old projects include first. It decides what a plain `abs` means in every later file.
#pragma once

#include <cmath>

using namespace std;  // NOLINT(*-using-namespace, *-global-names-in-headers): that is the test.
