// The plain hyperbola method for d(1) + ... + d(n), in sqrt(n) divisions.
//
//	g++ -O2 -o hyperbola textbook_hyperbola.cpp
//	./hyperbola 1000000000000000000
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

static std::string decimal(__int128 x) {
    return (x >= 10 ? decimal(x / 10) : "") + char('0' + int(x % 10));
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: hyperbola N\n", stderr);
        return 2;
    }
    uint64_t n = strtoull(argv[1], nullptr, 10), i = 1;
    __int128 sum = 0;
    for (; i * i <= n; i++) sum += n / i;
    puts(decimal(2 * sum - (i - 1) * (i - 1)).c_str());
}
