#include "ir/Libraries.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace irwhy {

std::optional<MemoryBufferRef> bitcodeIn(MemoryBufferRef Object) {
  if (identify_magic(Object.getBuffer()) == file_magic::bitcode)
    return Object;
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Object));
  if (!File)
    return std::nullopt;
  // LLVM's own search for bitcode knows only the section of -ffat-lto-objects.
  for (object::SectionRef Section : (*File)->sections())
    if (expectedToOptional(Section.getName()) == ".llvmbc")
      if (auto Bytes = expectedToOptional(Section.getContents());
          Bytes && !Bytes->empty())
        return MemoryBufferRef(*Bytes, Object.getBufferIdentifier());
  return std::nullopt;
}

Expected<bool> Libraries::addObject(MemoryBufferRef Object) {
  std::optional<MemoryBufferRef> Bitcode = bitcodeIn(Object);
  if (!Bitcode)
    return false;
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> Outline =
      getLazyBitcodeModule(*Bitcode, Context, /*ShouldLazyLoadMetadata=*/true);
  if (!Outline)
    return Outline.takeError();
  for (const GlobalValue &Symbol : (*Outline)->global_values())
    if (!Symbol.isDeclarationForLinker() && !Symbol.hasLocalLinkage())
      BySymbol.try_emplace(Symbol.getName(), Member{Count, *Bitcode});
  if (Count++ == 0)
    First = *Bitcode;
  return true;
}

Expected<unsigned> Libraries::add(std::unique_ptr<MemoryBuffer> File) {
  MemoryBufferRef Whole = *Files.emplace_back(std::move(File));
  SmallVector<MemoryBufferRef> Objects;
  if (identify_magic(Whole.getBuffer()) != file_magic::archive) {
    Objects.push_back(Whole);
  } else {
    Expected<std::unique_ptr<object::Archive>> Archive =
        object::Archive::create(Whole);
    if (!Archive)
      return Archive.takeError();
    Error Failure = Error::success();
    for (const object::Archive::Child &Each : (*Archive)->children(Failure))
      // An rlib also has the crate's metadata, and may have C of its own.
      if (auto Object = expectedToOptional(Each.getMemoryBufferRef());
          Object && Object->getBufferIdentifier().ends_with(".rcgu.o"))
        Objects.push_back(*Object);
    if (Failure)
      return Failure;
  }

  unsigned Without = 0;
  for (MemoryBufferRef Object : Objects) {
    Expected<bool> HasBitcode = addObject(Object);
    if (!HasBitcode)
      return HasBitcode.takeError();
    Without += !*HasBitcode;
  }
  return Without;
}

std::optional<Libraries::Member> Libraries::find(StringRef Symbol) const {
  auto Found = BySymbol.find(Symbol);
  return Found == BySymbol.end() ? std::nullopt : std::optional(Found->second);
}

} // namespace irwhy
