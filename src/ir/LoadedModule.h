// A module together with the text that it came from.

#ifndef IRWHY_IR_LOADEDMODULE_H
#define IRWHY_IR_LOADEDMODULE_H

#include "finding/Finding.h"
#include "ir/Positions.h"
#include "ir/SourceFiles.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

namespace irwhy {

/// The flags of `opt` that decide how a file is read.
struct TargetOverrides {
  std::string Triple;
  std::string Layout;
  std::string ABI;
};

class LoadedModule {
public:
  /// Parses text or bitcode without verifying it. LLVM's readers may crash on
  /// a damaged file, so a user's file goes through loadInput(). \p Name is
  /// empty for IR that a pass made: lines of that are of no use to anyone.
  static Expected<std::unique_ptr<LoadedModule>>
  parse(StringRef Contents, StringRef Name, const TargetOverrides &Target = {});

  /// A program of several files, which stay its parts.
  static Expected<std::unique_ptr<LoadedModule>>
  link(std::vector<std::unique_ptr<LoadedModule>> Parts);

  /// One that its owner holds, and that is not changed here. It has no text.
  explicit LoadedModule(Module &Borrowed);
  ~LoadedModule();

  /// The file of a value that is in some other module.
  static constexpr llvm::StringLiteral Elsewhere = "<a library>";

  Module &module() const { return *IR; }
  bool isBorrowed() const { return !Owned; }
  StringRef name() const { return Name; }
  StringRef contents() const { return Sources.getMemoryBuffer(1)->getBuffer(); }

  /// What its own release reads, if that had to be changed for LLVM 22.
  StringRef asGiven() const { return Given.empty() ? contents() : Given; }
  void setOrigin(StringRef File, StringRef Text) {
    Name = File;
    Given = Text == contents() ? "" : Text;
  }

  /// The files that it was linked from, or else itself.
  SmallVector<const LoadedModule *, 1> parts() const;
  /// The part whose definition of \p Symbol the linker took, or failing that,
  /// the first that declares it. Null if none does.
  const LoadedModule *partWith(StringRef Symbol) const;

  /// Zero where the IR did not come as text.
  unsigned lineOf(const Value &V) const;
  /// Where an instruction, an argument, a function or a global is written.
  Location locate(const Value &V) const;
  /// Where \p Holder has an attribute, a flag or metadata. For an attribute in
  /// a group, the line of the group follows.
  SmallVector<Location, 2> locateWord(const Value &Holder,
                                      StringRef Word) const;

  /// Whether it was compiled here, so that the user knows only its source.
  bool isFromSource() const { return IsFromSource; }
  void setFromSource() {
    IsFromSource = true;
    Originals.namePathsFromHere();
  }
  /// For a part of a program: the build does not optimize it, so no pass is
  /// run.
  bool skipsPasses() const { return SkipsPasses; }
  void setSkipsPasses() { SkipsPasses = true; }
  /// The source files that locate() has quoted.
  auto sourcesShown() const { return Originals.texts(); }
  /// Whether passes seem to have run on it before it came here.
  bool looksOptimized() const;

private:
  LoadedModule(StringRef Contents, StringRef Name);
  Error parseText(const TargetOverrides &Target);
  Error parseBitcode(const TargetOverrides &Target);

  /// They take a second reading of the text, so they wait until one is needed.
  const Positions &places() const;
  Location locateText(const char *Start) const;
  /// The same value in a part that came as IR, and so has places of its own.
  std::pair<const LoadedModule *, const Value *>
  findInPart(const Value &V) const;

  std::string Name, Given;
  bool IsFromSource = false, SkipsPasses = false;
  mutable SourceFiles Originals;
  /// Mutable for its cache of line starts.
  mutable llvm::SourceMgr Sources;
  llvm::LLVMContext Context;
  std::unique_ptr<Module> Owned;
  Module *IR = nullptr;
  struct ParserNotes;
  mutable std::unique_ptr<ParserNotes> Unplaced;
  mutable Positions Places;
  std::vector<std::unique_ptr<LoadedModule>> Parts;
};

} // namespace irwhy

#endif
