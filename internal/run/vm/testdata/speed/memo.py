memo = {}


def collatz(n):
    if n == 1:
        return 0
    if n in memo:
        return memo[n]
    steps = collatz(3 * n + 1 if n % 2 == 1 else n // 2) + 1
    memo[n] = steps
    return steps


def work(scale):
    total = 0
    for _ in range(scale):
        memo.clear()
        total += sum(collatz(n) for n in range(1, 50001))
    return total
