MODULUS = 1000000007


def mul(a, b):
    return a * b % MODULUS


def power(x, n):
    result = 1
    while n > 0:
        if n & 1 == 1:
            result = mul(result, x)
        x = mul(x, x)
        n >>= 1
    return result


def work(scale):
    return sum(power(x, MODULUS - 2) for _ in range(scale) for x in range(1, 20001))
