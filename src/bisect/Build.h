// A recorded build, of which any part can be made again in another way.
//
// All that it makes goes to the work folder, under a name that says how it was
// made. So an attempt compiles and links only what no earlier one has.

#ifndef IRWHY_BISECT_BUILD_H
#define IRWHY_BISECT_BUILD_H

#include "bisect/Recording.h"
#include "ir/Load.h"
#include "support/Child.h"
#include <map>

namespace irwhy::bisection {

/// How one unit is compiled. By default, as the build did.
struct Setting {
  bool IsOptimized = true;
  /// After the build's own.
  Words Flags = {};
  /// The functions that are marked `optnone`.
  Words OptNone = {};
  /// As for `-opt-bisect-limit`.
  std::optional<int> PassLimit = {};

  bool operator==(const Setting &) const = default;
  std::string key() const;
};

/// One way to build the project.
struct Attempt {
  /// By unit. Those that are left out are as built.
  std::map<unsigned, Setting> Units;
  /// For the passes that run at link time.
  std::optional<int> LinkPassLimit = {};
  /// An object file to link into each executable.
  std::string Probe = {};

  Setting of(unsigned Unit) const {
    auto Found = Units.find(Unit);
    return Found == Units.end() ? Setting() : Found->second;
  }
};

/// What is optimized as a whole: a source file, or a crate.
struct Unit {
  std::string Name;
  /// As after `-O`.
  std::string Level;
  /// Its flags, as clang's.
  Words Flags = {};
};

/// An executable or a shared library that the build has left.
struct Product {
  std::string Path;
  /// Those that it has in it, and not those of its shared libraries.
  std::vector<unsigned> Units = {};
  /// The products that it is linked with.
  std::vector<unsigned> Needs = {};
  bool IsExecutable = true, UsesLTO = false;
  /// How many of its objects no recorded command has compiled.
  unsigned Unrecorded = 0;
};

/// An executable as IR.
struct Program {
  InputFile IR;
  /// What else it is linked with, as for exec::NativeLibraries.
  Words Libraries;
};

class Build {
public:
  virtual ~Build() = default;

  std::vector<Unit> Units;
  std::vector<Product> Products;

  /// The path of each of \p Wanted, as \p How makes it. Empty for one that it
  /// does not change.
  virtual Expected<Words> make(ArrayRef<unsigned> Wanted,
                               const Attempt &How) = 0;
  /// What `-opt-bisect-limit` prints for a unit, or for the link of a product.
  virtual Expected<std::string> logPasses(unsigned Unit, Setting How) = 0;
  virtual Expected<std::string> logLinkPasses(unsigned, const Attempt &) {
    return "";
  }
  /// Those that Setting::OptNone can name.
  virtual Words listFunctions(unsigned) { return {}; }
  /// The words with which the compiler hands \p Option to LLVM.
  virtual Words forLLVM(const Twine &Option) const = 0;
  virtual std::string flagForLevel(StringRef Level) const = 0;
  virtual bool isRust() const { return false; }

  /// Only the \p Optimized units are parts that passes may change.
  virtual Expected<Program> load(unsigned Executable,
                                 ArrayRef<unsigned> Optimized) = 0;
  /// \p Root and the shared libraries that it needs, however indirectly.
  std::vector<unsigned> withNeeded(unsigned Root) const;

protected:
  explicit Build(StringRef Work) : Work(Work) {}

  /// Where the file goes that \p Key describes.
  std::string pathFor(const Twine &Key, StringRef Extension = "") const;

  /// A command that writes Output + ".new", which is then renamed.
  struct Job {
    const RecordedCommand *Like;
    Words Arguments;
    std::string Output, Subject;
  };
  /// Runs, on all cores, those whose output is not there yet.
  static Error run(ArrayRef<Job> Jobs);
  /// Runs \p Like's compiler with other arguments.
  static Expected<ChildResult> runCompiler(const RecordedCommand &Like,
                                           ArrayRef<std::string> Arguments);

  const std::string Work;
};

/// \p Recorded must outlive these.
std::unique_ptr<Build> makeClangBuild(const Recording &Recorded,
                                      StringRef Work);
std::unique_ptr<Build> makeCargoBuild(const Recording &Recorded,
                                      StringRef Work);

/// Where all that attempts make is.
inline std::string attemptsIn(StringRef Work) {
  return (Work + "/attempts").str();
}

} // namespace irwhy::bisection

#endif
