#include "triage/formats/Results.h"
#include "triage/Stream.h"

using namespace llvm;

namespace irwhy::triage {

void TestOutput::extendLine(StringRef Piece) {
  Line += Piece.take_front(Stream::MaxLineBytes - Line.size());
}

void TestOutput::add(StringRef Piece) {
  for (size_t End; (End = Piece.find_first_of("\r\n")) != StringRef::npos;
       Piece = Piece.drop_front(End + 1)) {
    extendLine(Piece.take_front(End));
    bool EndsCRLF = EndedInReturn && Piece[End] == '\n' && Line.empty();
    EndedInReturn = Piece[End] == '\r';
    if (!EndsCRLF)
      Digested.add(clean(Line, Scratch));
    Line.clear();
  }
  extendLine(Piece);
}

Failure TestOutput::finish(Failure Header) && {
  add("\n");
  return std::move(Digested).finish(std::move(Header));
}

static void reportIncomplete(Log &Into, Failure Rest) {
  Into.IsCut = Rest.IsCut = true;
  if (Into.IsRecognized)
    Into.add(std::move(Rest));
}

void reportCutOff(Log &Into) {
  reportIncomplete(Into, {.Name = "the results that are cut off"});
}

void reportUnreadable(Log &Into, const Twine &Why) {
  reportIncomplete(Into, {.Name = "the results that could not be read",
                          .Lines = {Why.str()}});
}

} // namespace irwhy::triage
