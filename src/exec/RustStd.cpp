#include "exec/RustStd.h"
#include "ir/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec {

static bool hidesAddresses(const DILocation &Place) {
  static constexpr StringLiteral Files[] = {
      "core/src/any.rs",
      "core/src/slice/ascii.rs",
      "core/src/slice/memchr.rs",
      "core/src/str/count.rs",
      "core/src/str/validations.rs",
      "core/src/ub_checks.rs",
      "std/src/io/error/repr_bitpacked.rs",
      "std/src/sync/mpmc/waker.rs",
      "std/src/sys/pal/unix/stack_overflow.rs"};
  static constexpr StringLiteral Functions[] = {"is_dangling", "offset_from",
                                                "offset_from_unsigned",
                                                "precondition_check"};
  StringRef File = Place.getFilename();
  StringRef Name = Place.getScope()->getSubprogram()->getName();
  return any_of(Files, [&](StringRef Each) { return File.ends_with(Each); }) ||
         is_contained(Functions, Name.split('<').first);
}

bool isHiddenByRustStd(const Value *Current, const Frame *Top) {
  // A TypeId is a hash that is kept as pointers. No constant of Rust's can have
  // an address as a number.
  if (const auto *Global = dyn_cast_or_null<GlobalVariable>(Current))
    return Global->getName().starts_with("anon.") ||
           Global->getName().starts_with("alloc_");
  const auto *I = dyn_cast_or_null<Instruction>(Current);
  // Its call to memcmp, of which only the sign is used.
  if (isa_and_present<CallBase>(I) && I->getDebugLoc() &&
      I->getDebugLoc()->getFilename().ends_with("core/src/slice/cmp.rs"))
    return true;
  // None of them is far from where it takes an address.
  constexpr unsigned MaxFrames = 6;
  for (unsigned Depth = 0; I && Top && Depth != MaxFrames;
       ++Depth, I = Top->callSite(), Top = Top->Caller) {
    for (const DILocation *Place = I->getDebugLoc(); Place;
         Place = Place->getInlinedAt()) {
      if (!Place->getFilename().contains("library/"))
        return false;
      if (hidesAddresses(*Place))
        return isLibraryFile(Place->getFile());
    }
  }
  return false;
}

} // namespace irwhy::exec
