# `cmake --install`, and the .deb and .tar.gz that `cpack` makes.
include(GNUInstallDirs)
install(TARGETS memstrata)
install(FILES ${PROJECT_BINARY_DIR}/memstrata.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/memstrata.bash RENAME memstrata
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES reports/result/result.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/memstrata)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The memstrata developers")
set(CPACK_PACKAGE_FILE_NAME memstrata-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "From registers to the host, as JSON, with reports and a regression gate.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# No dependency on the driver: installing a benchmark must not change a node's driver.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
include(CPack)
