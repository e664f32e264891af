import random
class P:
    def play(self):
        return random.choice([1, 2, 3]) + random.randint(0, 1)
