// Opens a log, and chooses its reader by how it starts.

#include "finding/Finding.h"
#include "support/Files.h"
#include "triage/formats/Readers.h"
#include "llvm/ADT/ScopeExit.h"

using namespace llvm;

namespace irwhy::triage {

llvm::Error readLog(StringRef Path, Log &Read) {
  StringRef Name = Path == "-" ? "<stdin>" : Path;
  auto Unreadable = [&](std::error_code Why) {
    return inputError(Code::UnreadableInput,
                      "cannot read " + Name + ": " + Why.message());
  };
  ErrorOr<sys::fs::file_t> File = openInput(Path);
  if (!File)
    return Unreadable(File.getError());
  scope_exit Close([&] { std::ignore = sys::fs::closeFile(*File); });

  Stream In(*File);
  StringRef Start = In.peek(512).take_front(512).ltrim();
  if (Start.take_front(16).contains('\0') || Start.starts_with("\x1f\x8b"))
    return inputError(Code::UnreadableInput,
                      Name + " is not a log: it is not text",
                      "if it is compressed, write `zcat LOG | irwhy triage -`");
  if (Start.starts_with("<?xml") || Start.starts_with("<testsuite"))
    readJUnit(In, Read);
  else if (Start.consume_front("{") &&
           (Start.ltrim().starts_with("\"__version__\"") ||
            Start.ltrim().starts_with("\"tests\"") ||
            Start.ltrim().starts_with("\"elapsed\"")))
    readLitJson(In, Read);
  else
    readText(In, Read);
  Read.Hash = In.hash();
  if (In.error())
    return Unreadable(In.error());
  if (!Read.IsRecognized)
    return inputError(
        Code::UnreadableInput,
        Name + " is not a log: it has no output of a build or a test",
        "give the output of lit, ninja, make or GoogleTest, or a buildbot's "
        "comment");
  return Error::success();
}

Expected<Log> readLog(StringRef Path) {
  Log Read;
  if (llvm::Error Failure = readLog(Path, Read))
    return Failure;
  return Read;
}

} // namespace irwhy::triage
