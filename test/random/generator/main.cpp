// Writes one C++ file that holds the programs of some seeds, each annotated and as its serial twin.
#include <iostream>
#include <sstream>

#include "loop.h"

namespace generator {
namespace {

/// One version of a program, indented by its braces.
std::string version(const std::string& program, char wanted_mark) {
  std::istringstream lines(program);
  std::string text;
  std::size_t depth = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line[0] == wanted_mark) line.erase(0, 1);
    if (line[0] == annotated_mark || line[0] == twin_mark) continue;
    if (line[0] == '}') depth--;
    text += std::string(line[0] == '#' ? 0 : 2 * depth, ' ') + line + (line == "$" ? " " : "\n");
    if (line.ends_with('{')) depth++;
  }
  return text;
}

void write_file(int first_seed, int last_seed) {
  for (const char* header : {"algorithm", "array", "cmath", "cstdint", "span", "vector"})
    std::cout << "#include <" << header << ">\n";
  if (last_seed >= first_ordinary_seed) {
    for (const char* header :
         {"bit", "cstdlib", "cstring", "functional", "numeric", "optional", "random", "tuple"})
      std::cout << "#include <" << header << ">\n";
  }
  std::cout << "\n#include \"gpu_parallelize.h\"\n#include \"harness.h\"\n";
  std::string programs;
  for (int seed = first_seed; seed <= last_seed; seed++) {
    const std::string program = Loop(seed).write();
    std::cout << format("\nnamespace annotated@0 {\n@1}\n\nnamespace twin@0 {\n@2}\n",
                        {seed, version(program, annotated_mark), version(program, twin_mark)});
    programs += format("      {@0, twin@0::program, annotated@0::program},\n", {seed});
  }
  std::cout << format(
      "\nint main(int argc, char** argv) {\n  return harness::check({\n@0  }, argc, argv);\n}\n", {programs});
}

}  // namespace
}  // namespace generator

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: " << argv[0] << " FIRST_SEED LAST_SEED\n";
    return 2;
  }
  generator::write_file(std::stoi(argv[1]), std::stoi(argv[2]));
  return 0;
}
