def work(scale):
    total = 0
    for _ in range(scale):
        composite = [False] * 1000001
        for p in range(2, len(composite)):
            if composite[p]:
                continue
            total += 1
            for m in range(p * p, len(composite), p):
                composite[m] = True
    return total
