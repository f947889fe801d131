// The function behind each command, and what it returns. To add a command,
// declare its function here and add its row to CommandTable.cpp.

#ifndef IRWHY_CLI_COMMANDS_H
#define IRWHY_CLI_COMMANDS_H

#include "cli/Options.h"
#include "project/Project.h"
#include "triage/Failure.h"
#include <variant>

namespace irwhy::cli {

/// From `run`, which leaves standard output and the exit status to the program.
struct RunAnswer {
  Diagnosis Result;
};

/// From `reduce`, whose exit status says whether a file was written.
struct ReduceAnswer {
  Diagnosis Result;
};

struct FlattenAnswer {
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

/// PrintAnswer.cpp prints each kind of result, and gives it an exit status.
struct Answer {
  /// A string is printed as one line.
  std::variant<std::string, Finding, Diagnosis, RunAnswer, ReduceAnswer,
               FlattenAnswer, TraceResult, project::Project, fields::Usage,
               triage::Triage>
      Result;
  Attachment File = {};
};

/// For an option that only prints \p Line, such as a path.
inline Expected<Answer> lineAnswer(Expected<std::string> Line) {
  if (!Line)
    return Line.takeError();
  return Answer{std::move(*Line)};
}

Expected<Answer> explainCommand(Invocation &Args);
Expected<Answer> runCommand(Invocation &Args);
Expected<Answer> checkCommand(Invocation &Args);
Expected<Answer> compareCommand(Invocation &Args);
Expected<Answer> reduceCommand(Invocation &Args);
Expected<Answer> bisectCommand(Invocation &Args);
Expected<Answer> fuzzCommand(Invocation &Args);
Expected<Answer> wrapCommand(Invocation &Args);
Expected<Answer> traceCommand(Invocation &Args);
Expected<Answer> flattenCommand(Invocation &Args);
Expected<Answer> fieldsCommand(Invocation &Args);
Expected<Answer> triageCommand(Invocation &Args);
Expected<Answer> mergeCommand(Invocation &Args);

} // namespace irwhy::cli

#endif
