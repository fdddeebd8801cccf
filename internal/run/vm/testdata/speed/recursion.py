def partitions(n, most):
    if n == 0:
        return 1
    if n < 0 or most == 0:
        return 0
    return partitions(n - most, most) + partitions(n, most - 1)


def work(scale):
    return sum(partitions(42, 42) for _ in range(scale))
