# gpupp_translate(TARGET [SOURCES file...] [OPTIONS flag...])
#
# Passes TARGET's C++ sources (or only those in SOURCES) through gpupp, with the target's compiler, standard,
# include folders and definitions, and links the runtime. OPTIONS go to gpupp. It takes effect at the end of the
# calling CMakeLists.txt, so it may stand before the target has all its sources.

cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

function(gpupp_translate target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;OPTIONS")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gpupp_translate: expected SOURCES or OPTIONS before '${ARG_UNPARSED_ARGUMENTS}'")
  elseif(NOT TARGET ${target})
    message(FATAL_ERROR "gpupp_translate: '${target}' is no target; call add_executable or add_library first")
  elseif(NOT TARGET gpupp::gpupp)
    message(FATAL_ERROR "gpupp_translate: this gpupp has only the runtime (GPUPP_BUILD_TRANSLATOR=OFF). "
      "Translate elsewhere, and link gpupp::runtime.")
  endif()

  foreach(source IN LISTS ARG_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    set_property(TARGET ${target} APPEND PROPERTY GPUPP_SOURCES "${source}")
  endforeach()
  set_property(TARGET ${target} APPEND PROPERTY GPUPP_OPTIONS ${ARG_OPTIONS})

  get_property(is_scheduled TARGET ${target} PROPERTY GPUPP_SCHEDULED)
  if(NOT is_scheduled)
    set_property(TARGET ${target} PROPERTY GPUPP_SCHEDULED TRUE)
    # Not target_link_libraries, whose plain and keyword forms exclude each other on one target.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES gpupp::runtime)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "STATIC|OBJECT")
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:gpupp::runtime>")
    endif()
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _gpupp_replace_sources [[${target}]])")
  endif()
endfunction()

# Generator expressions for the -std= that CMake derives from CXX_STANDARD and the features. The last counts.
function(_gpupp_standard_flags target out_flags)
  get_target_property(chosen ${target} CXX_STANDARD)
  get_property(has_extensions TARGET ${target} PROPERTY CXX_EXTENSIONS)
  set(kind EXTENSION)
  if(NOT "${has_extensions}" STREQUAL "" AND NOT has_extensions)
    set(kind STANDARD)
  endif()
  set(least "${CMAKE_CXX_STANDARD_DEFAULT}")
  set(flags)
  if(chosen)
    set(least ${chosen})
  endif()
  if(chosen OR kind STREQUAL STANDARD)
    set(flags ${CMAKE_CXX${least}_${kind}_COMPILE_OPTION})
  endif()
  foreach(year IN ITEMS 17 20 23 26)
    if(year GREATER least OR least EQUAL 98)
      set(is_needed "$<IN_LIST:cxx_std_${year},$<TARGET_PROPERTY:${target},COMPILE_FEATURES>>")
      list(APPEND flags "$<${is_needed}:${CMAKE_CXX${year}_${kind}_COMPILE_OPTION}>")
    endif()
  endforeach()
  set(${out_flags} "${flags}" PARENT_SCOPE)
endfunction()

# Writes the flags that the compiler gets for `source`, one to a line. It takes a file because a custom
# command cannot evaluate $<COMPILE_LANGUAGE>; CMake touches the file only when a flag changes.
function(_gpupp_write_flags target source configuration file)
  foreach(property IN ITEMS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FLAGS)
    get_property(own_${property} SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${property})
  endforeach()
  get_target_property(type ${target} TYPE)
  if(type MATCHES "SHARED|MODULE")
    get_property(symbol TARGET ${target} PROPERTY DEFINE_SYMBOL)
    if(NOT symbol)
      string(MAKE_C_IDENTIFIER "${target}_EXPORTS" symbol)
    endif()
    list(APPEND own_COMPILE_DEFINITIONS ${symbol})
  endif()
  if(CMAKE_INCLUDE_CURRENT_DIR)
    list(APPEND own_INCLUDE_DIRECTORIES
      "$<TARGET_PROPERTY:${target},BINARY_DIR>" "$<TARGET_PROPERTY:${target},SOURCE_DIR>")
  endif()
  string(TOUPPER "${configuration}" upper)
  get_property(target_flags TARGET ${target} PROPERTY COMPILE_FLAGS)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${upper}} ${target_flags}")
  separate_arguments(own_COMPILE_FLAGS UNIX_COMMAND "${own_COMPILE_FLAGS}")

  list(JOIN own_COMPILE_DEFINITIONS "\n-D\n" definitions)
  list(JOIN own_INCLUDE_DIRECTORIES "\n-I\n" folders)
  set(options "$<JOIN:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,\n>")
  _gpupp_standard_flags(${target} standard)
  if(CMAKE_VERSION VERSION_LESS 3.26)
    list(APPEND options ${standard})
  else()
    list(PREPEND options ${standard})
  endif()
  set(lines
    -D "$<JOIN:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,\n-D\n>" -D "${definitions}"
    -I "${folders}" -I "$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,\n-I\n>"
    ${flags} ${options} ${own_COMPILE_FLAGS} ${own_COMPILE_OPTIONS} "")
  list(JOIN lines "\n" text)
  file(GENERATE OUTPUT "${file}" CONTENT "${text}" TARGET ${target}
    CONDITION "$<AND:$<COMPILE_LANGUAGE:CXX>,$<STREQUAL:$<CONFIG>,${configuration}>>")
endfunction()

