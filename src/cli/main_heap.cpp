// The program's `new` and `delete`; the library leaves its host's alone. glibc keeps seven freed blocks of each size
// for a thread and queues the rest, oldest first. Parsing a statement frees more than that, so in a large project it
// would be handed memory that has left the processor's cache. No setting that a program can make raises the seven.
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

// glibc's blocks hold 24, 40, 56, ... bytes.
constexpr std::size_t size_class(std::size_t bytes) { return (bytes + 7) / 16; }
constexpr std::size_t bytes_of(std::size_t size_class) { return size_class * 16 + 8; }

constexpr std::size_t size_classes = 64;
constexpr std::size_t most_spares = 128;  // of each

struct Spare {
  Spare* next;
};

struct Shelf {
  Spare* newest;
  std::size_t room;  // none before the thread's first block, or after its end
};

[[gnu::tls_model("initial-exec")]] constinit thread_local std::array<Shelf, size_classes> shelves{};

struct OpenShelves {
  OpenShelves() { shelves.fill({.room = most_spares}); }
  ~OpenShelves() {
    for (Shelf& shelf : shelves) {
      while (Spare* spare = shelf.newest) {
        shelf.newest = spare->next;
        std::free(spare);
      }
      shelf.room = 0;
    }
  }
};

// glibc's heaps for threads have this size and alignment.
constexpr std::uintptr_t heap_bytes = std::uintptr_t{64} << 20U;

// Most systems give huge pages only on request. They halve the kernel's time in a large project. It is a mere hint.
void ask_for_huge_pages(void* block) {
  constinit static std::array<std::atomic<std::uintptr_t>, 256> asked{};
  const auto address = reinterpret_cast<std::uintptr_t>(block);
  const std::uintptr_t heap = address / heap_bytes;
  std::atomic<std::uintptr_t>& known = asked[heap % asked.size()];
  if (known.load(std::memory_order_relaxed) == heap) return;
  known.store(heap, std::memory_order_relaxed);
  madvise(static_cast<char*>(block) - address % heap_bytes, heap_bytes, MADV_HUGEPAGE);
}

void* allocate(std::size_t bytes) {
  thread_local const OpenShelves opened;
  void* block = std::malloc(bytes);
  if (!block) throw std::bad_alloc();
  ask_for_huge_pages(block);
  return block;
}

}  // namespace

void* operator new(std::size_t bytes) {
  if (bytes > bytes_of(size_classes - 1)) return allocate(bytes);
  Shelf& shelf = shelves[size_class(bytes)];
  Spare* spare = shelf.newest;
  if (!spare) return allocate(bytes_of(size_class(bytes)));
  shelf = {spare->next, shelf.room + 1};
  return spare;
}

void operator delete(void* block) noexcept { std::free(block); }

void operator delete(void* block, std::size_t bytes) noexcept {
  if (!block || bytes > bytes_of(size_classes - 1) || shelves[size_class(bytes)].room == 0) return std::free(block);
  Shelf& shelf = shelves[size_class(bytes)];
  shelf = {new (block) Spare{shelf.newest}, shelf.room - 1};
}
