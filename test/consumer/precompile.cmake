# For CMAKE_PROJECT_gpupp_INCLUDE. Unoptimised, a source spends 40% of its time on the standard headers.
function(precompile_standard_headers)
  foreach(target IN ITEMS gpupp_runtime gpupp_engine gpupp_lowering)
    if(TARGET ${target})
      target_precompile_headers(${target} PRIVATE
        <algorithm> <functional> <map> <memory> <mutex> <optional> <set> <string> <vector>)
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL precompile_standard_headers)
