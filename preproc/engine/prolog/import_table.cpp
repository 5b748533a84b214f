#include "preproc/engine/prolog/import_table.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>
#include <stdexcept>
#include <string>

namespace gpupp::prolog {
namespace {

static_assert(sizeof(void*) == sizeof(Elf64_Addr), "the guard of the rules reads 64-bit ELF");

template <typename Type>
Type* at_address(Elf64_Addr address) {
  return reinterpret_cast<Type*>(address);  // NOLINT(performance-no-int-to-ptr)
}

dl_phdr_info find_library(std::string_view name) {
  struct Search {
    std::string_view name;
    dl_phdr_info found;
  } search{name, {}};
  const auto visit = [](dl_phdr_info* library, std::size_t, void* data) -> int {
    Search& search = *static_cast<Search*>(data);
    const std::string_view path = library->dlpi_name;
    search.found = *library;
    return path.substr(path.rfind('/') + 1).starts_with(search.name);
  };
  if (dl_iterate_phdr(visit, &search) == 0) {
    throw std::runtime_error(std::string(name) + " is not linked as a shared library");
  }
  return search.found;
}

std::multimap<std::string_view, void**> read_slots(Elf64_Addr base, const Elf64_Dyn* dynamic) {
  std::map<Elf64_Sxword, Elf64_Xword> values;
  for (; dynamic->d_tag != DT_NULL; ++dynamic) values[dynamic->d_tag] = dynamic->d_un.d_val;
  // The loader has added the base to these on most processors, but not on all.
  const auto address = [&](Elf64_Sxword tag) {
    return values[tag] < base ? base + values[tag] : values[tag];
  };
  const auto* symbols = at_address<const Elf64_Sym>(address(DT_SYMTAB));
  const auto* names = at_address<const char>(address(DT_STRTAB));

  std::multimap<std::string_view, void**> slots;
  for (const auto& [table, size] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, std::pair{DT_RELA, DT_RELASZ}}) {
    const std::span relocations(at_address<const Elf64_Rela>(address(table)),
                                values[size] / sizeof(Elf64_Rela));
    for (const Elf64_Rela& relocation : relocations) {
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      const int type = ELF64_ST_TYPE(symbol.st_info);
      if (symbol.st_name != 0 && symbol.st_shndx == SHN_UNDEF && type != STT_OBJECT && type != STT_TLS) {
        slots.emplace(names + symbol.st_name, at_address<void*>(base + relocation.r_offset));
      }
    }
  }
  return slots;
}

}  // namespace

ImportTable::ImportTable(std::string_view library) {
  const dl_phdr_info found = find_library(library);
  const auto page_start = [](Elf64_Addr address) { return address - address % sysconf(_SC_PAGESIZE); };
  for (const Elf64_Phdr& segment : std::span(found.dlpi_phdr, found.dlpi_phnum)) {
    const Elf64_Addr begin = found.dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_DYNAMIC)
      slots_ = read_slots(found.dlpi_addr, at_address<const Elf64_Dyn>(begin));
    if (segment.p_type == PT_GNU_RELRO) {
      read_only_ = at_address<char>(page_start(begin));
      read_only_size_ = page_start(begin + segment.p_memsz) - page_start(begin);
    }
  }
  if (slots_.empty()) throw std::runtime_error("cannot read the imports of " + std::string(library));
}

ImportTable::~ImportTable() { exchange(originals_); }

std::set<std::string_view> ImportTable::function_names() const {
  std::set<std::string_view> names;
  for (const auto& [name, slot] : slots_) {
    if (*slot != nullptr) names.insert(name);  // The library tests a weak one for null.
  }
  return names;
}

void ImportTable::redirect(const std::map<std::string_view, void*>& replacements) {
  Slots changes;
  for (const auto& [name, slot] : slots_) {
    if (replacements.contains(name)) changes.emplace_back(slot, replacements.at(name));
  }
  if (!exchange(changes)) throw std::runtime_error("cannot change the imports of a library");
  originals_.insert(originals_.begin(), changes.begin(), changes.end());
}

bool ImportTable::exchange(Slots& slots) const {
  if (mprotect(read_only_, read_only_size_, PROT_READ | PROT_WRITE) != 0) return false;
  for (auto& [slot, value] : slots) std::swap(*slot, value);
  return mprotect(read_only_, read_only_size_, PROT_READ) == 0;
}

}  // namespace gpupp::prolog
