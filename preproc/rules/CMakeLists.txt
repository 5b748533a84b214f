# gpupp's own rules, compiled together with the engine's Prolog into share/gpupp/prolog/rules.state. The
# copies in share/gpupp/rules are what #use_rules finds, and what a dependency file names.

file(GLOB_RECURSE rule_names CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.pl)
set(copies)
foreach(name IN LISTS rule_names)
  add_custom_command(OUTPUT "${GPUPP_DATA_DIR}/rules/${name}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/${name}" "${GPUPP_DATA_DIR}/rules/${name}"
    DEPENDS "${name}"
    COMMENT ""
    VERBATIM)
  list(APPEND copies "${GPUPP_DATA_DIR}/rules/${name}")
endforeach()

gpupp_saved_state(rules RULES "${CMAKE_CURRENT_SOURCE_DIR}" DEPENDS ${copies})
add_custom_target(gpupp_rules ALL DEPENDS "${GPUPP_DATA_DIR}/prolog/rules.state")
