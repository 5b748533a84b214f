# The code blocks of the README, the manual and the languages' pages, and the links of all pages.
gpupp_test(manual.readme bash "${CMAKE_CURRENT_SOURCE_DIR}/readme.sh")
gpupp_test(manual.blocks bash "${CMAKE_CURRENT_SOURCE_DIR}/manual.sh")
gpupp_test(manual.reference bash "${CMAKE_CURRENT_SOURCE_DIR}/reference.sh")
gpupp_test(manual.links bash "${CMAKE_CURRENT_SOURCE_DIR}/links.sh")
