// The one object that a command prints as JSON, and the parts that all share.

#ifndef IRWHY_REPORT_JSONWRITER_H
#define IRWHY_REPORT_JSONWRITER_H

#include "finding/Diagnosis.h"
#include "llvm/Support/JSON.h"

namespace irwhy {

class JsonWriter {
public:
  explicit JsonWriter(raw_ostream &OS);
  ~JsonWriter();

  void error(const Finding &Problem) {
    J.attributeObject("error", [&] { finding(Problem); });
  }

protected:
  void text(StringRef Key, StringRef Text);
  void textIfAny(StringRef Key, StringRef Text) {
    if (!Text.empty())
      text(Key, Text);
  }
  void texts(StringRef Key, ArrayRef<std::string> All);
  void location(const std::optional<Location> &Where);
  void finding(const Finding &Problem);
  void culprit(const Culprit &Pass);
  void evidence(bool IsProved) {
    text("evidence", IsProved ? "proved" : "tested");
  }
  /// An array with an object for each of \p All.
  void objects(StringRef Key, const auto &All, const auto &Write) {
    J.attributeArray(Key, [&] {
      for (const auto &Each : All)
        J.object([&] { Write(Each); });
    });
  }

  raw_ostream &OS;
  llvm::json::OStream J;
};

} // namespace irwhy

#endif
