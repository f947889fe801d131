#include "exec/cxxlib/Embedded.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Object/Archive.h"

using namespace llvm;

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "IrwhyLibraryBegin: .incbin \"" IRWHY_ARCHIVE "\"\n"
    "IrwhyLibraryEnd:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char IrwhyLibraryBegin[],
    IrwhyLibraryEnd[];

namespace irwhy::exec {

std::optional<LibraryMember> findLibraryMember(StringRef Symbol) {
  using object::Archive;
  static const std::unique_ptr<Archive> Library = cantFail(Archive::create(
      {StringRef(IrwhyLibraryBegin, IrwhyLibraryEnd - IrwhyLibraryBegin), ""}));
  // Archive::findSym() is a linear search.
  static const auto ByName = [] {
    DenseMap<StringRef, Archive::Symbol> Table(Library->getNumberOfSymbols());
    for (const Archive::Symbol &Each : Library->symbols())
      Table.try_emplace(Each.getName(), Each);
    return Table;
  }();

  auto Found = ByName.find(Symbol);
  if (Found == ByName.end())
    return std::nullopt;
  Archive::Child Member = cantFail(Found->second.getMember());
  return LibraryMember{Member.getChildOffset(),
                       cantFail(Member.getMemoryBufferRef())};
}

} // namespace irwhy::exec
