gpupp_unit_test(engine.source SOURCES source_test.cpp LIBRARIES gpupp_engine)

foreach(script IN ITEMS branches command_line diagnostics headers limits lines output reading saved_files)
  gpupp_test(engine.${script} bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh")
endforeach()

find_path(GPUPP_GOOGLETEST_SOURCES googletest/samples/sample1.cc PATHS /usr/src/googletest)
find_path(GPUPP_EIGEN_HEADERS Eigen/Core PATH_SUFFIXES eigen3)
find_path(GPUPP_LIBSTDCXX_HEADERS bits/stl_vector.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
set(plain bash "${CMAKE_CURRENT_SOURCE_DIR}/plain_cxx.sh")
gpupp_test(engine.plain.googletest ${plain} "${GPUPP_GOOGLETEST_SOURCES}" googletest googletest/include googlemock/include)
gpupp_test(engine.plain.eigen ${plain} "${GPUPP_EIGEN_HEADERS}")
gpupp_test(engine.plain.libstdcxx ${plain} "${GPUPP_LIBSTDCXX_HEADERS}")
gpupp_test(engine.googletest_samples bash "${CMAKE_CURRENT_SOURCE_DIR}/googletest_samples.sh"
  "${GPUPP_GOOGLETEST_SOURCES}" $<TARGET_FILE:GTest::gtest_main> $<TARGET_FILE:GTest::gtest>)
