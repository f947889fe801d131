#include "ir/Libraries.h"
#include "ir/Embedded.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy {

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
  unsigned Without = 0;
  if (Error Failure =
          forEachObject(Whole, [&](MemoryBufferRef Object) -> Error {
            // An rlib also has the crate's metadata, and may have C of its own.
            if (!(Object == Whole) &&
                !Object.getBufferIdentifier().ends_with(".rcgu.o"))
              return Error::success();
            Expected<bool> HasBitcode = addObject(Object);
            Without += HasBitcode && !*HasBitcode;
            return HasBitcode.takeError();
          }))
    return Failure;
  return Without;
}

std::optional<Libraries::Member> Libraries::find(StringRef Symbol) const {
  auto Found = BySymbol.find(Symbol);
  return Found == BySymbol.end() ? std::nullopt : std::optional(Found->second);
}

} // namespace irwhy
