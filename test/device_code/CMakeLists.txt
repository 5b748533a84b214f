file(GLOB unit_tests CONFIGURE_DEPENDS *.plt)
gpupp_test(device_code.rules $<TARGET_FILE:gpupp> --test-rules ${unit_tests})

# Each program runs its loop on host threads and on the device, and compares the two.
gpupp_program_test(device_code.plain_c SOURCES plain_c.cpp ON opencl-on COMPILE -DFROM_COMPILER=0.5)
gpupp_program_test(device_code.modern_cpp SOURCES modern_cpp.cpp ON opencl-on)
gpupp_program_test(device_code.surroundings SOURCES surroundings.cpp ON opencl-on)
if(GPUPP_RANDOM123_DIR)
  gpupp_program_test(device_code.library SOURCES library.cpp ON opencl-on)
endif()

gpupp_error_test(device_code.disagreements SOURCE disagreements.cpp COMPILER
  COMPILE -DSTEPS=20 -DCOUNTER=long -DHALVED -DSINGLE -DBARE_SUM=2+3 -DROUNDED -DWIDE -DLEVEL=2
  EXPECT "the same -DSTEPS=" "the same -DCOUNTER=" "the same -DSCALE=" "the same -D for SINGLE"
         "here 'second' is not the common" "here 'real' is not the common" "Packed has another layout"
         "put the macro BARE_SUM in parentheses" "nor a macro" "holds a pointer" "disagreements.cpp:44:"
         "defines the macro one" "the same -D for LEVEL" "the same -D for WIDE" "computes with Thing")
gpupp_error_test(device_code.not_a_macro SOURCE not_a_macro.cpp
  EXPECT "not_a_macro.cpp:8:12: error: 'HIGH' is neither a parameter")
gpupp_error_test(device_code.outside_overload SOURCE outside_overload.cpp
  EXPECT "outside_overload.cpp:12:13: error: this call may mean" "outside_overload.cpp:6:12: note")
