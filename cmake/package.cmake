# `cpack --config build/CPackConfig.cmake` makes a .deb for the distribution that it runs on.

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_CONTACT "The gpupp project" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
One line above a serial C++ loop makes it run through OpenCL, with iterations
that behave alike placed side by side, or on host threads.")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd")
# The runtime is a static library, so dpkg-shlibdeps cannot see what linking it takes.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, ocl-icd-opencl-dev | opencl-dev")

if(GPUPP_BUILD_TRANSLATOR)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", swi-prolog-core-packages")
  # The reader also needs Clang's own headers, such as <stddef.h>.
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-common-19-dev")
  # dpkg-shlibdeps may find LLVM through a link of its development package, and then names nothing.
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libllvm19")
  # Precompiled rules load only in a Prolog with the same ABI, which Debian names in a virtual package.
  execute_process(COMMAND dpkg-query --show "--showformat=\${Provides}" swi-prolog-core
    OUTPUT_VARIABLE provided ERROR_QUIET)
  if(provided MATCHES "swi-prolog-abi-[0-9][-0-9a-f]+")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${CMAKE_MATCH_0}")
  endif()
else()
  set(CPACK_PACKAGE_NAME gpupp-runtime)
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS gpupp)
endif()

include(CPack)
