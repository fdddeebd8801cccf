// The plain mex loop that BenchmarkAgainstPlainMex is timed beside.
// Usage: plain_mex CODE N, where CODE is "grundy" or the digits after an octal
// game's point. Prints the sum of the Grundy values of heaps 0 to N.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const std::string code = argv[1];
    const int limit = std::atoi(argv[2]);
    std::vector<int> values(limit + 1), marks(1 << 16, -1);
    int *g = values.data(), *seen = marks.data();
    long long sum = 0;
    for (int n = 1; n <= limit; n++) {
        if (code == "grundy") {
            for (int a = 1; 2 * a < n; a++) seen[g[a] ^ g[n - a]] = n;
        } else {
            for (int k = 1; k <= (int)code.size() && k <= n; k++) {
                const int digit = code[k - 1] - '0', rest = n - k;
                if (digit & (rest == 0 ? 1 : 2)) seen[g[rest]] = n;
                if (digit & 4)
                    for (int a = 1; 2 * a <= rest; a++) seen[g[a] ^ g[rest - a]] = n;
            }
        }
        while (seen[g[n]] == n) g[n]++;
        sum += g[n];
    }
    std::printf("%lld\n", sum);
}
