// How the stand-ins hand their records to irwhy.

#ifndef IRWHY_BISECT_RECORDFILE_H
#define IRWHY_BISECT_RECORDFILE_H

#include "bisect/Recording.h"
#include "finding/Archive.h"

namespace irwhy::bisection {

/// It names the work folder. Without it, a stand-in only runs the compiler.
constexpr const char *WorkVariable = "IRWHY_RECORD_TO";
/// A hash of each variable that irwhy itself was given. Those are not recorded,
/// since they may be secrets.
constexpr const char *InheritedVariable = "IRWHY_INHERITED";

inline std::string recordsIn(StringRef Work) {
  return (Work + "/records").str();
}

inline void listFields(RecordedFile &File, Archive &Field) {
  Field("argument", File.Argument);
  Field("path", File.Path);
  Field("hash", File.Hash);
}

inline void listFields(RecordedCommand &Command, Archive &Field) {
  Field("rustc", Command.IsRustc);
  Field("compiler", Command.Compiler);
  Field("arguments", Command.Arguments);
  Field("folder", Command.Folder);
  Field("environment", Command.Environment);
  Field("inputs", Command.Inputs);
  Field("outputs", Command.Outputs);
  Field("links", Command.Links);
}

} // namespace irwhy::bisection

#endif
