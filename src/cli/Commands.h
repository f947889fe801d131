#ifndef IRWHY_CLI_COMMANDS_H
#define IRWHY_CLI_COMMANDS_H

#include "cli/Options.h"
#include "project/Project.h"
#include "triage/Failure.h"
#include <variant>

namespace irwhy::cli {

struct Flattened {
  /// Empty if it has gone to a file.
  std::string Text;
  /// The constant expressions that stay, if they were asked for.
  std::vector<Note> Kept;
};

/// A file that goes with an answer. With no path, there is none.
struct Attachment {
  /// Such as "the page".
  StringRef Role = {};
  std::string Path = {}, Contents = {};
};

using Answer = std::variant<Diagnosis, project::Project, Life, Flattened,
                            fields::Usage, triage::Triage>;

/// The user of C++ source has never seen its mangled names.
void demangleNames(Finding &Problem);

/// The answer of `run`, `explain` or `reduce`.
Expected<Diagnosis> diagnoseInput(const InputFile &Input, const OptFlags &Flags,
                                  Invocation &Args);

/// Answers \p Args. Unless it wants JSON, `run` passes the program's output on
/// as it is made.
Expected<Answer> answer(Invocation &Args, Attachment &ToSave);

} // namespace irwhy::cli

#endif
