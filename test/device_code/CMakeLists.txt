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
