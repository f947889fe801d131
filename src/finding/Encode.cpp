// One list of each struct's fields serves both directions.

#include "finding/Encode.h"
#include <cstring>

using namespace llvm;

namespace irwhy {
namespace {

class Archive {
public:
  Archive() = default;
  explicit Archive(StringRef Bytes) : Unread(Bytes) {}

  std::string Written;

  void operator()(auto &...Fields) { (move(Fields), ...); }

private:
  void moveBytes(void *Data, size_t Size) {
    if (!Unread)
      return void(Written.append(static_cast<const char *>(Data), Size));
    std::memcpy(Data, Unread->data(), Size);
    Unread = Unread->drop_front(Size);
  }
  void moveSize(auto &Sequence) {
    size_t Size = Sequence.size();
    move(Size);
    Sequence.resize(Size);
  }

  template <typename T>
    requires std::is_scalar_v<T>
  void move(T &Plain) {
    moveBytes(&Plain, sizeof(T));
  }
  void move(std::string &Text) {
    moveSize(Text);
    moveBytes(Text.data(), Text.size());
  }
  template <typename T> void move(std::vector<T> &All) {
    moveSize(All);
    for (T &Each : All)
      move(Each);
  }
  template <typename T> void move(std::optional<T> &Maybe) {
    bool IsThere = Maybe.has_value();
    move(IsThere);
    if (IsThere)
      move(Maybe ? *Maybe : *(Maybe = T{}));
  }
  void move(SourcePosition &At) {
    (*this)(At.File, At.Line, At.Column, At.Text);
  }
  void move(Location &At) {
    (*this)(At.File, At.Function, At.Line, At.Column, At.Text, At.Length,
            At.Source, At.Compiled);
  }
  void move(Note &Each) { (*this)(Each.Message, Each.Where, Each.Shown); }
  void move(Finding &Each) {
    (*this)(Each.Kind, Each.Message, Each.Level, Each.Where, Each.Label,
            Each.Notes, Each.Help);
  }

  std::optional<StringRef> Unread;
};

} // namespace

std::string encodeFindings(std::vector<Finding> Findings) {
  Archive Writer;
  Writer(Findings);
  return std::move(Writer.Written);
}

std::vector<Finding> decodeFindings(StringRef Bytes) {
  std::vector<Finding> Findings;
  Archive Reader(Bytes);
  Reader(Findings);
  return Findings;
}

} // namespace irwhy
