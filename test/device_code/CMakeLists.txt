# Each program runs its loop on host threads and on the device, and compares the two.
gpupp_program_test(device_code.plain_c SOURCES plain_c.cpp ON opencl-on
  TRANSLATE -DFROM_COMPILER=0.5 COMPILE -DFROM_COMPILER=0.5)
gpupp_program_test(device_code.modern_cpp SOURCES modern_cpp.cpp ON opencl-on opencl-refill)
gpupp_program_test(device_code.surroundings SOURCES surroundings.cpp ON opencl-on)
gpupp_program_test(device_code.machine SOURCES machine.cpp ON opencl-on)
gpupp_program_test(device_code.rounding SOURCES rounding.cpp ON opencl-off TRANSLATE -std=c++20 COMPILE -std=c++20)
if(GPUPP_RANDOM123_DIR)
  gpupp_program_test(device_code.library SOURCES library.cpp ON opencl-on opencl-refill)
endif()

gpupp_error_test(device_code.disagreements SOURCE disagreements.cpp COMPILER TRANSLATE -DLEVEL=1
  COMPILE -DSTEPS=20 -DCOUNTER=long -DHALVED -DSINGLE -DWIDE -DLEVEL=2 -DNDEBUG -fshort-enums
  EXPECT "the same -DSTEPS" "the same -DCOUNTER" "the same -DHALVED" "the same -DSINGLE" "the same -DLEVEL"
         "the same -DNDEBUG" "took another branch around this gpu loop" "disagree on the layout of 'painted'")
gpupp_program_test(device_code.host_macro SOURCES host_macro.cpp ON host COMPILE -DVERBOSE)
