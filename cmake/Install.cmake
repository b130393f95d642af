# What `cmake --install` lays out, in two components: `program` and `library`. The target `installable` builds both.
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Where the library goes, under the prefix")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(generated ${PROJECT_BINARY_DIR}/generated)
set(share ${CMAKE_INSTALL_DATADIR})
file(MAKE_DIRECTORY ${generated})
add_custom_target(installable ALL)
add_dependencies(installable dtplan dtplan_library)

# Installs what `dtplan ARGUMENTS...` prints as FOLDER/FILE.
function(dtplan_install_output folder file)
  add_custom_command(OUTPUT ${generated}/${file} COMMAND dtplan ${ARGN} > ${generated}/${file} DEPENDS dtplan VERBATIM)
  target_sources(installable PRIVATE ${generated}/${file})
  install(FILES ${generated}/${file} DESTINATION ${folder} COMPONENT program)
endfunction()

install(TARGETS dtplan COMPONENT program)
dtplan_install_output(${CMAKE_INSTALL_MANDIR}/man1 dtplan.1 manual)
dtplan_install_output(${share}/bash-completion/completions dtplan completions bash)
dtplan_install_output(${share}/zsh/site-functions _dtplan completions zsh)
dtplan_install_output(${share}/fish/vendor_completions.d dtplan.fish completions fish)
install(DIRECTORY schemas DESTINATION ${share}/dtplan COMPONENT program)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(DIRECTORY packaging/third-party DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/dtplan)
install(TARGETS dtplan_library EXPORT dtplan COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/dtplan TYPE INCLUDE COMPONENT library)
install(EXPORT dtplan NAMESPACE dtplan:: FILE dtplanConfig.cmake DESTINATION ${package_folder} COMPONENT library)
write_basic_package_version_file(${generated}/dtplanConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/dtplanConfigVersion.cmake DESTINATION ${package_folder} COMPONENT library)
