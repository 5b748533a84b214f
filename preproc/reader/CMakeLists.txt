# LLVM's own CMake package demands development packages that the reader does not use, so ask llvm-config.
find_program(GPUPP_LLVM_CONFIG llvm-config-19 REQUIRED)
execute_process(COMMAND "${GPUPP_LLVM_CONFIG}" --prefix
  OUTPUT_VARIABLE llvm OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_library(GPUPP_CLANG_LIBRARY clang-cpp PATHS "${llvm}/lib" NO_DEFAULT_PATH REQUIRED)
find_library(GPUPP_LLVM_LIBRARY LLVM PATHS "${llvm}/lib" NO_DEFAULT_PATH REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gpupp-reader ${sources})
target_include_directories(gpupp-reader SYSTEM PRIVATE "${llvm}/include")
# NDEBUG, as the libraries were built. The time is spent in them, and their headers are slow to optimise.
target_compile_definitions(gpupp-reader PRIVATE NDEBUG GPUPP_CLANG_RESOURCES="${llvm}/lib/clang/19")
target_compile_options(gpupp-reader PRIVATE -O0 -fno-rtti)
# These walk every instruction.
if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O0")
  set_source_files_properties(allocations.cpp code_facts.cpp idioms.cpp simplify.cpp PROPERTIES
    COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()
target_precompile_headers(gpupp-reader PRIVATE <clang/AST/ASTContext.h> <clang/AST/ExprCXX.h>
  <clang/Basic/SourceManager.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)
target_link_libraries(gpupp-reader PRIVATE "${GPUPP_CLANG_LIBRARY}" "${GPUPP_LLVM_LIBRARY}")
set_target_properties(gpupp-reader PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/libexec/gpupp>" INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(gpupp gpupp-reader)
