// Whether a failure can depend on the change at all.
//
// A test depends on its own file, the files that its commands name, its lit
// configuration, and the sources of the programs that it runs. If the builder
// bootstraps, all of that also depends on the toolchain. So a change to
// llvm-reduce cannot break a test that runs only llc and FileCheck, and a
// change to clang can break it only in a second stage.
//
// It errs toward "can". A file with no rule in the tree, a program that the
// tree does not list, and a command that the log leaves out may do anything.

#ifndef IRWHY_TRIAGE_DEPENDENCIES_H
#define IRWHY_TRIAGE_DEPENDENCIES_H

#include "triage/BuildFolder.h"
#include "triage/Targets.h"

namespace irwhy::triage {

struct Dependence {
  bool IsPossible = true;
  /// Why it is not, for each kind of changed file. Or else why it is, if there
  /// is more to say than that nothing rules it out.
  std::vector<std::string> Reasons = {};
  /// Whether it would be ruled out if the builder were known not to bootstrap.
  bool AssumesBootstrap = false;
};

/// What is known of the build that wrote the log.
struct BuildInfo {
  /// The builder's name, if the log has it.
  std::string Builder = {};
  /// What the user says, which overrides the log.
  std::optional<bool> Bootstraps = {};
  BuildFolder *Folder = nullptr;
};

class Dependencies {
public:
  Dependencies(const Change &Patch, const Tree &Project, BuildInfo Build);

  Dependence find(const Failure &Failed, const FailedFile &File) const;

private:
  /// The changed files that one rule of the tree treats alike.
  struct FileGroup {
    std::vector<StringRef> Paths = {};
    /// What they can break. Unset for anything.
    std::optional<llvm::Regex> Failed = {};
    /// The programs through which they can break any other test too.
    llvm::Regex Programs = {};
    std::string Part = {}, Target = {}, Why = {};
    bool IsUnused = false, IsToolchain = true, IsOnlyForTests = false;

    std::string describe() const;
  };
  struct Program {
    const Tree::Program &Listed;
    llvm::Regex Name, With, Unless;
  };
  /// One failure, and what it runs.
  struct Subject;

  Subject subjectOf(const Failure &Failed, const FailedFile &File) const;
  const Tree::Program *findProgram(const Invocation &Run) const;
  std::optional<bool> bootstraps(StringRef Clues) const;
  std::string findNamedInput(const Subject &Test) const;
  std::optional<Dependence> askBuildFolder(const FileGroup &Files,
                                           const Subject &Test) const;
  std::string ruleOutTestFiles(const FileGroup &Files,
                               const Failure &Failed) const;
  Dependence findWithinStage(const FileGroup &Files, const Subject &Test) const;

  const Change &Patch;
  const Tree &Project;
  BuildInfo Build;
  Targets Backends;
  std::vector<FileGroup> Groups;
  std::vector<Program> Programs;
  std::vector<llvm::Regex> Builders;
  llvm::Regex HostSources, LinkedErrors;
  /// The folders, two or more deep, that hold a changed file.
  llvm::StringMap<StringRef> Ancestors;
};

} // namespace irwhy::triage

#endif
