# Each program in cxx/ and right/ prints its .stdout. Each in refused/ stops with the error that it names.
find_path(GPUPP_EIGEN_DIR Eigen/Dense PATH_SUFFIXES eigen3)
find_path(GPUPP_ODEINT_DIR boost/numeric/odeint.hpp)

file(GLOB sources CONFIGURE_DEPENDS cxx/*.cpp right/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  cmake_path(REPLACE_EXTENSION source stdout OUTPUT_VARIABLE expected)
  set(flags)
  if((name MATCHES "^eigen" AND NOT GPUPP_EIGEN_DIR) OR (name MATCHES "^odeint" AND NOT GPUPP_ODEINT_DIR))
    gpupp_test(cases.${name} sh -c "echo 'Its library is not installed' && exit 77")
    continue()
  elseif(name MATCHES "^eigen")
    set(flags -isystem "${GPUPP_EIGEN_DIR}")
  endif()
  gpupp_program_test(cases.${name} SOURCES "${source}" EXPECT "${expected}" ON host opencl-on
    TRANSLATE ${flags} COMPILE ${flags})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS refused/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  gpupp_test(cases.refused.${name} bash "${CMAKE_CURRENT_SOURCE_DIR}/refused.sh" "${source}")
endforeach()
