// What is known about a project's tree. docs/triage.md gives the format, and
// llvm-project.json is the one that is built in.

#ifndef IRWHY_TRIAGE_TREE_H
#define IRWHY_TRIAGE_TREE_H

#include "support/LLVM.h"
#include "llvm/Support/Regex.h"
#include <optional>

namespace irwhy::triage {

struct Tree {
  struct Named {
    std::string Name, Folder;
    /// For a suite: whether its tests run code on the builder's own target.
    bool IsNative = false;
  };
  /// Regular expressions. The others may use the groups of the first.
  struct Rule {
    std::string Changed;
    std::optional<std::string> Failed, Command, Pass, Frames, Builder, Message;
    /// Plain text, which may use the groups too.
    std::string Part, Target, Why;
    bool IsToolchain = false, IsOnlyForTests = false;
  };
  /// One that starts no other program.
  struct Program {
    std::string Name;
    /// Patterns for its arguments.
    std::optional<std::string> With, Unless;
    std::vector<std::string> Parts;
  };
  struct Target {
    std::string Name;
    /// A pattern for how its triples start, and a looser one for any word that
    /// hints at it.
    std::string Triple, Words;
    bool CanBeHost = true;
  };
  struct Builder {
    std::string Name;
    bool Bootstraps = true;
  };

  static StringRef builtInText();
  static Expected<Tree> parse(StringRef Text, StringRef Name);

  /// The suite of the test that lit names so, or null.
  const Named *suiteOfTest(StringRef Name) const;
  /// The file of a lit test from the root, or nothing.
  std::string fileOfTest(StringRef Name) const;
  /// lit's name for the test in this file, or nothing.
  std::string testOfFile(StringRef InLog) const;
  /// The part of \p InLog from the root on, or nothing.
  std::string fromRoot(StringRef InLog) const;
  /// The source of a header that a build has copied, or else \p InLog.
  std::string sourceOf(StringRef InLog) const;

  std::string Build = "build", Lit = "lit";
  std::vector<Named> Suites, Installed, Checks;
  std::vector<std::string> Projects;
  std::vector<Rule> Reach, Tests, Runtimes, Environment;
  std::vector<Program> Programs;
  std::vector<Target> Targets;
  std::vector<Builder> Builders;
  /// Patterns for the sources that the builder's own compiler compiles, and for
  /// the errors that any code in a program can cause.
  std::optional<std::string> HostSources, LinkedErrors;
};

/// \p Pattern with what \p Groups matched in place of `\1` to `\9`.
std::string withGroups(StringRef Pattern, ArrayRef<StringRef> Groups);
/// The same for plain text.
std::string textWithGroups(StringRef Text, ArrayRef<StringRef> Groups);

} // namespace irwhy::triage

#endif
