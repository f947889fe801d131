// An executable of a recorded build, as IR that the interpreter can run.
//
// The optimized files are compiled again, to bitcode, and stay parts of their
// own. The others are as in the attempt that failed, at -O0, and are linked
// into one part that passes leave alone. What was not compiled from C or C++
// stays machine code.

#include "bisect/ClangBuild.h"
#include "bisect/CommandLine.h"
#include "exec/native/NativeLibraries.h"
#include "ir/Compile.h"
#include "ir/Embedded.h"
#include "ir/Link.h"
#include "support/Files.h"
#include "support/Progress.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include <set>

using namespace llvm;

namespace irwhy::bisection {

Expected<std::map<unsigned, std::string>>
ClangBuild::compileToIR(ArrayRef<unsigned> Linked,
                        ArrayRef<unsigned> Optimized) {
  progress::show("compiling the program to IR");
  Attempt Unoptimized;
  for (unsigned Product : Linked)
    for (unsigned Unit : Products[Product].Units)
      Unoptimized.Units[Unit].IsOptimized = false;
  if (Error Failure = compileFor(Linked, Unoptimized))
    return Failure;

  std::map<unsigned, std::string> Compiled;
  for (const auto &[Unit, How] : Unoptimized.Units) {
    std::string &Bitcode = Compiled[Unit];
    if (is_contained(Optimized, Unit)) {
      if (Error Failure = unoptimizedBitcode(Unit).moveInto(Bitcode))
        return Failure;
    } else if (auto Object = MemoryBuffer::getFile(objectFor(Unit, How))) {
      Bitcode = bitcodeIn(**Object).value_or(MemoryBufferRef()).getBuffer();
    }
    // A newer clang's cannot be read.
    LLVMContext Context;
    if (Error Failure =
            getLazyBitcodeModule({Bitcode, ""}, Context, true).takeError())
      return createFileError(Units[Unit].Name, std::move(Failure));
  }
  return Compiled;
}

Words ClangBuild::listNativeLibraries(ArrayRef<unsigned> Linked) const {
  SetVector<std::string, Words, std::set<std::string>> Files;
  Words Folders;
  for (unsigned Product : Linked) {
    const auto &[Command, Inputs] = Links[Product];
    ClangCommand Parsed(Command->Arguments);
    for (const std::string &Folder : Parsed.LibraryFolders)
      Folders.push_back("-L" + absolutePath(Folder, Command->Folder));
    for (unsigned At : Parsed.Inputs) {
      StringRef Word = Command->Arguments[At];
      auto Known = std::ranges::find(Inputs, At, &Input::Argument);
      if (Known == Inputs.end()) {
        if (!exec::isModelledLibrary(Word.drop_front(2)))
          Files.insert(Word.str());
      } else if (!Known->Shared &&
                 (Known->Members.empty() ||
                  !all_of(Known->Members, [](const Member &Each) {
                    return Each.Unit.has_value();
                  }))) {
        Files.insert(Known->Path);
      }
    }
  }
  if (Files.empty())
    return {};
  append_range(Folders, Files);
  return Folders;
}

namespace {

/// Takes from archives only what a linker would.
class MemberSelection {
public:
  explicit MemberSelection(const std::map<unsigned, std::string> &Compiled);

  void offer(unsigned Unit);
  void take(unsigned Unit);
  /// Once all have been offered or taken.
  std::vector<unsigned> finish();

private:
  struct Symbols {
    Words Defined, Undefined;
  };

  std::map<unsigned, Symbols> OfUnit;
  StringMap<unsigned> Offered;
  StringSet<> Defined;
  SetVector<unsigned, std::vector<unsigned>> Taken;
};

} // namespace

MemberSelection::MemberSelection(
    const std::map<unsigned, std::string> &Compiled) {
  for (const auto &[Unit, Bitcode] : Compiled) {
    LLVMContext Context;
    auto Outline =
        cantFail(getLazyBitcodeModule({Bitcode, ""}, Context,
                                      /*ShouldLazyLoadMetadata=*/true));
    Symbols &Own = OfUnit[Unit];
    for (const GlobalValue &Each : Outline->global_values())
      if (!Each.hasLocalLinkage() && !Each.hasExternalWeakLinkage())
        (Each.isDeclarationForLinker() ? Own.Undefined : Own.Defined)
            .push_back(Each.getName().str());
  }
}

void MemberSelection::offer(unsigned Unit) {
  for (const std::string &Name : OfUnit[Unit].Defined)
    Offered.try_emplace(Name, Unit);
}

void MemberSelection::take(unsigned Unit) {
  if (Taken.insert(Unit))
    Defined.insert_range(OfUnit[Unit].Defined);
}

std::vector<unsigned> MemberSelection::finish() {
  auto Need = [&](StringRef Name) {
    if (!Defined.contains(Name) && Offered.contains(Name))
      take(Offered[Name]);
  };
  Need("main");
  for (size_t Next = 0; Next != Taken.size(); ++Next)
    for_each(OfUnit[Taken[Next]].Undefined, Need);
  return Taken.takeVector();
}

Expected<Program> ClangBuild::load(unsigned Executable,
                                   ArrayRef<unsigned> Optimized) {
  std::vector<unsigned> Linked = withNeeded(Executable);
  auto Compiled = compileToIR(Linked, Optimized);
  if (!Compiled)
    return Compiled.takeError();
  MemberSelection Selection(*Compiled);
  for (unsigned Product : Linked)
    for (const Input &Each : Links[Product].Inputs)
      for (const Member &Object : Each.Members)
        if (Object.Unit && Each.IsArchive && !Each.IsWhole)
          Selection.offer(*Object.Unit);
        else if (Object.Unit)
          Selection.take(*Object.Unit);

  std::vector<InputFile> Parts;
  auto AddPart = [&](StringRef Bitcode, StringRef Name) -> Error {
    if (Error Failure = parseAndVerify(Bitcode, Name, {}, Empty::Allowed)
                            .moveInto(Parts.emplace_back()))
      return Failure;
    Parts.back().Loaded->setFromSource();
    return Error::success();
  };
  SmallVector<StringRef> Others;
  for (unsigned Unit : Selection.finish()) {
    if (!is_contained(Optimized, Unit))
      Others.push_back(Compiled->at(Unit));
    else if (Error Failure = AddPart(Compiled->at(Unit), Units[Unit].Name))
      return Failure;
  }
  if (!Others.empty()) {
    Expected<std::string> Rest = linkBitcode(Others);
    if (!Rest)
      return inputError(Code::Unsupported,
                        "its files cannot be linked as IR: " +
                            toString(Rest.takeError()));
    if (Error Failure = AddPart(*Rest, nearbyPath(Products[Executable].Path)))
      return Failure;
    if (Parts.size() > 1)
      Parts.back().Loaded->setSkipsPasses();
  }
  Expected<InputFile> Whole = linkInputs(std::move(Parts));
  if (!Whole)
    return Whole.takeError();
  return Program{std::move(*Whole), listNativeLibraries(Linked)};
}

} // namespace irwhy::bisection
