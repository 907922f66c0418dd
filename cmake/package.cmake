# What `cmake --install` copies, and the Debian package that the `package` target makes of it.
include(GNUInstallDirs)

add_custom_command(TARGET spawncast POST_BUILD BYPRODUCTS completion.bash
  COMMAND spawncast completion bash > completion.bash)

install(TARGETS spawncast)
# analysis/recording/read.cpp looks for the recordings at this path from the program's folder.
install(DIRECTORY examples DESTINATION share/spawncast)
install(FILES ${PROJECT_BINARY_DIR}/completion.bash RENAME spawncast
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES NOTICE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The spawncast authors <spawncast@localhost>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "capacity planner for notebook platforms on Kubernetes")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"Simulates users starting notebooks on JupyterHub, OpenShift AI and similar
platforms, to tell how long they wait, what breaks first, and what the
cluster costs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, prometheus")  # promtool reads a Prometheus data directory
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
