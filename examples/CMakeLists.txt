# Each example checks its own answer. They run small here; bench/programs/ runs them at full size.
function(gpupp_example name)
  gpupp_program_test(example.${name} SOURCES ${name}.cpp COMPILE -Wall -Wextra -Werror ${ARGN})
endfunction()

gpupp_example(cells ARGS 2000)
gpupp_example(chemistry -O1 ARGS 14 12)
gpupp_example(salesman ARGS 8)
gpupp_example(genetic ARGS 3000 6)
gpupp_example(wave ARGS 13 21)
gpupp_example(histogram ARGS 20000)
gpupp_example(path_tracer ARGS 48 3 ON host opencl-on)
gpupp_example(photons ARGS 100000)

find_package(Eigen3 QUIET NO_MODULE)
if(TARGET Eigen3::Eigen)
  get_target_property(eigen_folder Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
  gpupp_example(pca -isystem ${eigen_folder} TRANSLATE -isystem ${eigen_folder} ARGS 5000 6)
else()
  message(STATUS "Eigen was not found: the example pca is not tested")
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND AND MPIEXEC_EXECUTABLE)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND "-isystem;" OUTPUT_VARIABLE mpi_folders)
  list(TRANSFORM MPI_CXX_COMPILE_DEFINITIONS PREPEND -D OUTPUT_VARIABLE mpi_definitions)
  gpupp_example(chemistry_mpi -O1 ${mpi_folders} ${mpi_definitions} TRANSLATE ${mpi_folders} ${mpi_definitions}
    LINK ${MPI_CXX_LIBRARIES} ARGS 11 6 ON host)
  # Open MPI refuses root, as in a container, and more ranks than cores, unless it is told otherwise.
  set(permissive OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
  foreach(ranks IN ITEMS 2 4)
    foreach(device IN ITEMS host opencl)
      set(test example.chemistry_mpi.${ranks}-ranks-${device})
      gpupp_test(${test} env ${permissive} GPUPP_DEVICE=${device} "${MPIEXEC_EXECUTABLE}"
        ${MPIEXEC_NUMPROC_FLAG} ${ranks} "${GPUPP_TEST_PROGRAMS}/example.chemistry_mpi/program" 11 6)
      set_tests_properties(${test} PROPERTIES FIXTURES_REQUIRED example.chemistry_mpi)
    endforeach()
  endforeach()
else()
  message(STATUS "MPI was not found: the example chemistry_mpi is not tested")
endif()

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/extension/CMakeLists.txt")
  add_subdirectory(extension)
endif()
