add_executable(consumer main.cpp)
