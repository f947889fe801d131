// Two of Asio's coroutines take turns, and each ends with an exception.

#include <utility> // Asio 1.22 uses std::exchange without it.

#include <asio.hpp>
#include <iostream>

static asio::awaitable<int> square(int Number) {
  co_await asio::post(co_await asio::this_coro::executor, asio::use_awaitable);
  if (Number % 5 == 0)
    throw std::range_error("no more");
  co_return Number *Number;
}

static asio::awaitable<void> count(int From) try {
  for (;;)
    std::cout << co_await square(From++) << '\n';
} catch (const std::exception &Error) {
  std::cout << Error.what() << '\n';
}

int main() {
  asio::io_context Context;
  for (int From : {1, 11})
    asio::co_spawn(Context, count(From), asio::detached);
  Context.run();
}
