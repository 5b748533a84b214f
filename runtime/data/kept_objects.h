// While a gpupp::resident keeps a whole object, each loop's packing is kept from one call to the next.
#ifndef GPUPP_RUNTIME_DATA_KEPT_OBJECTS_H
#define GPUPP_RUNTIME_DATA_KEPT_OBJECTS_H

#include <memory>

#include "gpupp/loop_error.h"

namespace gpupp::detail {

struct KeptPacking {
  virtual ~KeptPacking() = default;
};

bool are_objects_kept();

/// That of the loop's last call, or null. Another thread that runs the loop meanwhile finds none.
std::unique_ptr<KeptPacking> take_packing(Site site);

/// Destroys it if no object is kept any more.
void keep_packing(Site site, std::unique_ptr<KeptPacking> packing);

}  // namespace gpupp::detail

#endif
