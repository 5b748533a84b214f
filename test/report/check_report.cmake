# Runs PROGRAM, the translation of uneven.cpp, and reads its report with a JSON parser that is not ours.

function(run report)
  file(REMOVE ${report})
  execute_process(COMMAND ${CMAKE_COMMAND} -E env GPUPP_REPORT=${report} ${ARGN} "${PROGRAM}"
    COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${report} text)
  set(text "${text}" PARENT_SCOPE)
endfunction()

function(expect comparison expected)
  string(JSON value GET "${text}" loops 0 ${ARGN})
  if(NOT value ${comparison} "${expected}")
    message(FATAL_ERROR "${ARGN} is '${value}', expected ${comparison} '${expected}' in\n${text}")
  endif()
endfunction()

run(host.json GPUPP_DEVICE=host)
expect(MATCHES "uneven.cpp$" file)
expect(EQUAL 10 line)
expect(EQUAL 6 calls)
expect(EQUAL 24576 iterations)
expect(EQUAL 0 bytes_out)
expect(GREATER 0 phases host)

run(device.json GPUPP_DEVICE=opencl GPUPP_BALANCE=on)
expect(EQUAL 98304 arrays 0 bytes_out)
expect(GREATER 0 phases kernel)
expect(LESS 0.2 balancing lane_use_before)
expect(GREATER 0.9 balancing lane_use_after)
expect(GREATER 0.9 balancing prediction_accuracy)
expect(EQUAL 14 divergent_lines 0 line)
expect(MATCHES "count >= '\\\\0'" divergent_lines 0 text)

run(device.html GPUPP_DEVICE=opencl GPUPP_BALANCE=on)
if(NOT text MATCHES "Balanced order.*left &#62; 0 &#38;&#38; count.*</html>")
  message(FATAL_ERROR "The page lacks the lane picture or the divergent line")
endif()
