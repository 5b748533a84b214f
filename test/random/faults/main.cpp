// Writes one C++ file that holds the programs of some seeds, each annotated and as its serial twin. An odd
// seed has a planted fault, and an even one a harmless near miss.
#include <iostream>
#include <sstream>

#include "program.h"

namespace faults {
namespace {

struct Family {
  const char* name;
  std::vector<Kind> kinds;
};

Family family_of(int seed) {
  const int tenth = seed / 2 % 10;
  if (tenth % 2 == 0 && tenth < 8) return {"dependence", dependence_kinds()};
  if (tenth % 4 == 1) return {"alias", alias_kinds()};
  if (tenth % 4 == 3) return {"size", size_kinds()};
  return {"residence", residence_kinds()};
}

std::string version(const std::string& program, bool is_annotated) {
  std::istringstream lines(program);
  std::string text;
  std::size_t depth = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line[0] == generator::annotated_mark) {
      if (!is_annotated) continue;
      line.erase(0, 1);
    }
    if (line[0] == '}') depth--;
    text += std::string(2 * depth, ' ') + line + "\n";
    if (line.ends_with('{')) depth++;
  }
  return text;
}

void write_file(const std::vector<int>& seeds) {
  for (const char* header : {"algorithm", "array", "cstring", "memory", "span", "vector"})
    std::cout << "#include <" << header << ">\n";
  std::cout << "\n#include \"gpu_parallelize.h\"\n#include \"judge.h\"\n";
  std::string programs;
  for (const int seed : seeds) {
    Program program(seed, seed % 2 == 1);
    const Family family = family_of(seed);
    const Kind kind = program.dice.pick(family.kinds);
    kind.write(program);
    const std::string text = program.text();
    const std::string label =
        format("@0 @1 @2 @3", {seed, family.name, kind.name, program.faulty ? "faulty" : "sound"});
    std::cout << format("\n// seed @0\nnamespace annotated@1 {\n@2}\n\nnamespace twin@1 {\n@3}\n",
                        {label, seed, version(text, true), version(text, false)});
    programs += format("      {\"@0\", twin@1::program, annotated@1::program},\n", {label, seed});
  }
  std::cout << format("\nint main() {\n  judge::compare({\n@0  });\n}\n", {programs});
}

}  // namespace
}  // namespace faults

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "usage: " << argv[0] << " SEED...\n";
    return 2;
  }
  std::vector<int> seeds;
  for (int at = 1; at < argc; at++) seeds.push_back(std::stoi(argv[at]));
  faults::write_file(seeds);
  return 0;
}
