# `cpack` in the build folder makes a Debian package. That needs dpkg-dev and file.

install(DIRECTORY docs examples DESTINATION share/doc/irwhy)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/irwhy)
install(FILES LICENSE DESTINATION share/doc/irwhy RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The irwhy developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "says why LLVM's optimizer broke your code")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "irwhy says whether a file of LLVM IR, C or C++ or a pass is at fault,\nat which instruction, and finds the smallest file that shows it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# It compiles C and C++ input, and its reproducers are commands for opt.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}, llvm-${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, llvm-${LLVM_VERSION_MAJOR}-dev")
include(CPack)
