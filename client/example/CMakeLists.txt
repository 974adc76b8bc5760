# An app of your own, built against the installed library.
cmake_minimum_required(VERSION 3.22)
project(collect LANGUAGES C)

find_package(sanad-outbox 0.1 REQUIRED)
add_executable(collect collect.c)
target_link_libraries(collect PRIVATE sanad::outbox)
