#include "cli/Installed.h"
#include "support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::cli {

Expected<std::string> findInstalled(const Twine &Name, const Invocation &Args) {
  SmallString<128> Path(sys::path::parent_path(sys::path::parent_path(
      sys::fs::getMainExecutable(Args.Program.c_str(), nullptr))));
  sys::path::append(Path, "lib", Name);
  if (!sys::fs::exists(Path))
    return createStringError("a part of irwhy is missing: " + Path);
  return std::string(Path);
}

Expected<std::string> countingFlags(const Invocation &Args) {
  Expected<std::string> Path =
      findInstalled(Args.Fields.CountsOptimized ? "irwhy/fields-optimized.cfg"
                                                : "irwhy/fields-source.cfg",
                    Args);
  if (!Path)
    return Path.takeError();
  // A shell splits at the first three, and `-Wl,` and the loader at the others.
  if (size_t At = Path->find_first_of(" \t\n,:"); At != std::string::npos)
    return badUsage("cannot pass " + *Path + " in a flag, since it has " +
                        quote(Path->substr(At, 1)) + " in it",
                    "install irwhy in another folder");
  return "--config=" + *Path;
}

} // namespace irwhy::cli
