// A build by Cargo, whose units are crates.
//
// A crate records exactly which build of each dependency it was compiled
// against. So when one is compiled in another way, all that use it are too.

#include "bisect/Build.h"
#include "bisect/CommandLine.h"
#include "ir/Rust.h"
#include "support/Files.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::bisection {
namespace {

class CargoBuild final : public Build {
public:
  CargoBuild(const Recording &Recorded, StringRef Work);

  Expected<Words> make(ArrayRef<unsigned> Wanted, const Attempt &How) override;
  Expected<std::string> logPasses(unsigned Unit, Setting How) override;
  Words forLLVM(const Twine &Option) const override {
    return {("-Cllvm-args=" + Option).str()};
  }
  std::string flagForLevel(StringRef Level) const override {
    return ("-Copt-level=" + Level).str();
  }
  bool isRust() const override { return true; }
  Expected<Program> load(unsigned Executable,
                         ArrayRef<unsigned> Optimized) override;

private:
  struct Crate {
    const RecordedCommand *Command;
    /// All that it uses, however indirectly. Each comes after those it uses.
    SetVector<unsigned> Dependencies = {};
  };
  /// The path of each crate that was compiled again.
  using Rebuilt = std::map<unsigned, std::string>;

  std::optional<unsigned> crateIn(StringRef Word) const;
  /// rustc chooses the name of the file, so the job's output is its folder.
  Job jobFor(unsigned Unit, const Attempt &How, const Rebuilt &Made) const;
  Error rebuild(unsigned Unit, const Attempt &How, Rebuilt &Made) const;
  Error rebuildDependencies(unsigned Unit, const Attempt &How,
                            Rebuilt &Made) const;

  std::vector<Crate> Crates;
  /// By the path of the rlib, less its extension.
  StringMap<unsigned> Libraries;
  std::vector<unsigned> CrateOfProduct;
};

} // namespace

std::unique_ptr<Build> makeCargoBuild(const Recording &Recorded,
                                      StringRef Work) {
  return std::make_unique<CargoBuild>(Recorded, Work);
}

std::optional<unsigned> CargoBuild::crateIn(StringRef Word) const {
  if (!Word.consume_front("--extern="))
    return std::nullopt;
  auto Found = Libraries.find(Word.split('=').second.rsplit('.').first);
  return Found == Libraries.end() ? std::nullopt : std::optional(Found->second);
}

CargoBuild::CargoBuild(const Recording &Recorded, StringRef Work)
    : Build(Work) {
  for (const RecordedCommand &Command : Recorded.Commands) {
    if (!Command.IsRustc)
      continue;
    if (StringRef Path = Command.Outputs.front().Path;
        Path.consume_back(".rlib"))
      Libraries[Path] = Crates.size();
    Crates.push_back({&Command});
    const Words &Arguments = Command.Arguments;
    auto Root = find_if(Arguments,
                        [](StringRef Word) { return Word.ends_with(".rs"); });
    Units.push_back({Root == Arguments.end()
                         ? lastValue(Arguments, "--crate-name=").str()
                         : nearbyPath(absolutePath(*Root, Command.Folder)),
                     lastValue(Arguments, "-Copt-level=", "0").str()});
    for (StringRef Word : Arguments)
      if (Word.consume_front("-Cllvm-args="))
        append_values(Units.back().Flags, "-mllvm", Word.str());
  }
  // With pipelining, a crate may end before one that it uses.
  auto Collect = [&](auto &Self, unsigned Unit) -> void {
    for (StringRef Word : Crates[Unit].Command->Arguments)
      if (std::optional<unsigned> Used = crateIn(Word);
          Used && !Crates[Unit].Dependencies.contains(*Used)) {
        Self(Self, *Used);
        Crates[Unit].Dependencies.insert_range(Crates[*Used].Dependencies);
        Crates[Unit].Dependencies.insert(*Used);
      }
  };
  for (auto [Unit, Each] : enumerate(Crates)) {
    Collect(Collect, Unit);
    if (!Each.Command->Links)
      continue;
    Product Made{Each.Command->Outputs.front().Path,
                 {Each.Dependencies.begin(), Each.Dependencies.end()}};
    Made.Units.push_back(Unit);
    for (StringRef Word : Each.Command->Arguments)
      Made.Unrecorded += Word.starts_with("--extern=") &&
                         Word.ends_with(".rlib") && !crateIn(Word);
    Products.push_back(std::move(Made));
    CrateOfProduct.push_back(Unit);
  }
}

