// The memory resources of std::pmr.
//
// A pool asks its upstream resource for each block alone, where libstdc++ asks
// for many at once. So the bounds of each are checked.

#include <algorithm>
#include <bit>
#include <memory_resource>
#include <mutex>
#include <utility>

namespace std::pmr {
namespace {

constexpr size_t LargestPooled = 4096;

struct NewAndDelete : memory_resource {
  void *do_allocate(size_t Size, size_t Alignment) override {
    return operator new(Size, align_val_t(Alignment));
  }
  void do_deallocate(void *Block, size_t, size_t Alignment) override {
    operator delete(Block, align_val_t(Alignment));
  }
  bool do_is_equal(const memory_resource &Other) const noexcept override {
    return this == &Other;
  }
};

struct Null : NewAndDelete {
  void *do_allocate(size_t, size_t) override { __throw_bad_alloc(); }
  void do_deallocate(void *, size_t, size_t) override {}
};

constinit NewAndDelete Heap;
constinit Null Nothing;
// An atomic pointer would lose its provenance, as clang makes it an integer.
memory_resource *Default = &Heap;
mutex DefaultLock;
bool IsDefaultReplaced;

size_t roundUp(size_t Size, size_t Unit) {
  return (Size + Unit - 1) / Unit * Unit;
}

} // namespace

memory_resource::~memory_resource() = default;

memory_resource *new_delete_resource() noexcept { return &Heap; }
memory_resource *null_memory_resource() noexcept { return &Nothing; }
memory_resource *get_default_resource() noexcept {
  if (!__atomic_load_n(&IsDefaultReplaced, __ATOMIC_RELAXED))
    return &Heap;
  lock_guard Locked(DefaultLock);
  return Default;
}
memory_resource *set_default_resource(memory_resource *New) noexcept {
  lock_guard Locked(DefaultLock);
  __atomic_store_n(&IsDefaultReplaced, true, __ATOMIC_RELAXED);
  return exchange(Default, New ? New : &Heap);
}

/// It lies at the end of the buffer that it describes.
class monotonic_buffer_resource::_Chunk {
public:
  _Chunk *Next;
  size_t Size : 58, AlignmentLog : 6;
};

monotonic_buffer_resource::~monotonic_buffer_resource() { release(); }

void monotonic_buffer_resource::_M_new_buffer(size_t Least, size_t Alignment) {
  Least = max(Least, _M_next_bufsiz);
  if (Least >> 56)
    __throw_bad_alloc();
  size_t Size = roundUp(Least + sizeof(_Chunk), 64);
  Alignment = max(Alignment, alignof(max_align_t));
  _M_current_buf = _M_upstream->allocate(Size, Alignment);
  _M_avail = Size - sizeof(_Chunk);
  _M_head = new (static_cast<char *>(_M_current_buf) + _M_avail)
      _Chunk{_M_head, Size, size_t(countr_zero(Alignment))};
  _M_next_bufsiz += _M_next_bufsiz / 2;
}

void monotonic_buffer_resource::_M_release_buffers() noexcept {
  while (_M_head) {
    _Chunk *Last = exchange(_M_head, _M_head->Next);
    _M_upstream->deallocate(reinterpret_cast<char *>(Last + 1) - Last->Size,
                            Last->Size, size_t(1) << Last->AlignmentLog);
  }
}

/// Any block that came from upstream.
struct __pool_resource::_BigBlock {
  void *Start;
  size_t Size, Alignment;
};

/// A list of free blocks for each power of two, linked by their first words.
struct __pool_resource::_Pool {
  void *Free[bit_width(LargestPooled)] = {};
};
struct synchronized_pool_resource::_TPools : __pool_resource::_Pool {};

__pool_resource::__pool_resource(const pool_options &Asked,
                                 memory_resource *Upstream)
    : _M_opts{max<size_t>(Asked.max_blocks_per_chunk, 1), LargestPooled},
      _M_unpooled(Upstream), _M_npools(bit_width(LargestPooled)) {}
__pool_resource::~__pool_resource() { release(); }

void *__pool_resource::allocate(size_t Size, size_t Alignment) {
  if (_M_unpooled.size() == _M_unpooled.capacity())
    _M_unpooled.reserve((2 * _M_unpooled.size()) + 1);
  return _M_unpooled
      .emplace_back(resource()->allocate(Size, Alignment), Size, Alignment)
      .Start;
}

void __pool_resource::deallocate(void *Block, size_t Size, size_t Alignment) {
  erase_if(_M_unpooled, [&](_BigBlock Each) { return Each.Start == Block; });
  resource()->deallocate(Block, Size, Alignment);
}

void __pool_resource::release() noexcept {
  for (auto [Start, Size, Alignment] :
       vector<_BigBlock>(std::move(_M_unpooled)))
    resource()->deallocate(Start, Size, Alignment);
}

template <typename Pool>
static void *take(__pool_resource &From, Pool *&Lists, size_t Size,
                  size_t Alignment) {
  if (max(Size, Alignment) > LargestPooled)
    return From.allocate(Size, Alignment);
  if (!Lists)
    Lists = new (From.allocate(sizeof(Pool), alignof(Pool))) Pool;
  Size = bit_ceil(max({Size, Alignment, sizeof(void *)}));
  void *&First = Lists->Free[countr_zero(Size)];
  return First ? exchange(First, *static_cast<void **>(First))
               : From.allocate(Size, Size);
}

static void giveBack(__pool_resource &To, __pool_resource::_Pool *Lists,
                     void *Block, size_t Size, size_t Alignment) {
  if (max(Size, Alignment) > LargestPooled)
    return To.deallocate(Block, Size, Alignment);
  Size = bit_ceil(max({Size, Alignment, sizeof(void *)}));
  *static_cast<void **>(Block) =
      exchange(Lists->Free[countr_zero(Size)], Block);
}

#define DEFINE_POOL(Class, Lists, Lock)                                        \
  Class::Class(const pool_options &Options, memory_resource *Upstream)         \
      : _M_impl(Options, Upstream) {}                                          \
  Class::~Class() = default;                                                   \
  void Class::release() {                                                      \
    Lock;                                                                      \
    Lists = nullptr;                                                           \
    _M_impl.release();                                                         \
  }                                                                            \
  void *Class::do_allocate(size_t Size, size_t Alignment) {                    \
    Lock;                                                                      \
    return take(_M_impl, Lists, Size, Alignment);                              \
  }                                                                            \
  void Class::do_deallocate(void *Block, size_t Size, size_t Alignment) {      \
    Lock;                                                                      \
    giveBack(_M_impl, Lists, Block, Size, Alignment);                          \
  }

DEFINE_POOL(unsynchronized_pool_resource, _M_pools, )
DEFINE_POOL(synchronized_pool_resource, _M_tpools, lock_guard Locked(_M_mx))

} // namespace std::pmr
