file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gpupp_lowering STATIC ${sources})
target_link_libraries(gpupp_lowering PUBLIC gpupp_engine gpupp_runtime)
