# Links SWI-Prolog, and compiles the Prolog files of this folder into share/gpupp/prolog/engine.state.

# Given a version, SWI-Prolog's package would refuse every later major one.
find_package(SWIPL REQUIRED)
if(SWIPL_VERSION VERSION_LESS 9)
  message(FATAL_ERROR "gpupp needs SWI-Prolog 9 or later, but ${SWIPL_DIR} has ${SWIPL_VERSION}")
endif()
find_package(Threads REQUIRED)

get_target_property(swipl_include swipl::libswipl INTERFACE_INCLUDE_DIRECTORIES)
cmake_path(GET swipl_include PARENT_PATH swipl_home)
set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/interpreter.cpp" PROPERTIES
  COMPILE_DEFINITIONS "GPUPP_SWIPL_HOME=\"${swipl_home}\"")
target_link_libraries(gpupp_engine PRIVATE swipl::libswipl Threads::Threads ${CMAKE_DL_LIBS})

set(GPUPP_SWIPL "${SWIPL_EXECUTABLE}" CACHE INTERNAL "The SWI-Prolog that gpupp is linked with")

# gpupp_saved_state(NAME [RULES folder] [DEPENDS file...]): the rule for share/gpupp/prolog/NAME.state.
function(gpupp_saved_state name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "RULES" "DEPENDS")
  file(GLOB engine_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/*.pl")
  set(state "${GPUPP_DATA_DIR}/prolog/${name}.state")
  add_custom_command(OUTPUT "${state}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${GPUPP_DATA_DIR}/prolog"
    COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C.UTF-8
      "${GPUPP_SWIPL}" -O -q -f none -F none --no-packs --no-threads --no-signals --no-tty
      -g save_state -t halt "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/save_state.pl" -- "${state}" ${ARG_RULES}
    DEPENDS ${engine_files} ${ARG_DEPENDS} "${GPUPP_SWIPL}"
    COMMENT "Compiling Prolog into ${name}.state"
    VERBATIM)
endfunction()

gpupp_saved_state(engine)
add_custom_target(gpupp_engine_state ALL DEPENDS "${GPUPP_DATA_DIR}/prolog/engine.state")
add_dependencies(gpupp_engine gpupp_engine_state)
