# The rule of docs/building.md.
CPPFLAGS = -Iinclude -Irules -DFACTOR=3 -DLIMIT=8
CXXFLAGS = -Wall -Wextra -Werror

consumer: left/loop.o right/loop.o tools/main.o
	$(CXX) $(LDFLAGS) $^ $(shell pkg-config --libs gpupp) -o $@

%.o: %.gpupp.cpp
	$(CXX) $(CPPFLAGS) $(CXXFLAGS) $(shell pkg-config --cflags gpupp) -c $< -o $@

%.gpupp.cpp: %.cpp
	gpupp --compiler '$(CXX)' $(CPPFLAGS) -MD -MP -MF $*.d -o $@ $<

%.o: %.cpp
.PRECIOUS: %.gpupp.cpp
-include $(wildcard */*.d)
