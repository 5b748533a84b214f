file(GLOB sources CONFIGURE_DEPENDS generator/*.cpp)
add_executable(gpupp_random_programs ${sources})
target_compile_options(gpupp_random_programs PRIVATE -O0)
