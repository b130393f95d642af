dtplan_module(calendar USES base)

# The tz database is compiled in, so the machine that runs dtplan needs none. On Linux, GCC's package brings it.
find_path(DTPLAN_ZONEINFO Europe/London PATH_SUFFIXES share/zoneinfo REQUIRED)
set(zones ${CMAKE_CURRENT_BINARY_DIR}/generated/zone_files.cpp)
add_custom_command(
  OUTPUT ${zones}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${DTPLAN_ZONEINFO} -DOUTPUT=${zones} -P ${PROJECT_SOURCE_DIR}/cmake/EmbedZones.cmake
  DEPENDS ${DTPLAN_ZONEINFO}/Europe/London ${PROJECT_SOURCE_DIR}/cmake/EmbedZones.cmake
  DEPENDS_EXPLICIT_ONLY)
dtplan_generated_source(dtplan_calendar ${zones})