# The translation is compiled as its source would have been, and finds the headers beside that source.
function(_gpupp_inherit_properties target source translation)
  foreach(property IN ITEMS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FLAGS LANGUAGE
                            OBJECT_DEPENDS SKIP_PRECOMPILE_HEADERS)
    get_property(value SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${property})
    if(NOT "${value}" STREQUAL "")
      set_property(SOURCE "${translation}" TARGET_DIRECTORY ${target} PROPERTY ${property} "${value}")
    endif()
  endforeach()
  cmake_path(GET source PARENT_PATH folder)
  set_property(SOURCE "${translation}" TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS "-iquote${folder}")
  set_property(SOURCE "${translation}" TARGET_DIRECTORY ${target} PROPERTY GENERATED TRUE)
endfunction()

function(_gpupp_add_translation target source prerequisites out_translation)
  # A folder for each source keeps equal names apart.
  string(MD5 key "${source}")
  string(SUBSTRING ${key} 0 8 key)
  cmake_path(GET source FILENAME name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.gpupp/${key}")

  set(configurations "${CMAKE_BUILD_TYPE}")
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    set(configurations "${CMAKE_CONFIGURATION_TYPES}")
  endif()
  list(POP_FRONT configurations first)
  foreach(configuration IN ITEMS "${first}" ${configurations})
    _gpupp_write_flags(${target} "${source}" "${configuration}" "${folder}${configuration}/${name}.flags")
    _gpupp_inherit_properties(${target} "${source}" "${folder}${configuration}/${name}")
  endforeach()

  set(translation "${folder}$<CONFIG>/${name}")
  get_property(options TARGET ${target} PROPERTY GPUPP_OPTIONS)
  get_property(declared SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY OBJECT_DEPENDS)
  # The Makefile generators add each depfile to what they remember, so a deleted header would have the source
  # translated in every build. Without that memory they read the depfiles afresh.
  set(forget)
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(forget COMMAND rm -f CMakeFiles/${target}.dir/compiler_depend.internal
      CMakeFiles/${target}_gpupp.dir/compiler_depend.internal)
  endif()
  add_custom_command(OUTPUT "${translation}"
    COMMAND sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/gpupp-translate.sh" "${translation}.flags"
      "\"${CMAKE_CXX_COMPILER}\"${CMAKE_CXX_COMPILER_ARG1}"
      "$<TARGET_FILE:gpupp::gpupp>" ${options} -MD -MF "${translation}.d" -o "${translation}" "${source}"
    ${forget}
    DEPENDS "${source}" "${translation}.flags" gpupp::gpupp ${declared} ${prerequisites}
    DEPFILE "${translation}.d"
    COMMENT "Translating ${source}"
    VERBATIM)
  set(${out_translation} "${translation}" PARENT_SCOPE)
endfunction()

# CMake takes a relative source from the binary folder if the source folder has no such file.
function(_gpupp_locate target path out_path)
  get_target_property(base ${target} SOURCE_DIR)
  if(NOT EXISTS "${base}/${path}")
    get_target_property(base ${target} BINARY_DIR)
  endif()
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${base}" NORMALIZE)
  set(${out_path} "${path}" PARENT_SCOPE)
endfunction()

function(_gpupp_generated_headers target out_headers)
  get_property(paths TARGET ${target} PROPERTY SOURCES)
  list(FILTER paths INCLUDE REGEX "^[^<>]*\\.(h|hh|hpp|hxx|inc|pl)$")
  set(headers)
  foreach(path IN LISTS paths)
    _gpupp_locate(${target} "${path}" path)
    get_property(is_generated SOURCE "${path}" TARGET_DIRECTORY ${target} PROPERTY GENERATED)
    if(is_generated)
      list(APPEND headers "${path}")
    endif()
  endforeach()
  set(${out_headers} "${headers}" PARENT_SCOPE)
endfunction()

function(_gpupp_replace_sources target)
  get_property(entries TARGET ${target} PROPERTY SOURCES)
  get_property(chosen TARGET ${target} PROPERTY GPUPP_SOURCES)
  _gpupp_generated_headers(${target} headers)

  set(missing "${chosen}")
  set(replaced)
  set(translations)
  foreach(entry IN LISTS entries)
    # A path, perhaps inside a condition: $<$<BOOL:x>:path>.
    if(entry MATCHES "^(\\$<.*:)?([^<>]+\\.(cpp|cc|cxx|c\\+\\+|C|CPP))(>*)$")
      set(before "${CMAKE_MATCH_1}")
      set(after "${CMAKE_MATCH_4}")
      _gpupp_locate(${target} "${CMAKE_MATCH_2}" source)
      get_property(is_unbuilt SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY HEADER_FILE_ONLY)
      if(NOT is_unbuilt AND (NOT chosen OR source IN_LIST chosen))
        string(MD5 key "${source}")
        if(NOT translation_${key})
          _gpupp_add_translation(${target} "${source}" "${headers}" translation_${key})
        endif()
        set(entry "${before}${translation_${key}}${after}")
        list(APPEND translations "${translation_${key}}")
        list(REMOVE_ITEM missing "${source}")
      endif()
    endif()
    list(APPEND replaced "${entry}")
  endforeach()
  if(missing)
    message(FATAL_ERROR "gpupp_translate: not among the C++ sources of ${target}: ${missing}")
  endif()
  set_property(TARGET ${target} PROPERTY SOURCES "${replaced}")

  # Only a target of this directory can run this directory's custom commands.
  get_target_property(home ${target} BINARY_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
    add_custom_target(${target}_gpupp DEPENDS ${translations})
    get_property(dependencies TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    add_dependencies(${target}_gpupp gpupp::gpupp ${dependencies})
    add_dependencies(${target} ${target}_gpupp)
  endif()
endfunction()

cmake_policy(POP)
