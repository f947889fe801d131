#include "ir/SourceFiles.h"
#include "ir/DebugInfo.h"
#include "support/Demangle.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace irwhy {

std::string SourceFiles::nameOf(const DIFile &File) const {
  return NamesFromHere && absolutePath(File.getDirectory()) != absolutePath(".")
             ? nearbyPath(absolutePath(File.getFilename(), File.getDirectory()))
             : File.getFilename().str();
}

std::vector<std::pair<std::string, StringRef>> SourceFiles::texts() const {
  std::vector<std::pair<std::string, StringRef>> Texts;
  for (const auto &[File, Text] : Read)
    if (Text)
      Texts.emplace_back(nameOf(*File), Text->getBuffer());
  return Texts;
}

static bool hasChecksum(StringRef Text, DIFile::ChecksumInfo<StringRef> Sum) {
  ArrayRef<uint8_t> Bytes = arrayRefFromStringRef(Text);
  switch (Sum.Kind) {
  case DIFile::CSK_MD5:
    return Sum.Value.equals_insensitive(MD5::hash(Bytes).digest());
  case DIFile::CSK_SHA1:
    return Sum.Value.equals_insensitive(toHex(SHA1::hash(Bytes)));
  case DIFile::CSK_SHA256:
    return Sum.Value.equals_insensitive(toHex(SHA256::hash(Bytes)));
  }
  return false;
}

/// Whether \p Path is to \p IRPath as `dir/prog.zig` is to `dir/prog.ll`, is no
/// link, and has not changed since.
static bool isSourceBeside(StringRef Path, StringRef IRPath) {
  auto WithoutExtension = [](StringRef Name) {
    SmallString<128> Whole(absolutePath(Name));
    sys::path::replace_extension(Whole, "");
    return Whole;
  };
  sys::fs::file_status Source, IR;
  return sys::path::has_extension(Path) &&
         !sys::path::filename(Path).starts_with('.') &&
         WithoutExtension(Path) == WithoutExtension(IRPath) &&
         !sys::fs::status(Path, Source, /*follow=*/false) &&
         sys::fs::is_regular_file(Source) && !sys::fs::status(IRPath, IR) &&
         Source.getLastModificationTime() <= IR.getLastModificationTime();
}

StringRef SourceFiles::contentsOf(const DIFile &File) {
  constexpr uint64_t MaxBytes = 64 << 20;
  if (File.getSource())
    return *File.getSource();
  auto [Known, IsNew] = Read.try_emplace(&File);
  if (!IsNew)
    return Known->second ? Known->second->getBuffer() : "";

  SmallString<128> Path(File.getFilename());
  sys::path::make_absolute(File.getDirectory(), Path);
  auto Sum = File.getChecksum();
  // The path that is read is the very one that was judged, with no `..` in it.
  if (!Sum)
    Path = absolutePath(Path);
  sys::fs::file_status Status;
  if ((Sum || isSourceBeside(Path, IRPath)) && !sys::fs::status(Path, Status) &&
      sys::fs::is_regular_file(Status) && Status.getSize() <= MaxBytes)
    if (auto Text = MemoryBuffer::getFile(Path);
        Text && (!Sum || hasChecksum((*Text)->getBuffer(), *Sum)))
      Known->second = std::move(*Text);
  return Known->second ? Known->second->getBuffer() : "";
}

std::optional<SourcePosition> SourceFiles::at(const Metadata *File,
                                              const Metadata *Scope,
                                              unsigned Line, unsigned Column) {
  const auto *Named = dyn_cast_or_null<DIFile>(File);
  if (!Named || !Line)
    return std::nullopt;
  StringRef Rest = contentsOf(*Named);
  for (unsigned Skipped = 1; Skipped != Line && !Rest.empty(); ++Skipped)
    Rest = Rest.split('\n').second;
  return {{nameOf(*Named), Line, Column, Rest.split('\n').first.rtrim().str(),
           languageOf(Scope), isLibraryFile(Named)}};
}

static const Metadata *fileOf(const DILocation &Place) {
  const auto *Scope = dyn_cast<DIScope>(Place.getRawScope());
  return Scope ? Scope->getRawFile() : nullptr;
}

/// The innermost of \p Place and the calls that it was inlined at which is in
/// the user's own code. Failing that, \p Place.
static const DILocation &outOfLibrary(const DILocation *Place) {
  const DILocation *Each = Place;
  for (unsigned Depth = 0; Each && Depth != MaxDebugInfoDepth; ++Depth) {
    if (!isLibraryFile(fileOf(*Each)))
      return *Each;
    Each = dyn_cast_or_null<DILocation>(Each->getRawInlinedAt());
  }
  return *Place;
}

/// "core::ptr::read at mod.rs:1717".
static std::string describeInlined(const DILocation &Place) {
  const DISubprogram *Routine = subprogramOf(Place.getRawScope());
  std::string Name = "the library";
  if (Routine)
    Name = Routine->getLinkageName().empty()
               ? Routine->getName().str()
               : demangledName(Routine->getLinkageName());
  return formatv(
      "{0} at {1}:{2}", Name,
      sys::path::filename(cast<DIFile>(fileOf(Place))->getFilename()),
      Place.getLine());
}

std::optional<SourcePosition> SourceFiles::find(const Value &V) {
  const MDNode *Info = nullptr;
  if (const auto *I = dyn_cast<Instruction>(&V))
    Info = I->getDebugLoc().getAsMDNode();
  else if (const auto *Global = dyn_cast<GlobalObject>(&V))
    Info = Global->getMetadata(LLVMContext::MD_dbg);
  // An alloca is where its variable is declared, or its temporary is made.
  if (isa<AllocaInst>(V)) {
    for (const User *Each : V.users())
      if (const auto *Marker = dyn_cast<IntrinsicInst>(Each);
          Marker && Marker->getIntrinsicID() == Intrinsic::lifetime_start)
        Info = Marker->getDebugLoc().getAsMDNode();
    for (DbgVariableRecord *Declared : findDVRDeclares(const_cast<Value *>(&V)))
      Info = Declared->getDebugLoc().getAsMDNode();
  }

  if (const auto *Place = dyn_cast_or_null<DILocation>(Info)) {
    const DILocation &Own = outOfLibrary(Place);
    std::optional<SourcePosition> Found =
        at(fileOf(Own), Own.getRawScope(), Own.getLine(), Own.getColumn());
    if (Found && &Own != Place)
      Found->InlinedLibraryCode = describeInlined(*Place);
    return Found;
  }
  if (const auto *Routine = dyn_cast_or_null<DISubprogram>(Info))
    return at(Routine->getRawFile(), Routine, Routine->getLine(), 0);
  if (const auto *Held = dyn_cast_or_null<DIGlobalVariableExpression>(Info))
    if (const auto *Variable =
            dyn_cast_or_null<DIGlobalVariable>(Held->getRawVariable()))
      return at(Variable->getRawFile(), Variable->getRawScope(),
                Variable->getLine(), 0);
  return std::nullopt;
}

} // namespace irwhy
