// A child that works while its parent goes on.
//
// It is otherwise like the one of runInChild(). Its output goes to anonymous
// memory, so it can end, and free its own, before the parent asks for that.

#ifndef IRWHY_SUPPORT_BACKGROUND_H
#define IRWHY_SUPPORT_BACKGROUND_H

#include "support/Child.h"

namespace irwhy {

class BackgroundChild {
public:
  /// Forks, and calls \p Work in the child.
  static Expected<std::unique_ptr<BackgroundChild>>
  start(const ChildLimits &Limits, function_ref<void(raw_ostream &)> Work);
  /// Ends the child, if it is still there.
  ~BackgroundChild();

  /// A fork of the parent inherits this object, but not the child.
  bool isOwn() const;
  /// Waits for its end.
  ChildResult wait();
  /// Waits for at most that long, and returns whether it has ended.
  bool endsWithin(std::chrono::steady_clock::duration Limit);
  /// What it has written since the last call. wait() then has no output.
  std::string takeOutput();
  /// In a later child of the same parent: waits for its end, however that came
  /// about, and returns its output.
  std::string waitAsSibling();

  /// In the child: forks, and returns true in the copy, which goes on with the
  /// work. In the child itself it returns false, after the next resume().
  static bool continueInCopy();
  /// Waits for that copy to end, and returns its output. Nothing if it failed,
  /// or if the child has ended.
  std::optional<std::string> waitForCopy();
  void resume();

private:
  struct State;

  BackgroundChild();
  std::string readOutput() const;

  /// In a background child, its own.
  static inline State *OfThisProcess = nullptr;
  std::unique_ptr<State> Own;
};

} // namespace irwhy

#endif
