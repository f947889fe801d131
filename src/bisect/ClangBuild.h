// A build of C and C++.
//
// An object in a link, or in an archive in a link, is known by its contents. So
// it does not matter what has moved, renamed or archived it on the way.

#ifndef IRWHY_BISECT_CLANGBUILD_H
#define IRWHY_BISECT_CLANGBUILD_H

#include "bisect/Build.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/Archive.h"

namespace irwhy::bisection {

class ClangBuild final : public Build {
public:
  ClangBuild(const Recording &Recorded, StringRef Work);

  Expected<Words> make(ArrayRef<unsigned> Wanted, const Attempt &How) override;
  Expected<std::string> logPasses(unsigned Unit, Setting How) override;
  Expected<std::string> logLinkPasses(unsigned Product,
                                      const Attempt &Given) override;
  Words listFunctions(unsigned Unit) override;
  Words forLLVM(const Twine &Option) const override {
    return {"-mllvm", Option.str()};
  }
  std::string flagForLevel(StringRef Level) const override {
    return ("-O" + Level).str();
  }
  // ClangProgram.cpp
  Expected<Program> load(unsigned Executable,
                         ArrayRef<unsigned> Optimized) override;

private:
  /// How a unit was compiled.
  struct Compilation {
    const RecordedCommand *Command;
    std::string Source;
    /// Of its object. Empty if the command went straight on to link.
    std::string Hash;
    /// It differs whenever what the unit is compiled from does.
    std::string Key;
  };
  struct Member {
    std::string Name;
    /// Unset for one that no recorded command has compiled.
    std::optional<unsigned> Unit;
    StringRef Bytes;
  };
  /// One argument of a link.
  struct Input {
    unsigned Argument;
    /// As the linker read it.
    std::string Path;
    bool IsArchive = false, IsWhole = false;
    /// An object is its own one member. A shared library has none.
    std::vector<Member> Members = {};
    std::optional<unsigned> Shared = {};
  };
  struct Link {
    const RecordedCommand *Command;
    std::vector<Input> Inputs = {};
  };

  unsigned addUnit(const RecordedCommand &Command, unsigned Source,
                   StringRef Hash);
  void addLink(const RecordedCommand &Command);
  Input readInput(const RecordedCommand &Command, const RecordedFile &File);

  /// The arguments that compile \p Unit, but for its source and its output.
  Words flagsFor(unsigned Unit, const Setting &How) const;
  Expected<std::string> unoptimizedBitcode(unsigned Unit);
  Expected<Job> compileJob(unsigned Unit, const Setting &How);
  std::string objectFor(unsigned Unit, const Setting &How) const;
  Expected<std::string> archiveFor(const Input &Archive, const Attempt &How);
  Expected<Job> linkJob(unsigned Product, const Attempt &How);
  bool changes(unsigned Product, const Attempt &How) const;
  Error compileFor(ArrayRef<unsigned> Wanted, const Attempt &How);

  // ClangProgram.cpp
  Expected<std::map<unsigned, std::string>>
  compileToIR(ArrayRef<unsigned> Linked, ArrayRef<unsigned> Optimized);
  Words listNativeLibraries(ArrayRef<unsigned> Linked) const;

  /// Whether the compiler reads and writes the same bitcode as irwhy.
  bool IsOwnRelease;
  std::vector<Compilation> Compilations;
  std::vector<Link> Links;
  llvm::StringMap<unsigned> UnitsByHash, ProductsByHash;
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> Archives;
  /// A thin archive holds the bytes of its members.
  std::vector<std::unique_ptr<llvm::object::Archive>> Opened;
};

} // namespace irwhy::bisection

#endif