Build::Job CargoBuild::jobFor(unsigned Unit, const Attempt &How,
                              const Rebuilt &Made) const {
  const RecordedCommand &Command = *Crates[Unit].Command;
  Setting Own = How.of(Unit);
  bool IsForIR = is_contained(Own.Flags, "-Cno-prepopulate-passes");
  // At level 0, rustc would turn on checks that the build did not have.
  Job New{&Command, {}, "", Units[Unit].Name};
  if (Units[Unit].Level != "0")
    New.Arguments.emplace_back("-Cdebug-assertions=off");
  for (StringRef Word : Command.Arguments) {
    auto StartsWithAny = [&](std::initializer_list<StringRef> All) {
      return any_of(All,
                    [&](StringRef Each) { return Word.starts_with(Each); });
    };
    if (std::optional<unsigned> Used = crateIn(Word);
        Used && Made.contains(*Used))
      New.Arguments.push_back(
          ("--extern=" + Word.split('=').second.split('=').first + "=" +
           Made.at(*Used))
              .str());
    else if (!StartsWithAny({"--out-dir=", "--emit=", "--error-format=",
                             "--json=", "-Cincremental="}) &&
             !(IsForIR &&
               StartsWithAny({"-Clto", "-Cembed-bitcode=", "-Cstrip="})))
      New.Arguments.push_back(Word.str());
  }
  for (unsigned Used : Crates[Unit].Dependencies)
    if (Made.contains(Used))
      New.Arguments.push_back(
          ("-Ldependency=" + sys::path::parent_path(Made.at(Used))).str());
  append_range(New.Arguments, Own.Flags);
  if (!Own.IsOptimized)
    New.Arguments.push_back(flagForLevel("0"));
  // Threads would number the passes in another order each time.
  if (Own.PassLimit)
    append_values(
        New.Arguments, "-Ccodegen-units=1",
        forLLVM("-opt-bisect-limit=" + Twine(*Own.PassLimit)).front());
  if (Command.Links && !How.Probe.empty())
    New.Arguments.push_back("-Clink-arg=" + How.Probe);
  New.Output = pathFor(Command.Outputs.front().Hash + join(New.Arguments, " "));
  New.Arguments.push_back("--out-dir=" + New.Output + ".new");
  return New;
}

Error CargoBuild::rebuild(unsigned Unit, const Attempt &How,
                          Rebuilt &Made) const {
  const Crate &Own = Crates[Unit];
  if (Made.contains(Unit) || (How.of(Unit) == Setting() &&
                              (!Own.Command->Links || How.Probe.empty()) &&
                              none_of(Own.Dependencies, [&](unsigned Used) {
                                return Made.contains(Used);
                              })))
    return Error::success();
  Job Compile = jobFor(Unit, How, Made);
  Made[Unit] = (Compile.Output + "/" +
                sys::path::filename(Own.Command->Outputs.front().Path))
                   .str();
  return run(Compile);
}

Error CargoBuild::rebuildDependencies(unsigned Unit, const Attempt &How,
                                      Rebuilt &Made) const {
  for (unsigned Used : Crates[Unit].Dependencies)
    if (Error Failure = rebuild(Used, How, Made))
      return Failure;
  return Error::success();
}

Expected<Words> CargoBuild::make(ArrayRef<unsigned> Wanted,
                                 const Attempt &How) {
  Rebuilt Made;
  Words Paths;
  for (unsigned Product : Wanted) {
    unsigned Unit = CrateOfProduct[Product];
    if (Error Failure = rebuildDependencies(Unit, How, Made))
      return Failure;
    if (Error Failure = rebuild(Unit, How, Made))
      return Failure;
    Paths.push_back(Made.contains(Unit) ? Made[Unit] : "");
  }
  return Paths;
}

Expected<std::string> CargoBuild::logPasses(unsigned Unit, Setting How) {
  How.PassLimit = -1;
  Job Listing = jobFor(Unit, {{{Unit, How}}}, {});
  Expected<ChildResult> Ran = runCompiler(*Listing.Like, Listing.Arguments);
  if (!Ran)
    return Ran.takeError();
  return std::move(Ran->Log);
}

Expected<Program> CargoBuild::load(unsigned Executable,
                                   ArrayRef<unsigned> Optimized) {
  Attempt AsIR;
  for (unsigned Unit : Products[Executable].Units)
    AsIR.Units[Unit].Flags = flagsForIR(
        {.Level = is_contained(Optimized, Unit) ? Units[Unit].Level : "0"});
  unsigned Root = CrateOfProduct[Executable];
  Rebuilt Made;
  if (Error Failure = rebuildDependencies(Root, AsIR, Made))
    return Failure;
  Job Last = jobFor(Root, AsIR, Made);
  Expected<ChildResult> Ran = runCompiler(*Last.Like, Last.Arguments);
  if (!Ran)
    return Ran.takeError();
  Words OwnParts;
  for (unsigned Unit : Optimized)
    if (Made.contains(Unit))
      OwnParts.push_back(Made[Unit]);
  Expected<InputFile> IR =
      loadLinkedCrate(Ran->Log, Units[Root].Name, OwnParts);
  if (!IR)
    return IR.takeError();
  return Program{std::move(*IR), {}};
}

} // namespace irwhy::bisection
