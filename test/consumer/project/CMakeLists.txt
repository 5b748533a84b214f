# A user's project. It finds an installed gpupp, or fetches the one at GPUPP_URL.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

if(GPUPP_URL)
  include(FetchContent)
  FetchContent_Declare(gpupp GIT_REPOSITORY "${GPUPP_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(gpupp)
else()
  find_package(gpupp REQUIRED)
endif()

set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Werror)
set(FACTOR 3 CACHE STRING "Reaches the loops as a definition")

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE include)
target_compile_definitions(settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:FACTOR=${FACTOR}>)

add_library(loops SHARED left/loop.cpp)
gpupp_translate(loops)
target_sources(loops PRIVATE $<$<PLATFORM_ID:Linux>:right/loop.cpp>)
set_source_files_properties(right/loop.cpp PROPERTIES COMPILE_DEFINITIONS "LIMIT=(2 * HALF)")
target_compile_options(loops PRIVATE "SHELL:-D HALF=4")
target_link_libraries(loops PUBLIC settings)

add_subdirectory(tools)
target_link_libraries(consumer loops)
gpupp_translate(consumer OPTIONS "-I${PROJECT_SOURCE_DIR}/rules")
