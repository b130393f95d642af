cmake_minimum_required(VERSION 3.16)
project(list_tables LANGUAGES CXX)

find_package(dtplan 0.2 REQUIRED)

add_executable(list_tables list_tables.cpp)
target_link_libraries(list_tables PRIVATE dtplan::dtplan)
