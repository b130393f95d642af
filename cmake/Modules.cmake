add_compile_options(-Wall -Wextra -Wpedantic)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)  # GCC's also objects to a constructor's parameter that is named after its member
  add_compile_options(-Wshadow)
endif()
# Designated initialisers that leave members at their defaults are this code's way to name arguments.
add_compile_options(-Wno-missing-field-initializers)

# The same objects go into the program and the shared library. Those for a program alone would not do, because of how
# they reach thread-local variables. The other two options keep the code as fast.
add_compile_options(-fPIC $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition> -fvisibility=hidden)

# Every machine must give the same results. On arm64, compilers would round `a * b + c` once where x86-64 rounds twice,
# and Linux there has an unsigned `char`.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-ffp-contract=off -fsigned-char)
endif()

# LLD links several times as fast as GNU's linker. macOS keeps its own, which is the one that reads every SDK.
find_program(LLD ld.lld)
if(LLD AND NOT APPLE)
  add_link_options(-fuse-ld=lld)
endif()

if(DTPLAN_SANITIZERS)
  add_compile_options(-fsanitize=${DTPLAN_SANITIZERS} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${DTPLAN_SANITIZERS})
endif()

# More compilers than cores only costs memory.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set_property(GLOBAL PROPERTY JOB_POOLS compilers=${cores})
set(CMAKE_JOB_POOL_COMPILE compilers)

# What clang-tidy needs to exist: generated code and precompiled headers.
add_custom_target(lint_inputs)

function(dtplan_precompile target)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp CONTENT "")
  add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <chrono> <cmath> <deque> <expected> <filesystem> <format> <fstream> <functional> <map>
    <memory> <numeric> <optional> <random> <ranges> <set> <span> <sstream> <string> <string_view> <unordered_map>
    <unordered_set> <variant> <vector> <boost/container/small_vector.hpp> <boost/unordered/unordered_flat_map.hpp>
    <boost/unordered/unordered_flat_set.hpp> ${ARGN})
  target_link_libraries(${target} PRIVATE external::boost)
  add_dependencies(lint_inputs ${target})
endfunction()

if(DTPLAN_PRECOMPILED_HEADERS)
  dtplan_precompile(standard_headers)
endif()

function(dtplan_use_standard_headers target)
  if(DTPLAN_PRECOMPILED_HEADERS)
    target_precompile_headers(${target} REUSE_FROM standard_headers)
  endif()
endfunction()

# Makes the current folder the library dtplan_NAME. USES names other folders; LIBRARIES stay private.
function(dtplan_module name)
  cmake_parse_arguments(ARG "" "" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM ARG_USES PREPEND dtplan_)
  add_library(dtplan_${name} STATIC ${sources})
  target_include_directories(dtplan_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(dtplan_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_LIBRARIES})
  dtplan_use_standard_headers(dtplan_${name})
  # GCC takes the files of a batch for headers, and then warns of their anonymous namespaces.
  target_compile_options(dtplan_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  set_target_properties(dtplan_${name} PROPERTIES
    UNITY_BUILD ${DTPLAN_BATCHES} UNITY_BUILD_BATCH_SIZE 16 UNITY_BUILD_RELOCATABLE ON)
endfunction()

# Compiles a file that the build writes. It stays out of the batches, because clang-tidy reads those before it exists.
function(dtplan_generated_source target file)
  target_sources(${target} PRIVATE ${file})
  set_source_files_properties(${file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()

# Compiles the text files under FOLDER into `std::span<const EmbeddedFile> dtplan::FUNCTION()`.
function(dtplan_embed target function folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${function}.cpp)
  file(CONFIGURE OUTPUT ${output}.list CONTENT "${files}")
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DFUNCTION=${function} -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${files} ${output}.list ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS_EXPLICIT_ONLY)
  dtplan_generated_source(${target} ${output})
endfunction()

# Each FOLDER/NAME.cpp is one entry. Writes generated/LIST.inc, with a line MACRO(NAME, "NAME with dashes") for each.
function(dtplan_list_files target list folder macro)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.cpp)
  set(lines "")
  foreach(file ${files})
    cmake_path(GET file STEM name)
    string(REPLACE "_" "-" id ${name})
    string(APPEND lines "${macro}(${name}, \"${id}\")\n")
  endforeach()
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/generated/${list}.inc CONTENT "${lines}")
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
