import numpy as np
class P:
    def play(self):
        return np.random.randint(1, 5)
