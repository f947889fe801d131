// The checked containers of -D_GLIBCXX_DEBUG. Each keeps lists of its
// iterators, and an iterator is valid while its version is its container's.

#include <cstdio>
#include <cstdlib>
#include <debug/unordered_set>
#include <utility>

namespace __gnu_debug {
namespace {

using Iterator = _Safe_iterator_base;
using LocalIterator = _Safe_local_iterator_base;
using Sequence = _Safe_sequence_base;
using Table = _Safe_unordered_container_base;
using Guard = __gnu_cxx::__scoped_lock;

/// Guards the lists of every container.
__gnu_cxx::__mutex Lists;

void attach(Iterator &Added, Sequence &Owner, Iterator *&First) {
  Added._M_sequence = &Owner;
  Added._M_version = Owner._M_version;
  Added._M_next = std::exchange(First, &Added);
  if (Added._M_next)
    Added._M_next->_M_prior = &Added;
}

void detach(Iterator &Gone, Iterator *&Mutable, Iterator *&Constant) {
  Gone._M_unlink();
  for (Iterator **First : {&Mutable, &Constant})
    if (*First == &Gone)
      *First = Gone._M_next;
  Gone._M_reset();
}

void forEach(Iterator *Mutable, Iterator *Constant, auto Visit) {
  for (Iterator *Next : {Mutable, Constant})
    while (Next)
      Visit(*std::exchange(Next, Next->_M_next));
}

void detachAll(Iterator *&Mutable, Iterator *&Constant) {
  Guard Locked(Lists);
  forEach(std::exchange(Mutable, nullptr), std::exchange(Constant, nullptr),
          [](Iterator &Each) { Each._M_reset(); });
}

template <typename Container>
void swapLists(Container &A, Container &B, Iterator *Container::*Mutable,
               Iterator *Container::*Constant) {
  Guard Locked(Lists);
  std::swap(A.*Mutable, B.*Mutable);
  std::swap(A.*Constant, B.*Constant);
  for (Container *Owner : {&A, &B})
    forEach(Owner->*Mutable, Owner->*Constant,
            [&](Iterator &Each) { Each._M_sequence = Owner; });
}

} // namespace

__gnu_cxx::__mutex &Sequence::_M_get_mutex() noexcept { return Lists; }
__gnu_cxx::__mutex &Iterator::_M_get_mutex() noexcept { return Lists; }

void Sequence::_M_detach_all() { detachAll(_M_iterators, _M_const_iterators); }

void Sequence::_M_detach_singular() {
  Guard Locked(Lists);
  forEach(_M_iterators, _M_const_iterators, [](Iterator &Each) {
    if (Each._M_singular())
      Each._M_detach_single();
  });
}

void Sequence::_M_revalidate_singular() {
  Guard Locked(Lists);
  forEach(_M_iterators, _M_const_iterators,
          [&](Iterator &Each) { Each._M_version = _M_version; });
}

void Sequence::_M_swap(Sequence &Other) noexcept {
  std::swap(_M_version, Other._M_version);
  swapLists(*this, Other, &Sequence::_M_iterators,
            &Sequence::_M_const_iterators);
}

void Table::_M_detach_all() {
  Sequence::_M_detach_all();
  detachAll(_M_local_iterators, _M_const_local_iterators);
}

void Table::_M_swap(Table &Other) noexcept {
  Sequence::_M_swap(Other);
  swapLists(*this, Other, &Table::_M_local_iterators,
            &Table::_M_const_local_iterators);
}

// The forms that end in `single` are for a caller that holds the lock.
#define DEFINE_ITERATOR(Class, Container, Mutable, Constant)                   \
  void Class::_M_attach_single(Sequence *New, bool IsConstant) noexcept {      \
    _M_detach_single();                                                        \
    if (auto *Owner = static_cast<Container *>(New))                           \
      attach(*this, *Owner, IsConstant ? Owner->Constant : Owner->Mutable);    \
  }                                                                            \
  void Class::_M_detach_single() noexcept {                                    \
    if (auto *Owner = static_cast<Container *>(_M_sequence))                   \
      detach(*this, Owner->Mutable, Owner->Constant);                          \
  }                                                                            \
  void Class::_M_attach(Sequence *New, bool IsConstant) {                      \
    Guard Locked(Lists);                                                       \
    _M_attach_single(New, IsConstant);                                         \
  }                                                                            \
  void Class::_M_detach() { _M_attach(nullptr, false); }

DEFINE_ITERATOR(Iterator, Sequence, _M_iterators, _M_const_iterators)
DEFINE_ITERATOR(LocalIterator, Table, _M_local_iterators,
                _M_const_local_iterators)

void Iterator::_M_reset() noexcept {
  _M_sequence = nullptr;
  // Version zero with no container is an iterator that was value-initialized.
  _M_version = 1;
  _M_prior = _M_next = nullptr;
}

bool Iterator::_M_singular() const noexcept {
  return !_M_sequence || _M_version != _M_sequence->_M_version;
}

bool Iterator::_M_can_compare(const Iterator &Other) const noexcept {
  return _M_sequence == Other._M_sequence;
}

_Error_formatter &_Error_formatter::_M_message(_Debug_msg_id) const noexcept {
  return const_cast<_Error_formatter &>(*this);
}

void _Error_formatter::_M_error() const {
  fprintf(stderr, "%s:%u: %s: a check of the debug mode failed.\n", _M_file,
          _M_line, _M_function);
  abort();
}

} // namespace __gnu_debug
