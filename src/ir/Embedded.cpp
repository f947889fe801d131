#include "ir/Embedded.h"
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
  // In ELF and COFF, LLVM's own search knows only -ffat-lto-objects.
  for (const object::SectionRef &Section : (*File)->sections())
    if (Section.isBitcode() ||
        expectedToOptional(Section.getName()) == ".llvmbc")
      if (auto Bytes = expectedToOptional(Section.getContents());
          Bytes && identify_magic(*Bytes) == file_magic::bitcode)
        return MemoryBufferRef(*Bytes, Object.getBufferIdentifier());
  return std::nullopt;
}

Error forEachObject(MemoryBufferRef File,
                    function_ref<Error(MemoryBufferRef)> Visit) {
  if (identify_magic(File.getBuffer()) != file_magic::archive)
    return Visit(File);
  Expected<std::unique_ptr<object::Archive>> Archive =
      object::Archive::create(File);
  if (!Archive)
    return Archive.takeError();
  Error Unlisted = Error::success();
  for (const object::Archive::Child &Each : (*Archive)->children(Unlisted)) {
    Expected<MemoryBufferRef> Member = Each.getMemoryBufferRef();
    if (Error Failure = Member ? Visit(*Member) : Member.takeError())
      return joinErrors(std::move(Unlisted), std::move(Failure));
  }
  return Unlisted;
}

bool isObjectOrArchive(StringRef Contents) {
  using enum file_magic::Impl;
  return is_contained({archive, elf_relocatable, elf_executable,
                       elf_shared_object, macho_object, coff_object,
                       wasm_object},
                      file_magic::Impl(identify_magic(Contents)));
}

bool holdsBitcode(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  bool HasSome = false;
  if (File)
    consumeError(forEachObject(**File, [&](MemoryBufferRef Object) {
      HasSome |= bitcodeIn(Object).has_value();
      return Error::success();
    }));
  return HasSome;
}

} // namespace irwhy
