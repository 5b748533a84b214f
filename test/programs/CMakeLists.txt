# Programs as people have them: OpenMP loops, exceptions, generators and several files.
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(strict -std=c++17 -Wall -Wextra -Werror)

foreach(name IN ITEMS at_throws exception omp_atomic omp_line_left_above openmp_loop red_complex)
  gpupp_program_test(programs.${name} SOURCES cases/${name}.cpp EXPECT cases/${name}.stdout ON host opencl-off)
endforeach()
gpupp_program_test(programs.c_library SOURCES cases/c_library.cpp EXPECT cases/c_library.stdout ON host opencl-off
  TRANSLATE --with "${here}/cases/c_library_lookup.c" LINK -x c "${here}/cases/c_library_lookup.c")

gpupp_program_test(programs.openmp SOURCES openmp.cpp ON host opencl-off COMPILE ${strict})
gpupp_program_test(programs.exceptions SOURCES exceptions.cpp COMPILE ${strict} -O2)
gpupp_program_test(programs.engines SOURCES engines.cpp ON host opencl-off COMPILE ${strict})
gpupp_program_test(programs.other_file SOURCES other_file.cpp other_file_weights.cpp other_file_scaled.c
  ON host opencl-off COMPILE ${strict}
  TRANSLATE --with "${here}/other_file_weights.cpp" --with "${here}/other_file_scaled.c")

gpupp_program_test(programs.in_turns SOURCES in_turns.cpp in_turns_steps.cpp ON host opencl-off
  COMPILE ${strict} -O2)

set(elsewhere "${here}/openmp_elsewhere.c")
foreach(flag IN ITEMS openmp no-openmp)
  gpupp_program_test(programs.elsewhere_${flag} SOURCES openmp_elsewhere.cpp ON opencl-off
    TRANSLATE --with-flags=-f${flag} --with "${elsewhere}" LINK -f${flag} -x c "${elsewhere}" -lgomp)
endforeach()
gpupp_program_test(programs.elsewhere_either SOURCES openmp_elsewhere.cpp ON opencl-off
  TRANSLATE -DONLY_ORDINARY --with "${elsewhere}" COMPILE -DONLY_ORDINARY LINK -fno-openmp -x c "${elsewhere}" -lgomp)
set(doubt "error: what this code does with")
gpupp_error_test(programs.elsewhere_unknown SOURCE openmp_elsewhere.cpp TRANSLATE --with "${elsewhere}" EXPECT
  "elsewhere.c:31:1: ${doubt} 't'" "elsewhere.c:41:1: ${doubt} 'i'" "elsewhere.c:49:1: ${doubt} 't'"
  "elsewhere.c:62:18: ${doubt} '_OPENMP'" "elsewhere.c:66:5: ${doubt} '_OPENMP'" "elsewhere.c:73:5: ${doubt} '_OPENMP'"
  "'--with-flags=-fno-openmp'")

set(shared "error: all iterations draw from this one generator")
gpupp_error_test(programs.refusals SOURCE refusals.cpp TRANSLATE --with "${here}/other_file_weights.cpp" EXPECT
  "refusals.cpp:22:44: ${shared}" "refusals.cpp:14:23: ${shared}" "refusals.cpp:25:44: ${shared}"
  "'gpupp::random_engine random(seed, i)"
  "the loop cannot reach 'hidden_count', a 'static' variable of another file"
  "the threadprivate 'ticket' may carry a value" "the firstprivate 'previous' may carry a value"
  "'#pragma omp barrier' cannot stand in a gpu loop" "a device cannot run a 'catch'"
  "an OpenMP loop that a gpu loop reaches cannot have the clause 'firstprivate'" "a device has no OpenMP locks"
  "a gpu loop cannot use a thread's copy of 'own'" "a device cannot add to a list" "a device cannot read a clock"
  "for a result of varying length" "moves 'place' once by its 'linear' step" "its own 'ends'"
  "cannot read the 'collapse'" "its own 'work'")
gpupp_error_test(programs.refused_lines SOURCE refused_lines.cpp EXPECT
  "refused_lines.cpp:5:1: error: only 'omp parallel for', 'omp for' or 'omp simd' can stand on a gpu loop"
  "refused_lines.cpp:7:26: error: a gpu loop cannot have the OpenMP clause 'ordered'"
  "refused_lines.cpp:11:1: error: gpupp cannot take this OpenMP line out of its conditional")

gpupp_test(programs.reused gpupp "${here}/reused.cpp" -o "${CMAKE_CURRENT_BINARY_DIR}/reused.out.cpp")
set_tests_properties(programs.reused PROPERTIES PASS_REGULAR_EXPRESSION
  "same elements of 'work'.*same elements of 'stack'.*iterations may meet in 'out'")
