find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET GLOBAL libpcre2-8)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(gpupp_engine STATIC ${sources})
target_include_directories(gpupp_engine PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(gpupp_engine PUBLIC PkgConfig::PCRE2)

include(${CMAKE_CURRENT_SOURCE_DIR}/prolog/prolog.cmake OPTIONAL)
