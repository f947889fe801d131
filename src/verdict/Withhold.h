// Versions of a program that tell the optimizer less.

#ifndef IRWHY_VERDICT_WITHHOLD_H
#define IRWHY_VERDICT_WITHHOLD_H

#include "ir/Annotations.h"
#include "verdict/Version.h"

namespace irwhy {

/// The annotations of all the files of a program, in one order.
class AnnotatedProgram {
public:
  /// Of a copy of \p From. There are none if that cannot be read.
  explicit AnnotatedProgram(const Version &From);
  /// Of the user's own files, so that they have places. These are not withheld.
  AnnotatedProgram(ArrayRef<const LoadedModule *> Files,
                   const LoadedModule &Whole);

  ArrayRef<Annotation> annotations() const { return All; }
  const LoadedModule &fileOf(size_t Index) const { return *FileOf[Index]; }

  /// That version without the annotations that \p IsWithheld is true of, by
  /// their index. It does not exist if the IR is then invalid. In the text of
  /// another release, all that are spelt alike go together.
  Version withhold(function_ref<bool(size_t)> IsWithheld) &&;

private:
  void list(const LoadedModule &File, const LoadedModule &Whole);

  const Version *From = nullptr;
  std::vector<std::unique_ptr<LoadedModule>> Copies;
  std::vector<Annotation> All;
  std::vector<const LoadedModule *> FileOf;
};

/// With these functions and variables visible to other modules, so that passes
/// keep them, and assume nothing about their callers or their contents.
Version withExternal(const Version &From, ArrayRef<std::string> Names);
/// With these functions `noinline`. There is none for another release's text.
Version withoutInlining(const Version &From, ArrayRef<std::string> Names);

/// As `__attribute__((optnone))` does.
void markOptNone(Function &F);
Version withOptNone(const Version &From, ArrayRef<std::string> Names);

} // namespace irwhy

#endif
