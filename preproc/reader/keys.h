// How a running program tells the instances of a probe apart. include/gpupp/instance.h is the other half.
#pragma once

#include "probes.h"

namespace gpupp::reader {

struct Key {
  Term type = "none";  ///< C++ text, valid at the probe
  Term name = "none";  ///< the mangled name of that type in this instance
};

Key key_of(const Unit& unit, const Instance& instance);

}  // namespace gpupp::reader
